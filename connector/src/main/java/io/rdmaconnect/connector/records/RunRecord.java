package io.rdmaconnect.connector.records;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** What {@code runs.topic} holds of one run. docs/runs.md gives the meaning of each field. */
public record RunRecord(Identity identity, Place place, Progress progress) {
  public enum State {
    OPEN,
    COMPLETE,
    INCOMPLETE,
    UNVERIFIED;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Whose run it is, and what its sender said of it. */
  public record Identity(
      String stream,
      long run,
      String name,
      Map<String, String> tags,
      String signals,
      double rateHz,
      String protocol) {}

  /**
   * Where its samples are. No partition is listed until Kafka has confirmed one.
   *
   * @param isResumed whether a task went on from another's samples, whose partitions may be
   *     unlisted
   */
  public record Place(String topic, List<Integer> partitions, boolean isResumed) {}

  /** The end is null while the run is open, and the first origin until it has a sample. */
  public record Progress(
      State state,
      long startedNanos,
      @Nullable Long endedNanos,
      @Nullable Long firstOriginNanos,
      long samples,
      long missing) {
    /** This, with that first origin if it has none of its own. */
    public Progress orFirstOrigin(@Nullable Long nanos) {
      return firstOriginNanos != null
          ? this
          : new Progress(state, startedNanos, endedNanos, nanos, samples, missing);
    }
  }

  private static final JsonMapper JSON = new JsonMapper();

  private static final Schema SCHEMA =
      SchemaBuilder.struct()
          .name("io.rdmaconnect.Run")
          .field("stream", Schema.STRING_SCHEMA)
          .field("run", Schema.INT64_SCHEMA)
          .field("name", Schema.STRING_SCHEMA)
          .field("tags", SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.STRING_SCHEMA).build())
          .field("topic", Schema.STRING_SCHEMA)
          .field("signals", Schema.STRING_SCHEMA)
          .field("rate_hz", Schema.OPTIONAL_FLOAT64_SCHEMA)
          .field("state", Schema.STRING_SCHEMA)
          .field("started_ns", Schema.INT64_SCHEMA)
          .field("ended_ns", Schema.OPTIONAL_INT64_SCHEMA)
          .field("samples", Schema.INT64_SCHEMA)
          .field("missing", Schema.INT64_SCHEMA)
          .field("first_origin_ns", Schema.OPTIONAL_INT64_SCHEMA)
          .field("partitions", SchemaBuilder.array(Schema.INT32_SCHEMA).build())
          .field("protocol", Schema.STRING_SCHEMA)
          .field("resumed", Schema.OPTIONAL_BOOLEAN_SCHEMA)
          .build();

  /** The record's key in Kafka. */
  public String key() {
    return keyOf(identity.stream(), identity.run());
  }

  public static String keyOf(String stream, long run) {
    return stream + "/" + run;
  }

  public RunRecord with(Progress other) {
    return new RunRecord(identity, place, other);
  }

  /**
   * What stands after a later record of the same run. Two tasks may both write of a sender that has
   * moved, so a verdict gives way only to a record that knows at least as much.
   */
  public RunRecord followedBy(RunRecord later) {
    long known = progress.samples() + progress.missing();
    long knownLater = later.progress.samples() + later.progress.missing();
    // A run's start leaves out what its sender has dropped, which only the sender's count tells.
    boolean reopens =
        later.progress.state() == State.OPEN && later.progress.samples() >= progress.samples();
    boolean stays =
        progress.state() == State.COMPLETE
            ? knownLater <= known
            : progress.state() != State.OPEN && knownLater < known && !reopens;
    RunRecord newest = stays ? this : later;
    List<Integer> partitions =
        Stream.concat(place.partitions().stream(), later.place.partitions().stream())
            .distinct()
            .sorted()
            .toList();
    String topic = later.place.partitions().isEmpty() ? place.topic() : later.place.topic();
    // A task that got no counts from the one before takes the run to start where it came in.
    Progress first =
        progress.startedNanos() <= later.progress.startedNanos() ? progress : later.progress;
    Progress last = newest.progress;
    Long origin =
        first.firstOriginNanos() != null ? first.firstOriginNanos() : last.firstOriginNanos();
    return new RunRecord(
        newest.identity,
        new Place(topic, partitions, place.isResumed() || later.place.isResumed()),
        new Progress(
            last.state(),
            first.startedNanos(),
            last.endedNanos(),
            origin,
            last.samples(),
            last.missing()));
  }

