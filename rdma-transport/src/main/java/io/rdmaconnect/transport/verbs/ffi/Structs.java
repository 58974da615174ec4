package io.rdmaconnect.transport.verbs.ffi;

import io.rdmaconnect.transport.linux.CStruct;

/** The structs of libibverbs and librdmacm: for each field, its C name, offset and size. */
public interface Structs {
  interface Context {
    CStruct TYPE = new CStruct("ibv_context", 328);
    int DEVICE = TYPE.field("device", 0, 8);
    int POLL_CQ = TYPE.field("ops.poll_cq", 96, 8);
    int REQ_NOTIFY_CQ = TYPE.field("ops.req_notify_cq", 104, 8);
    int POST_SRQ_RECV = TYPE.field("ops.post_srq_recv", 168, 8);
    int POST_SEND = TYPE.field("ops.post_send", 208, 8);
    int POST_RECV = TYPE.field("ops.post_recv", 216, 8);
    int CMD_FD = TYPE.field("cmd_fd", 264, 4);
    int ASYNC_FD = TYPE.field("async_fd", 268, 4);
  }

  interface IbvDevice {
    CStruct TYPE = new CStruct("ibv_device", 664);
    int TRANSPORT_TYPE = TYPE.field("transport_type", 20, 4);
    int DEV_PATH = TYPE.field("dev_path", 152, 256);
  }

  interface DeviceAttr {
    CStruct TYPE = new CStruct("ibv_device_attr", 232);
    int MAX_QP_WR = TYPE.field("max_qp_wr", 112, 4);
    int MAX_CQE = TYPE.field("max_cqe", 132, 4);
    int MAX_QP_RD_ATOM = TYPE.field("max_qp_rd_atom", 144, 4);
    int MAX_QP_INIT_RD_ATOM = TYPE.field("max_qp_init_rd_atom", 156, 4);
    int MAX_SRQ_WR = TYPE.field("max_srq_wr", 216, 4);
    int PHYS_PORT_CNT = TYPE.field("phys_port_cnt", 227, 1);
  }

  interface PortAttr {
    CStruct TYPE = new CStruct("ibv_port_attr", 52);
    int STATE = TYPE.field("state", 0, 4);
    int ACTIVE_MTU = TYPE.field("active_mtu", 8, 4);
    int LINK_LAYER = TYPE.field("link_layer", 46, 1);
  }

  interface AsyncEvent {
    CStruct TYPE = new CStruct("ibv_async_event", 16);
    int ELEMENT = TYPE.field("element", 0, 8);
    int EVENT_TYPE = TYPE.field("event_type", 8, 4);
  }

  interface Mr {
    CStruct TYPE = new CStruct("ibv_mr", 48);
    int LKEY = TYPE.field("lkey", 36, 4);
    int RKEY = TYPE.field("rkey", 40, 4);
  }

  interface CompChannel {
    CStruct TYPE = new CStruct("ibv_comp_channel", 16);
    int FD = TYPE.field("fd", 8, 4);
  }

  interface Cq {
    CStruct TYPE = new CStruct("ibv_cq", 128);
    int CQE = TYPE.field("cqe", 28, 4);
  }

  interface Wc {
    CStruct TYPE = new CStruct("ibv_wc", 48);
    int WR_ID = TYPE.field("wr_id", 0, 8);
    int STATUS = TYPE.field("status", 8, 4);
    int OPCODE = TYPE.field("opcode", 12, 4);
    int BYTE_LEN = TYPE.field("byte_len", 20, 4);
    int IMM_DATA = TYPE.field("imm_data", 24, 4);
    int SRC_QP = TYPE.field("src_qp", 32, 4);
    int WC_FLAGS = TYPE.field("wc_flags", 36, 4);
    int SLID = TYPE.field("slid", 42, 2);
  }

  interface Sge {
    CStruct TYPE = new CStruct("ibv_sge", 16);
    int ADDR = TYPE.field("addr", 0, 8);
    int LENGTH = TYPE.field("length", 8, 4);
    int LKEY = TYPE.field("lkey", 12, 4);
  }

  interface SendWr {
    CStruct TYPE = new CStruct("ibv_send_wr", 128);
    int WR_ID = TYPE.field("wr_id", 0, 8);
    int NEXT = TYPE.field("next", 8, 8);
    int SG_LIST = TYPE.field("sg_list", 16, 8);
    int NUM_SGE = TYPE.field("num_sge", 24, 4);
    int OPCODE = TYPE.field("opcode", 28, 4);
    int SEND_FLAGS = TYPE.field("send_flags", 32, 4);
    int IMM_DATA = TYPE.field("imm_data", 36, 4);
    int REMOTE_ADDR = TYPE.field("wr.rdma.remote_addr", 40, 8);
    int RKEY = TYPE.field("wr.rdma.rkey", 48, 4);
    int AH = TYPE.field("wr.ud.ah", 40, 8);
    int REMOTE_QPN = TYPE.field("wr.ud.remote_qpn", 48, 4);
    int REMOTE_QKEY = TYPE.field("wr.ud.remote_qkey", 52, 4);
  }

  interface RecvWr {
    CStruct TYPE = new CStruct("ibv_recv_wr", 32);
    int WR_ID = TYPE.field("wr_id", 0, 8);
    int NEXT = TYPE.field("next", 8, 8);
    int SG_LIST = TYPE.field("sg_list", 16, 8);
    int NUM_SGE = TYPE.field("num_sge", 24, 4);
  }

