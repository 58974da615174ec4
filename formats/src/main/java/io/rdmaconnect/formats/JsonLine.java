package io.rdmaconnect.formats;

import org.jspecify.annotations.Nullable;

/**
 * One line of {@code jsonl}, with the fields that the command line adds. It holds a sample, or the
 * bytes of a value, and may say which Kafka record it was. Fill it and write it, or read into it.
 */
public final class JsonLine {
  /** What a line holds. */
  public enum Content {
    /** Neither {@code values} nor {@code value}. */
    NONE,
    SAMPLE,
    BYTES
  }

  private final FormatProvider.LineSyntax syntax = FormatProvider.INSTANCE.newLineSyntax();
  private final Sample sample = new Sample();
  private Content content = Content.NONE;
  private byte @Nullable [] value;
  private byte @Nullable [] key;
  private @Nullable String topic;
  private int partition = -1;
  private long offset = -1;
  private long more;
  private @Nullable String stream;

  public JsonLine clear() {
    sample.clear();
    content = Content.NONE;
    value = null;
    key = null;
    topic = null;
    partition = -1;
    offset = -1;
    more = 0;
    stream = null;
    return this;
  }

  public Content content() {
    return content;
  }

  /** The line's own sample, which the next read replaces. */
  public Sample sample() {
    return sample;
  }

  /** Copies the sample in. */
  public JsonLine setSample(Sample source) {
    sample.copyFrom(source);
    content = Content.SAMPLE;
    return this;
  }

  /** The bytes, or null for a tombstone. */
  public byte @Nullable [] value() {
    return value;
  }

  public JsonLine setValue(byte @Nullable [] value) {
    this.value = value;
    content = Content.BYTES;
    return this;
  }

  public byte @Nullable [] key() {
    return key;
  }

  /** Written as {@code key} if it is UTF-8, and else as {@code key_base64}. */
  public JsonLine setKey(byte @Nullable [] key) {
    this.key = key;
    return this;
  }

  public @Nullable String topic() {
    return topic;
  }

  /** The partition, or -1 if the line has none. */
  public int partition() {
    return partition;
  }

  /** The offset, or -1 if the line has none. */
  public long offset() {
    return offset;
  }

  /** A line with a topic always has {@code key}, which may be null. */
  public JsonLine setPosition(@Nullable String topic, int partition, long offset) {
    this.topic = topic;
    this.partition = partition;
    this.offset = offset;
    return this;
  }

  /** How many more lines belong to the same record. */
  public long more() {
    return more;
  }

  public JsonLine setMore(long more) {
    this.more = more;
    return this;
  }

  /** The name of the link's stream that the line came from, if it has one. */
  public @Nullable String stream() {
    return stream;
  }

  public JsonLine setStream(@Nullable String stream) {
    this.stream = stream;
    return this;
  }

  /** Appends the line and its line feed. */
  public void writeTo(ByteSink out) {
    syntax.write(this, out);
  }

  /**
   * Replaces all fields with those of one line of UTF-8. Unknown fields are passed over.
   *
   * @throws FormatException if it is not one whole JSON object, or does not fit declared signals
   */
  public JsonLine parse(byte[] bytes, int from, int length, Signals signals) {
    syntax.parse(bytes, from, length, signals, this);
    return this;
  }
}
