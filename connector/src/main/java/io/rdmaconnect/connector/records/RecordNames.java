package io.rdmaconnect.connector.records;

/** The names of fields and headers that consumers and peers rely on. */
public final class RecordNames {
  public static final String BLOCK = "io.rdmaconnect.SampleBlock";

  static final String SEQUENCE = "sequence";
  static final String ORIGIN_NS = "origin_ns";
  static final String RECEIVED_NS = "received_ns";
  static final String VALUES = "values";
  static final String SAMPLE_COUNT = "sample_count";
  static final String ORIGIN_OFFSETS_NS = "origin_offsets_ns";
  public static final String REAL = "real";
  public static final String IMAGINARY = "imag";
  static final String UNIT_PARAMETER = "unit";

  public static final String HEADER_PREFIX = "rdma.";
  public static final String RUN_HEADER = "rdma.run";
  public static final String GAP_HEADER = "rdma.gap";
  public static final String GAP_ESTIMATED_HEADER = "rdma.gap.estimated";
  public static final String GAP_EARLIER_HEADER = "rdma.gap.earlier";
  public static final String REPEAT_HEADER = "rdma.repeat";
  public static final String INDEX_HEADER = "rdma.index";
  public static final String ORIGIN_HEADER = "rdma.origin.ns";
  public static final String REASON_HEADER = "rdma.reason";
  public static final String PEER_HEADER = "rdma.peer";
  public static final String POSITION_HEADER = "rdma.position";
  public static final String TASK_HEADER = "rdma.task";
  public static final String VALUE_HEADER = "rdma.value";
  public static final String EXPECTED_OFFSET_HEADER = "rdma.expected.offset";
  public static final String MORE_HEADER = "rdma.more";

  private RecordNames() {}
}