  /** The fields in their order. */
  public Map<String, @Nullable Object> fields() {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("stream", identity.stream());
    fields.put("run", identity.run());
    fields.put("name", identity.name());
    fields.put("tags", identity.tags());
    fields.put("topic", place.topic());
    fields.put("signals", identity.signals());
    fields.put("rate_hz", identity.rateHz() > 0 ? identity.rateHz() : null);
    fields.put("state", progress.state().word());
    fields.put("started_ns", progress.startedNanos());
    fields.put("ended_ns", progress.endedNanos());
    fields.put("samples", progress.samples());
    fields.put("missing", progress.missing());
    fields.put("first_origin_ns", progress.firstOriginNanos());
    fields.put("partitions", place.partitions());
    fields.put("protocol", identity.protocol());
    fields.put("resumed", place.isResumed());
    return fields;
  }

  public Struct toStruct() {
    var struct = new Struct(SCHEMA);
    fields().forEach(struct::put);
    return struct;
  }

  public String toJson() {
    try {
      return JSON.writeValueAsString(fields());
    } catch (JsonProcessingException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /**
   * Reads a Struct, a map or JSON text. Throws a {@link DataException} if it is no run's record.
   */
  public static RunRecord of(@Nullable Object value) {
    try {
      return of(fieldsOf(value));
    } catch (JsonProcessingException | RuntimeException e) {
      throw new DataException("It is not the record of a run.", e);
    }
  }

  private static Map<?, ?> fieldsOf(@Nullable Object value) throws JsonProcessingException {
    if (value instanceof Struct struct) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      struct.schema().fields().forEach(field -> fields.put(field.name(), struct.get(field)));
      return fields;
    }
    return value instanceof String text
        ? JSON.readValue(text, Map.class)
        : (Map<?, ?>) Objects.requireNonNull(value);
  }

  private static RunRecord of(Map<?, ?> fields) {
    Map<String, String> tags = new TreeMap<>();
    ((Map<?, ?>) required(fields, "tags"))
        .forEach((key, tag) -> tags.put(String.valueOf(key), String.valueOf(tag)));
    return new RunRecord(
        new Identity(
            text(fields, "stream"),
            number(fields, "run"),
            text(fields, "name"),
            tags,
            text(fields, "signals"),
            fields.get("rate_hz") instanceof Number rate ? rate.doubleValue() : 0,
            text(fields, "protocol")),
        new Place(
            text(fields, "topic"),
            ((List<?>) required(fields, "partitions"))
                .stream().map(it -> ((Number) it).intValue()).toList(),
            Boolean.TRUE.equals(fields.get("resumed"))),
        new Progress(
            State.valueOf(text(fields, "state").toUpperCase(Locale.ROOT)),
            number(fields, "started_ns"),
            fields.get("ended_ns") instanceof Number ended ? ended.longValue() : null,
            fields.get("first_origin_ns") instanceof Number origin ? origin.longValue() : null,
            number(fields, "samples"),
            number(fields, "missing")));
  }

  private static Object required(Map<?, ?> fields, String name) {
    return Objects.requireNonNull(fields.get(name), name);
  }

  private static String text(Map<?, ?> fields, String name) {
    return (String) required(fields, name);
  }

  private static long number(Map<?, ?> fields, String name) {
    return ((Number) required(fields, name)).longValue();
  }
}
