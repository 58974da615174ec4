package io.rdmaconnect.transport.verbs.ffi;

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
public interface Ibv {
  String HOW_TO_INSTALL =
      "Install rdma-core (Debian and Ubuntu: apt install libibverbs1 librdmacm1 ibverbs-providers;"
          + " Red Hat: dnf install libibverbs librdmacm), or use rdma.transport=shm.";

  CLibrary LIBRARY = new CLibrary("libibverbs.so.1", HOW_TO_INSTALL);

  CFunction GET_DEVICE_LIST = LIBRARY.function("ibv_get_device_list", POINTER, POINTER);
  CFunction FREE_DEVICE_LIST =
      LIBRARY.function("ibv_free_device_list", FunctionDescriptor.ofVoid(POINTER));
  CFunction GET_DEVICE_NAME = LIBRARY.function("ibv_get_device_name", POINTER, POINTER);
  CFunction OPEN_DEVICE = LIBRARY.function("ibv_open_device", POINTER, POINTER);
  CFunction CLOSE_DEVICE = LIBRARY.function("ibv_close_device", INT, POINTER);
  CFunction QUERY_DEVICE = LIBRARY.function("ibv_query_device", INT, POINTER, POINTER);
  CFunction QUERY_PORT = LIBRARY.function("ibv_query_port", INT, POINTER, INT, POINTER);
  CFunction GET_ASYNC_EVENT = LIBRARY.function("ibv_get_async_event", INT, POINTER, POINTER);
  CFunction ACK_ASYNC_EVENT =
      LIBRARY.function("ibv_ack_async_event", FunctionDescriptor.ofVoid(POINTER));
  CFunction ALLOC_PD = LIBRARY.function("ibv_alloc_pd", POINTER, POINTER);
  CFunction DEALLOC_PD = LIBRARY.function("ibv_dealloc_pd", INT, POINTER);
  CFunction REG_MR = LIBRARY.function("ibv_reg_mr", POINTER, POINTER, POINTER, SIZE, INT);
  CFunction DEREG_MR = LIBRARY.function("ibv_dereg_mr", INT, POINTER);
  CFunction CREATE_COMP_CHANNEL = LIBRARY.function("ibv_create_comp_channel", POINTER, POINTER);
  CFunction DESTROY_COMP_CHANNEL = LIBRARY.function("ibv_destroy_comp_channel", INT, POINTER);
  CFunction CREATE_CQ =
      LIBRARY.function("ibv_create_cq", POINTER, POINTER, INT, POINTER, POINTER, INT);
  CFunction DESTROY_CQ = LIBRARY.function("ibv_destroy_cq", INT, POINTER);
  CFunction CREATE_SRQ = LIBRARY.function("ibv_create_srq", POINTER, POINTER, POINTER);
  CFunction DESTROY_SRQ = LIBRARY.function("ibv_destroy_srq", INT, POINTER);
  CFunction CREATE_AH = LIBRARY.function("ibv_create_ah", POINTER, POINTER, POINTER);
  CFunction DESTROY_AH = LIBRARY.function("ibv_destroy_ah", INT, POINTER);
  CFunction CREATE_QP = LIBRARY.function("ibv_create_qp", POINTER, POINTER, POINTER);
  CFunction DESTROY_QP = LIBRARY.function("ibv_destroy_qp", INT, POINTER);
  CFunction QUERY_QP = LIBRARY.function("ibv_query_qp", INT, POINTER, POINTER, INT, POINTER);
  CFunction MODIFY_QP = LIBRARY.function("ibv_modify_qp", INT, POINTER, POINTER, INT);
  CFunction WC_STATUS_STR = LIBRARY.function("ibv_wc_status_str", POINTER, INT);
  CFunction EVENT_TYPE_STR = LIBRARY.function("ibv_event_type_str", POINTER, INT);

  int IBV_ACCESS_LOCAL_WRITE = 1;
  int IBV_ACCESS_REMOTE_WRITE = 2;
  int IBV_ACCESS_REMOTE_READ = 4;
  int IBV_QPT_RC = 2;
  int IBV_QPT_UD = 4;
  int IBV_QPS_INIT = 1;
  int IBV_QPS_RTR = 2;
  int IBV_QPS_RTS = 3;
  int IBV_QPS_ERR = 6;

  int IBV_QP_STATE = 1;
  int IBV_QP_AV = 0x80;
  int IBV_QP_TIMEOUT = 0x200;
  int IBV_QP_RETRY_CNT = 0x400;
  int IBV_QP_RNR_RETRY = 0x800;
  int IBV_QP_MAX_QP_RD_ATOMIC = 0x2000;
  int IBV_QP_MIN_RNR_TIMER = 0x8000;
  int IBV_QP_CAP = 0x80000;
  int IBV_WR_RDMA_WRITE = 0;
  int IBV_WR_RDMA_WRITE_WITH_IMM = 1;
  int IBV_WR_SEND = 2;
  int IBV_WR_RDMA_READ = 4;
  int IBV_SEND_SIGNALED = 2;
  int IBV_SEND_INLINE = 8;
  int IBV_WC_SUCCESS = 0;
  int IBV_WC_WR_FLUSH_ERR = 5;
  int IBV_WC_REM_INV_REQ_ERR = 9;
  int IBV_WC_REM_OP_ERR = 11;
  int IBV_WC_RETRY_EXC_ERR = 12;
  int IBV_WC_RNR_RETRY_EXC_ERR = 13;
  int IBV_WC_RECV_RDMA_WITH_IMM = 129;
  int IBV_WC_GRH = 1;
  int IBV_EVENT_CQ_ERR = 0;
  int IBV_EVENT_QP_FATAL = 1;
  int IBV_EVENT_QP_REQ_ERR = 2;
  int IBV_EVENT_QP_ACCESS_ERR = 3;
  int IBV_EVENT_DEVICE_FATAL = 8;
  int IBV_EVENT_PORT_ACTIVE = 9;
  int IBV_EVENT_PORT_ERR = 10;
  int IBV_EVENT_SRQ_ERR = 14;
  int IBV_EVENT_QP_LAST_WQE_REACHED = 16;
  int IBV_PORT_INIT = 2;
  int IBV_PORT_ARMED = 3;
  int IBV_PORT_ACTIVE = 4;
  int IBV_LINK_LAYER_ETHERNET = 2;
  int IBV_TRANSPORT_IWARP = 1;
}