  interface SrqInitAttr {
    CStruct TYPE = new CStruct("ibv_srq_init_attr", 24);
    int MAX_WR = TYPE.field("attr.max_wr", 8, 4);
    int MAX_SGE = TYPE.field("attr.max_sge", 12, 4);
  }

  interface Qp {
    CStruct TYPE = new CStruct("ibv_qp", 160);
    int QP_NUM = TYPE.field("qp_num", 52, 4);
  }

  interface QpInitAttr {
    CStruct TYPE = new CStruct("ibv_qp_init_attr", 64);
    int SEND_CQ = TYPE.field("send_cq", 8, 8);
    int RECV_CQ = TYPE.field("recv_cq", 16, 8);
    int SRQ = TYPE.field("srq", 24, 8);
    int MAX_SEND_WR = TYPE.field("cap.max_send_wr", 32, 4);
    int MAX_RECV_WR = TYPE.field("cap.max_recv_wr", 36, 4);
    int MAX_SEND_SGE = TYPE.field("cap.max_send_sge", 40, 4);
    int MAX_RECV_SGE = TYPE.field("cap.max_recv_sge", 44, 4);
    int MAX_INLINE_DATA = TYPE.field("cap.max_inline_data", 48, 4);
    int QP_TYPE = TYPE.field("qp_type", 52, 4);
  }

  interface QpAttr {
    CStruct TYPE = new CStruct("ibv_qp_attr", 144);
    int QP_STATE = TYPE.field("qp_state", 0, 4);
    int PATH_MTU = TYPE.field("path_mtu", 8, 4);
    int TRAFFIC_CLASS = TYPE.field("ah_attr.grh.traffic_class", 78, 1);
    int IS_GLOBAL = TYPE.field("ah_attr.is_global", 85, 1);
    int MAX_RD_ATOMIC = TYPE.field("max_rd_atomic", 126, 1);
    int MAX_DEST_RD_ATOMIC = TYPE.field("max_dest_rd_atomic", 127, 1);
    int MIN_RNR_TIMER = TYPE.field("min_rnr_timer", 128, 1);
    int TIMEOUT = TYPE.field("timeout", 130, 1);
    int RETRY_CNT = TYPE.field("retry_cnt", 131, 1);
    int RNR_RETRY = TYPE.field("rnr_retry", 132, 1);
  }

  interface AhAttr {
    CStruct TYPE = new CStruct("ibv_ah_attr", 32);
    int DGID = TYPE.field("grh.dgid", 0, 16);
    int TRAFFIC_CLASS = TYPE.field("grh.traffic_class", 22, 1);
    int DLID = TYPE.field("dlid", 24, 2);
  }

  interface PathRec {
    CStruct TYPE = new CStruct("ibv_sa_path_rec", 64);
    int MTU = TYPE.field("mtu", 58, 1);
  }

  interface JoinAttr {
    CStruct TYPE = new CStruct("rdma_cm_join_mc_attr_ex", 16);
    int COMP_MASK = TYPE.field("comp_mask", 0, 4);
    int JOIN_FLAGS = TYPE.field("join_flags", 4, 4);
    int ADDR = TYPE.field("addr", 8, 8);
  }

  interface EventChannel {
    CStruct TYPE = new CStruct("rdma_event_channel", 4);
    int FD = TYPE.field("fd", 0, 4);
  }

  interface Id {
    CStruct TYPE = new CStruct("rdma_cm_id", 416);
    int VERBS = TYPE.field("verbs", 0, 8);
    int QP = TYPE.field("qp", 24, 8);
    int DST_STORAGE = TYPE.field("route.addr.dst_storage", 160, 128);
    int PKEY = TYPE.field("route.addr.addr.ibaddr.pkey", 320, 2);
    int PATH_REC = TYPE.field("route.path_rec", 328, 8);
    int PORT_NUM = TYPE.field("port_num", 348, 1);
  }

  interface ConnParam {
    CStruct TYPE = new CStruct("rdma_conn_param", 24);
    int PRIVATE_DATA = TYPE.field("private_data", 0, 8);
    int PRIVATE_DATA_LEN = TYPE.field("private_data_len", 8, 1);
    int RESPONDER_RESOURCES = TYPE.field("responder_resources", 9, 1);
    int INITIATOR_DEPTH = TYPE.field("initiator_depth", 10, 1);
    int RETRY_COUNT = TYPE.field("retry_count", 12, 1);
    int RNR_RETRY_COUNT = TYPE.field("rnr_retry_count", 13, 1);
    int SRQ = TYPE.field("srq", 14, 1);
    int QP_NUM = TYPE.field("qp_num", 16, 4);
  }

  interface Event {
    CStruct TYPE = new CStruct("rdma_cm_event", 80);
    int ID = TYPE.field("id", 0, 8);
    int LISTEN_ID = TYPE.field("listen_id", 8, 8);
    int EVENT = TYPE.field("event", 16, 4);
    int STATUS = TYPE.field("status", 20, 4);
    int PRIVATE_DATA = TYPE.field("param.conn.private_data", 24, 8);
    int PRIVATE_DATA_LEN = TYPE.field("param.conn.private_data_len", 32, 1);
    int RESPONDER_RESOURCES = TYPE.field("param.conn.responder_resources", 33, 1);
    int INITIATOR_DEPTH = TYPE.field("param.conn.initiator_depth", 34, 1);
    int AH_ATTR = TYPE.field("param.ud.ah_attr", 40, 32);
    int QP_NUM = TYPE.field("param.ud.qp_num", 72, 4);
    int QKEY = TYPE.field("param.ud.qkey", 76, 4);
  }
}
