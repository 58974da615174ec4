package io.rdmaconnect.connector.avro.registry;

import static io.rdmaconnect.connector.avro.registry.RegistrySettings.FOR_EVER;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.rdmaconnect.connector.avro.registry.RegistryException.Kind;
import io.rdmaconnect.connector.avro.registry.RegistryHttp.Answer;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Registers, fetches and caches Avro schemas. A failure is a {@link RegistryException}. */
public final class RegistryClient implements AutoCloseable {
  private static final int MAX_CACHED = 1000;
  private static final int MAX_REFERENCES = 100;

  /** So that a stream of records with a refused schema is not a stream of requests. */
  private static final Duration REFUSAL_LIFETIME = Duration.ofSeconds(5);

  /** The start of a subject that is in a context, as in {@code :.lab:grid-value}. */
  private static final Pattern CONTEXT = Pattern.compile(":\\.[^:]*:");

  private record Request(String path, @Nullable String schema) {}

  private record Cached(Answer answer, long atNanos) {}

  private final RegistrySettings settings;
  private final RegistryHttp http;
  private final LinkedHashMap<Request, Cached> cache = new LinkedHashMap<>(16, 0.75f, true);

  /** {@code whileWaiting} runs about ten times a second in a slow call, and may throw to end it. */
  public RegistryClient(RegistrySettings settings, Runnable whileWaiting) {
    this.settings = settings;
    this.http = new RegistryHttp(settings, whileWaiting);
  }

  /** The schema's id, after adding it to the subject if it is new there. */
  public int register(String subject, String schema) throws InterruptedException {
    Answer answer =
        call(new Request(subjectPath(subject) + "/versions" + query(), schema), FOR_EVER);
    String remedy =
        answer.status() == 409
            ? "It is incompatible with the subject's earlier versions. Undo the change, write to another topic, or relax the subject's compatibility level. If another converter wrote them, set auto.register.schemas=false and use.latest.version=true."
            : "Check the subject's mode and rules.";
    return idToWrite(
        accepted(
            answer, "The registry refuses the schema for subject '" + subject + "'. " + remedy));
  }

  /** The id of a schema that the subject already has. */
  public int lookUp(String subject, String schema) throws InterruptedException {
    Answer answer = call(new Request(subjectPath(subject) + query(), schema), FOR_EVER);
    return idToWrite(
        accepted(
            answer,
            "Subject '"
                + subject
                + "' does not have this schema. Register it, or set auto.register.schemas or use.latest.version."));
  }

  public RegisteredSchema latest(String subject) throws InterruptedException {
    Answer answer =
        call(
            new Request(subjectPath(subject) + "/versions/latest", null),
            settings.latestLifetime());
    JsonNode body =
        accepted(
            answer,
            "Subject '"
                + subject
                + "' has no version. Register one, or set auto.register.schemas.");
    return schema(idToWrite(body), body);
  }

  public RegisteredSchema forWriting(int id, String subject) throws InterruptedException {
    return schema(id, checked(DataRules.WRITE, byId(id, subject)));
  }

  /** The subject, if it is known, lets the registry find an id that is in another context. */
  public RegisteredSchema forReading(int id, @Nullable String subject) throws InterruptedException {
    return schema(id, checked(DataRules.READ, byId(id, subject)));
  }

  public RegisteredSchema forReading(UUID guid) throws InterruptedException {
    JsonNode body = fetch("/schemas/guids/" + guid, "schema with GUID " + guid);
    return schema(0, checked(DataRules.READ, body));
  }

  private JsonNode byId(int id, @Nullable String subject) throws InterruptedException {
    String path = "/schemas/ids/" + id;
    if (subject != null) {
      Answer answer = call(new Request(path + "?subject=" + escape(subject), null), FOR_EVER);
      // A copied topic has the ids of another subject, which a registry need not look in.
      if (answer.isSuccess()) {
        return answer.body();
      }
    }
    return fetch(path, "schema with id " + id);
  }

  /**
   * The subject that the registry associates with a topic.
   *
   * @param part {@code key} or {@code value}
   */
  public Optional<String> associatedSubject(
      String cluster, String topic, String part, boolean required) throws InterruptedException {
    String path =
        "%s%s/%s?resourceType=topic&associationType=%s"
            .formatted(RegistryHttp.ASSOCIATIONS, escape(cluster), escape(topic), part);
    Answer answer = call(new Request(path, null), FOR_EVER);
    List<String> subjects =
        answer.status() == 404
            ? List.of()
            : accepted(answer, "The registry refuses to name the subject of topic '" + topic + "'.")
                .findValuesAsText("subject");
    if (subjects.size() > 1 || (required && subjects.isEmpty())) {
      String remedy =
          subjects.isEmpty()
              ? "Associate one, or change subject.name.strategy.fallback.type."
              : "Set subject.name.strategy.kafka.cluster.id.";
      throw new RegistryException(
          Kind.MISCONFIGURED,
          "Topic '%s' has %d associated subjects. %s".formatted(topic, subjects.size(), remedy));
    }
    return subjects.stream().findFirst();
  }

