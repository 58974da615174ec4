package io.rdmaconnect.transport.verbs.ffi;

import io.rdmaconnect.transport.linux.CStruct;

/** The structs of libibverbs and librdmacm: for each field, its C name, offset and size. */
public final class Structs {
  private Structs() {}

  public static final class Context {
    public static final CStruct TYPE = new CStruct("ibv_context", 328);
    public static final int DEVICE = TYPE.field("device", 0, 8);
    public static final int POLL_CQ = TYPE.field("ops.poll_cq", 96, 8);
    public static final int REQ_NOTIFY_CQ = TYPE.field("ops.req_notify_cq", 104, 8);
    public static final int POST_SRQ_RECV = TYPE.field("ops.post_srq_recv", 168, 8);
    public static final int POST_SEND = TYPE.field("ops.post_send", 208, 8);
    public static final int POST_RECV = TYPE.field("ops.post_recv", 216, 8);
    public static final int CMD_FD = TYPE.field("cmd_fd", 264, 4);
    public static final int ASYNC_FD = TYPE.field("async_fd", 268, 4);

    private Context() {}
  }

  public static final class IbvDevice {
    public static final CStruct TYPE = new CStruct("ibv_device", 664);
    public static final int DEV_PATH = TYPE.field("dev_path", 152, 256);

    private IbvDevice() {}
  }

  static final class DeviceAttr {
    public static final CStruct TYPE = new CStruct("ibv_device_attr", 232);
    public static final int MAX_QP_WR = TYPE.field("max_qp_wr", 112, 4);
    public static final int MAX_CQE = TYPE.field("max_cqe", 132, 4);
    public static final int MAX_QP_RD_ATOM = TYPE.field("max_qp_rd_atom", 144, 4);
    public static final int MAX_QP_INIT_RD_ATOM = TYPE.field("max_qp_init_rd_atom", 156, 4);
    public static final int MAX_SRQ_WR = TYPE.field("max_srq_wr", 216, 4);
    public static final int PHYS_PORT_CNT = TYPE.field("phys_port_cnt", 227, 1);

    private DeviceAttr() {}
  }

  static final class PortAttr {
    public static final CStruct TYPE = new CStruct("ibv_port_attr", 52);
    public static final int STATE = TYPE.field("state", 0, 4);
    public static final int ACTIVE_MTU = TYPE.field("active_mtu", 8, 4);
    public static final int LINK_LAYER = TYPE.field("link_layer", 46, 1);

    private PortAttr() {}
  }

  public static final class AsyncEvent {
    public static final CStruct TYPE = new CStruct("ibv_async_event", 16);
    public static final int ELEMENT = TYPE.field("element", 0, 8);
    public static final int EVENT_TYPE = TYPE.field("event_type", 8, 4);

    private AsyncEvent() {}
  }

  public static final class Mr {
    public static final CStruct TYPE = new CStruct("ibv_mr", 48);
    public static final int LKEY = TYPE.field("lkey", 36, 4);
    public static final int RKEY = TYPE.field("rkey", 40, 4);

    private Mr() {}
  }

  public static final class CompChannel {
    public static final CStruct TYPE = new CStruct("ibv_comp_channel", 16);
    public static final int FD = TYPE.field("fd", 8, 4);

    private CompChannel() {}
  }

  public static final class Cq {
    public static final CStruct TYPE = new CStruct("ibv_cq", 128);
    public static final int CQE = TYPE.field("cqe", 28, 4);

    private Cq() {}
  }

  public static final class Wc {
    public static final CStruct TYPE = new CStruct("ibv_wc", 48);
    public static final int WR_ID = TYPE.field("wr_id", 0, 8);
    public static final int STATUS = TYPE.field("status", 8, 4);
    public static final int OPCODE = TYPE.field("opcode", 12, 4);
    public static final int BYTE_LEN = TYPE.field("byte_len", 20, 4);
    public static final int IMM_DATA = TYPE.field("imm_data", 24, 4);
    public static final int SRC_QP = TYPE.field("src_qp", 32, 4);
    public static final int WC_FLAGS = TYPE.field("wc_flags", 36, 4);
    public static final int SLID = TYPE.field("slid", 42, 2);

    private Wc() {}
  }

  public static final class Sge {
    public static final CStruct TYPE = new CStruct("ibv_sge", 16);
    public static final int ADDR = TYPE.field("addr", 0, 8);
    public static final int LENGTH = TYPE.field("length", 8, 4);
    public static final int LKEY = TYPE.field("lkey", 12, 4);

    private Sge() {}
  }

  public static final class SendWr {
    public static final CStruct TYPE = new CStruct("ibv_send_wr", 128);
    public static final int WR_ID = TYPE.field("wr_id", 0, 8);
    public static final int NEXT = TYPE.field("next", 8, 8);
    public static final int SG_LIST = TYPE.field("sg_list", 16, 8);
    public static final int NUM_SGE = TYPE.field("num_sge", 24, 4);
    public static final int OPCODE = TYPE.field("opcode", 28, 4);
    public static final int SEND_FLAGS = TYPE.field("send_flags", 32, 4);
    public static final int IMM_DATA = TYPE.field("imm_data", 36, 4);
    public static final int REMOTE_ADDR = TYPE.field("wr.rdma.remote_addr", 40, 8);
    public static final int RKEY = TYPE.field("wr.rdma.rkey", 48, 4);
    public static final int AH = TYPE.field("wr.ud.ah", 40, 8);
    public static final int REMOTE_QPN = TYPE.field("wr.ud.remote_qpn", 48, 4);
    public static final int REMOTE_QKEY = TYPE.field("wr.ud.remote_qkey", 52, 4);

