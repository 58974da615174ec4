package io.rdmaconnect.transport.verbs;

import static io.rdmaconnect.transport.linux.CFunction.INT;
import static io.rdmaconnect.transport.linux.CFunction.POINTER;
import static io.rdmaconnect.transport.linux.CFunction.SIZE;

import io.rdmaconnect.transport.linux.CFunction;
import io.rdmaconnect.transport.linux.CLibrary;
import java.lang.foreign.FunctionDescriptor;

/**
 * The functions and constants of libibverbs, but for those in {@link FastPath}. A constructor
 * returns NULL and sets {@code errno}; the others return the error number.
 */
final class Ibv {
  static final String HOW_TO_INSTALL =
      "Install rdma-core (Debian and Ubuntu: apt install libibverbs1 librdmacm1 ibverbs-providers;"
          + " Red Hat: dnf install libibverbs librdmacm), or use rdma.transport=shm.";

  static final CLibrary LIBRARY = new CLibrary("libibverbs.so.1", HOW_TO_INSTALL);

  static final CFunction GET_DEVICE_LIST =
      LIBRARY.function("ibv_get_device_list", POINTER, POINTER);
  static final CFunction FREE_DEVICE_LIST =
      LIBRARY.function("ibv_free_device_list", FunctionDescriptor.ofVoid(POINTER));
  static final CFunction GET_DEVICE_NAME =
      LIBRARY.function("ibv_get_device_name", POINTER, POINTER);
  static final CFunction OPEN_DEVICE = LIBRARY.function("ibv_open_device", POINTER, POINTER);
  static final CFunction CLOSE_DEVICE = LIBRARY.function("ibv_close_device", INT, POINTER);
  static final CFunction QUERY_DEVICE = LIBRARY.function("ibv_query_device", INT, POINTER, POINTER);
  static final CFunction QUERY_PORT =
      LIBRARY.function("ibv_query_port", INT, POINTER, INT, POINTER);
  static final CFunction GET_ASYNC_EVENT =
      LIBRARY.function("ibv_get_async_event", INT, POINTER, POINTER);
  static final CFunction ACK_ASYNC_EVENT =
      LIBRARY.function("ibv_ack_async_event", FunctionDescriptor.ofVoid(POINTER));
  static final CFunction ALLOC_PD = LIBRARY.function("ibv_alloc_pd", POINTER, POINTER);
  static final CFunction DEALLOC_PD = LIBRARY.function("ibv_dealloc_pd", INT, POINTER);
  static final CFunction REG_MR =
      LIBRARY.function("ibv_reg_mr", POINTER, POINTER, POINTER, SIZE, INT);
  static final CFunction DEREG_MR = LIBRARY.function("ibv_dereg_mr", INT, POINTER);
  static final CFunction CREATE_COMP_CHANNEL =
      LIBRARY.function("ibv_create_comp_channel", POINTER, POINTER);
  static final CFunction DESTROY_COMP_CHANNEL =
      LIBRARY.function("ibv_destroy_comp_channel", INT, POINTER);
  static final CFunction CREATE_CQ =
      LIBRARY.function("ibv_create_cq", POINTER, POINTER, INT, POINTER, POINTER, INT);
  static final CFunction DESTROY_CQ = LIBRARY.function("ibv_destroy_cq", INT, POINTER);
  static final CFunction CREATE_SRQ = LIBRARY.function("ibv_create_srq", POINTER, POINTER, POINTER);
  static final CFunction DESTROY_SRQ = LIBRARY.function("ibv_destroy_srq", INT, POINTER);
  static final CFunction CREATE_AH = LIBRARY.function("ibv_create_ah", POINTER, POINTER, POINTER);
  static final CFunction DESTROY_AH = LIBRARY.function("ibv_destroy_ah", INT, POINTER);
  static final CFunction QUERY_QP =
      LIBRARY.function("ibv_query_qp", INT, POINTER, POINTER, INT, POINTER);
  static final CFunction MODIFY_QP = LIBRARY.function("ibv_modify_qp", INT, POINTER, POINTER, INT);
  static final CFunction WC_STATUS_STR = LIBRARY.function("ibv_wc_status_str", POINTER, INT);
  static final CFunction EVENT_TYPE_STR = LIBRARY.function("ibv_event_type_str", POINTER, INT);

  static final int IBV_ACCESS_LOCAL_WRITE = 1;
  static final int IBV_ACCESS_REMOTE_WRITE = 2;
  static final int IBV_ACCESS_REMOTE_READ = 4;
  static final int IBV_QPT_RC = 2;
  static final int IBV_QPT_UD = 4;
  static final int IBV_QP_AV = 0x80;
  static final int IBV_QP_TIMEOUT = 0x200;
  static final int IBV_QP_RETRY_CNT = 0x400;
  static final int IBV_QP_RNR_RETRY = 0x800;
  static final int IBV_QP_MAX_QP_RD_ATOMIC = 0x2000;
  static final int IBV_QP_MIN_RNR_TIMER = 0x8000;
  static final int IBV_QP_CAP = 0x80000;
  static final int IBV_WR_RDMA_WRITE = 0;
  static final int IBV_WR_RDMA_WRITE_WITH_IMM = 1;
  static final int IBV_WR_SEND = 2;
  static final int IBV_WR_RDMA_READ = 4;
  static final int IBV_SEND_SIGNALED = 2;
  static final int IBV_SEND_INLINE = 8;
  static final int IBV_WC_SUCCESS = 0;
  static final int IBV_WC_WR_FLUSH_ERR = 5;
  static final int IBV_WC_REM_INV_REQ_ERR = 9;
  static final int IBV_WC_REM_OP_ERR = 11;
  static final int IBV_WC_RETRY_EXC_ERR = 12;
  static final int IBV_WC_RNR_RETRY_EXC_ERR = 13;
  static final int IBV_WC_RECV_RDMA_WITH_IMM = 129;
  static final int IBV_WC_GRH = 1;
  static final int IBV_EVENT_CQ_ERR = 0;
  static final int IBV_EVENT_QP_FATAL = 1;
  static final int IBV_EVENT_QP_REQ_ERR = 2;
  static final int IBV_EVENT_QP_ACCESS_ERR = 3;
  static final int IBV_EVENT_DEVICE_FATAL = 8;
  static final int IBV_EVENT_PORT_ACTIVE = 9;
  static final int IBV_EVENT_PORT_ERR = 10;
  static final int IBV_EVENT_SRQ_ERR = 14;
  static final int IBV_PORT_DOWN = 1;
  static final int IBV_PORT_INIT = 2;
  static final int IBV_PORT_ARMED = 3;
  static final int IBV_PORT_ACTIVE = 4;
  static final int IBV_LINK_LAYER_ETHERNET = 2;

  private Ibv() {}
}