  /** Waits before a call that found no registry is made again. */
  public void pause() throws InterruptedException {
    http.pause();
  }

  private JsonNode checked(DataRules rules, JsonNode schema) {
    if (!settings.ignoresRules()) {
      rules.check(schema);
    }
    return schema;
  }

  private JsonNode fetch(String path, String what) throws InterruptedException {
    return accepted(
        call(new Request(path, null), FOR_EVER),
        "The registry has no " + what + ". Check that the writer used this registry.");
  }

  private RegisteredSchema schema(int id, JsonNode body) throws InterruptedException {
    List<String> references = new ArrayList<>();
    addReferences(body, new HashSet<>(), references);
    return new RegisteredSchema(id, avroText(body), List.copyOf(references));
  }

  private void addReferences(JsonNode body, Set<String> seen, List<String> texts)
      throws InterruptedException {
    for (JsonNode reference : body.path("references")) {
      String subject = inContextOf(body, reference.path("subject").asText());
      int version = reference.path("version").asInt();
      String path = subjectPath(subject) + "/versions/" + version;
      if (seen.add(path)) {
        if (seen.size() > MAX_REFERENCES) {
          throw new RegistryException(
              Kind.REFUSED,
              "The schema refers to more than " + MAX_REFERENCES + " others. Simplify it.");
        }
        JsonNode referred = fetch(path, "version " + version + " of subject '" + subject + "'");
        addReferences(referred, seen, texts);
        texts.add(avroText(referred));
      }
    }
  }

  /** A reference that names no context means that of the schema which has it. */
  private static String inContextOf(JsonNode schema, String subject) {
    Matcher context = CONTEXT.matcher(schema.path("subject").asText());
    return context.lookingAt() && !CONTEXT.matcher(subject).lookingAt()
        ? context.group() + subject
        : subject;
  }

  private Answer call(Request request, Duration lifetime) throws InterruptedException {
    Cached cached = cache.get(request);
    if (cached != null
        && System.nanoTime() - cached.atNanos()
            < (cached.answer().isSuccess() ? lifetime : REFUSAL_LIFETIME).toNanos()) {
      return cached.answer();
    }
    JsonNode body =
        request.schema() == null
            ? null
            : JsonNodeFactory.instance.objectNode().put("schema", request.schema());
    Answer answer = http.call(request.path(), body);
    cache.put(request, new Cached(answer, System.nanoTime()));
    if (cache.size() > MAX_CACHED) {
      cache.pollFirstEntry();
    }
    return answer;
  }

  private static JsonNode accepted(Answer answer, String otherwise) {
    if (!answer.isSuccess()) {
      throw new RegistryException(
          Kind.REFUSED, otherwise + " It answered " + answer.status() + ": " + answer.message());
    }
    return answer.body();
  }

  private int idToWrite(JsonNode body) {
    if (!body.path("id").isInt()) {
      throw lacks("id");
    }
    return checked(DataRules.WRITE, body).path("id").intValue();
  }

  private static String avroText(JsonNode body) {
    if (!body.path("schema").isTextual()) {
      throw lacks("schema");
    }
    String type = body.path("schemaType").asText("AVRO");
    if (!type.equals("AVRO")) {
      throw new RegistryException(
          Kind.REFUSED, "The schema is " + type + ", not AVRO. Use a converter for that type.");
    }
    return body.path("schema").asText();
  }

  private static RegistryException lacks(String field) {
    return new RegistryException(
        Kind.MISCONFIGURED,
        "The answer has no "
            + field
            + ", so it is not a schema registry's. Check schema.registry.url.");
  }

  private String query() {
    return settings.normalize() ? "?normalize=true" : "";
  }

  private static String subjectPath(String subject) {
    return "/subjects/" + escape(subject);
  }

  private static String escape(String text) {
    String escaped = URLEncoder.encode(text, UTF_8).replace("+", "%20");
    return text.matches("\\.+") ? escaped.replace(".", "%2E") : escaped;
  }

  @Override
  public void close() {
    http.close();
  }
}
