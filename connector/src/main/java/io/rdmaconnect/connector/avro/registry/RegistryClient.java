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
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Registers, fetches and caches Avro schemas. A failure is a {@link RegistryException}. */
public final class RegistryClient implements AutoCloseable {
  private static final int MAX_CACHED = 1000;
  private static final int MAX_REFERENCES = 100;

  /** So that a stream of records with a refused schema is not a stream of requests. */
  private static final Duration REFUSAL_LIFETIME = Duration.ofSeconds(5);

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
            ? "It is incompatible with the subject's earlier versions. Undo the change, write to another topic, or relax the subject's compatibility level."
            : "Check the subject's mode and rules.";
    return id(
        accepted(
            answer, "The registry refuses the schema for subject '" + subject + "'. " + remedy));
  }

  /** The id of a schema that the subject already has. */
  public int lookUp(String subject, String schema) throws InterruptedException {
    Answer answer = call(new Request(subjectPath(subject) + query(), schema), FOR_EVER);
    return id(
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
    return schema(id(body), body);
  }

  public RegisteredSchema byId(int id) throws InterruptedException {
    return schema(id, fetch("/schemas/ids/" + id, "schema with id " + id));
  }

  public RegisteredSchema byGuid(UUID guid) throws InterruptedException {
    return schema(0, fetch("/schemas/guids/" + guid, "schema with GUID " + guid));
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
      String subject = reference.path("subject").asText();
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

  private static int id(JsonNode body) {
    if (!body.path("id").isInt()) {
      throw lacks("id");
    }
    return body.path("id").intValue();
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
    String escaped = URLEncoder.encode(subject, UTF_8).replace("+", "%20");
    return "/subjects/" + (subject.matches("\\.+") ? escaped.replace(".", "%2E") : escaped);
  }

  @Override
  public void close() {
    http.close();
  }
}