    private SendWr() {}
  }

  public static final class RecvWr {
    public static final CStruct TYPE = new CStruct("ibv_recv_wr", 32);
    public static final int WR_ID = TYPE.field("wr_id", 0, 8);
    public static final int NEXT = TYPE.field("next", 8, 8);
    public static final int SG_LIST = TYPE.field("sg_list", 16, 8);
    public static final int NUM_SGE = TYPE.field("num_sge", 24, 4);

    private RecvWr() {}
  }

  public static final class SrqInitAttr {
    public static final CStruct TYPE = new CStruct("ibv_srq_init_attr", 24);
    public static final int MAX_WR = TYPE.field("attr.max_wr", 8, 4);
    public static final int MAX_SGE = TYPE.field("attr.max_sge", 12, 4);

    private SrqInitAttr() {}
  }

  public static final class Qp {
    public static final CStruct TYPE = new CStruct("ibv_qp", 160);
    public static final int QP_NUM = TYPE.field("qp_num", 52, 4);

    private Qp() {}
  }

  public static final class QpInitAttr {
    public static final CStruct TYPE = new CStruct("ibv_qp_init_attr", 64);
    public static final int SEND_CQ = TYPE.field("send_cq", 8, 8);
    public static final int RECV_CQ = TYPE.field("recv_cq", 16, 8);
    public static final int SRQ = TYPE.field("srq", 24, 8);
    public static final int MAX_SEND_WR = TYPE.field("cap.max_send_wr", 32, 4);
    public static final int MAX_RECV_WR = TYPE.field("cap.max_recv_wr", 36, 4);
    public static final int MAX_SEND_SGE = TYPE.field("cap.max_send_sge", 40, 4);
    public static final int MAX_RECV_SGE = TYPE.field("cap.max_recv_sge", 44, 4);
    public static final int MAX_INLINE_DATA = TYPE.field("cap.max_inline_data", 48, 4);
    public static final int QP_TYPE = TYPE.field("qp_type", 52, 4);

    private QpInitAttr() {}
  }

  public static final class QpAttr {
    public static final CStruct TYPE = new CStruct("ibv_qp_attr", 144);
    public static final int TRAFFIC_CLASS = TYPE.field("ah_attr.grh.traffic_class", 78, 1);
    public static final int MAX_RD_ATOMIC = TYPE.field("max_rd_atomic", 126, 1);
    public static final int MIN_RNR_TIMER = TYPE.field("min_rnr_timer", 128, 1);
    public static final int TIMEOUT = TYPE.field("timeout", 130, 1);
    public static final int RETRY_CNT = TYPE.field("retry_cnt", 131, 1);
    public static final int RNR_RETRY = TYPE.field("rnr_retry", 132, 1);

    private QpAttr() {}
  }

  public static final class EventChannel {
    public static final CStruct TYPE = new CStruct("rdma_event_channel", 4);
    public static final int FD = TYPE.field("fd", 0, 4);

    private EventChannel() {}
  }

  public static final class Id {
    public static final CStruct TYPE = new CStruct("rdma_cm_id", 416);
    public static final int VERBS = TYPE.field("verbs", 0, 8);
    public static final int QP = TYPE.field("qp", 24, 8);
    public static final int DST_STORAGE = TYPE.field("route.addr.dst_storage", 160, 128);
    public static final int PORT_NUM = TYPE.field("port_num", 348, 1);

    private Id() {}
  }

  public static final class ConnParam {
    public static final CStruct TYPE = new CStruct("rdma_conn_param", 24);
    public static final int PRIVATE_DATA = TYPE.field("private_data", 0, 8);
    public static final int PRIVATE_DATA_LEN = TYPE.field("private_data_len", 8, 1);
    public static final int RESPONDER_RESOURCES = TYPE.field("responder_resources", 9, 1);
    public static final int INITIATOR_DEPTH = TYPE.field("initiator_depth", 10, 1);
    public static final int RETRY_COUNT = TYPE.field("retry_count", 12, 1);
    public static final int RNR_RETRY_COUNT = TYPE.field("rnr_retry_count", 13, 1);
    public static final int QP_NUM = TYPE.field("qp_num", 16, 4);

    private ConnParam() {}
  }

  public static final class Event {
    public static final CStruct TYPE = new CStruct("rdma_cm_event", 80);
    public static final int ID = TYPE.field("id", 0, 8);
    public static final int LISTEN_ID = TYPE.field("listen_id", 8, 8);
    public static final int EVENT = TYPE.field("event", 16, 4);
    public static final int STATUS = TYPE.field("status", 20, 4);
    public static final int PRIVATE_DATA = TYPE.field("param.conn.private_data", 24, 8);
    public static final int PRIVATE_DATA_LEN = TYPE.field("param.conn.private_data_len", 32, 1);
    public static final int RESPONDER_RESOURCES =
        TYPE.field("param.conn.responder_resources", 33, 1);
    public static final int INITIATOR_DEPTH = TYPE.field("param.conn.initiator_depth", 34, 1);
    public static final int AH_ATTR = TYPE.field("param.ud.ah_attr", 40, 32);
    public static final int QP_NUM = TYPE.field("param.ud.qp_num", 72, 4);
    public static final int QKEY = TYPE.field("param.ud.qkey", 76, 4);

    private Event() {}
  }
}
