package io.rdmaconnect.transport.verbs.ffi;

import static io.rdmaconnect.transport.linux.CFunction.INT;
import static io.rdmaconnect.transport.linux.CFunction.POINTER;
import static io.rdmaconnect.transport.linux.CFunction.SIZE;

import io.rdmaconnect.transport.linux.CFunction;
import io.rdmaconnect.transport.linux.CLibrary;
import java.lang.foreign.FunctionDescriptor;

/** The functions and constants of librdmacm. A failure is -1 or NULL, with {@code errno}. */
public interface Rdma {
  CLibrary LIBRARY = new CLibrary("librdmacm.so.1", Ibv.HOW_TO_INSTALL);

  CFunction CREATE_EVENT_CHANNEL = LIBRARY.function("rdma_create_event_channel", POINTER);
  CFunction DESTROY_EVENT_CHANNEL =
      LIBRARY.function("rdma_destroy_event_channel", FunctionDescriptor.ofVoid(POINTER));
  CFunction GET_CM_EVENT = LIBRARY.function("rdma_get_cm_event", INT, POINTER, POINTER);
  CFunction ACK_CM_EVENT = LIBRARY.function("rdma_ack_cm_event", INT, POINTER);
  CFunction GET_DEVICES = LIBRARY.function("rdma_get_devices", POINTER, POINTER);
  CFunction FREE_DEVICES =
      LIBRARY.function("rdma_free_devices", FunctionDescriptor.ofVoid(POINTER));
  CFunction CREATE_ID = LIBRARY.function("rdma_create_id", INT, POINTER, POINTER, POINTER, INT);
  CFunction DESTROY_ID = LIBRARY.function("rdma_destroy_id", INT, POINTER);
  CFunction SET_OPTION = LIBRARY.function("rdma_set_option", INT, POINTER, INT, INT, POINTER, SIZE);
  CFunction BIND_ADDR = LIBRARY.function("rdma_bind_addr", INT, POINTER, POINTER);
  CFunction LISTEN = LIBRARY.function("rdma_listen", INT, POINTER, INT);
  CFunction RESOLVE_ADDR =
      LIBRARY.function("rdma_resolve_addr", INT, POINTER, POINTER, POINTER, INT);
  CFunction RESOLVE_ROUTE = LIBRARY.function("rdma_resolve_route", INT, POINTER, INT);
  CFunction CREATE_QP = LIBRARY.function("rdma_create_qp", INT, POINTER, POINTER, POINTER);
  CFunction DESTROY_QP = LIBRARY.function("rdma_destroy_qp", FunctionDescriptor.ofVoid(POINTER));
  CFunction INIT_QP_ATTR = LIBRARY.function("rdma_init_qp_attr", INT, POINTER, POINTER, POINTER);
  CFunction CONNECT = LIBRARY.function("rdma_connect", INT, POINTER, POINTER);
  CFunction ESTABLISH = LIBRARY.function("rdma_establish", INT, POINTER);
  CFunction ACCEPT = LIBRARY.function("rdma_accept", INT, POINTER, POINTER);
  CFunction REJECT = LIBRARY.function("rdma_reject", INT, POINTER, POINTER, INT);
  CFunction DISCONNECT = LIBRARY.function("rdma_disconnect", INT, POINTER);
  CFunction JOIN_MULTICAST =
      LIBRARY.function("rdma_join_multicast_ex", INT, POINTER, POINTER, POINTER);
  CFunction LEAVE_MULTICAST = LIBRARY.function("rdma_leave_multicast", INT, POINTER, POINTER);

  int RDMA_PS_TCP = 0x106;
  int RDMA_PS_UDP = 0x111;
  int RDMA_OPTION_ID = 0;
  int RDMA_OPTION_ID_TOS = 0;
  int RDMA_OPTION_ID_ACK_TIMEOUT = 3;
  int RDMA_CM_JOIN_MC_ATTR_ADDRESS = 1;
  int RDMA_CM_JOIN_MC_ATTR_JOIN_FLAGS = 2;
  int RDMA_MC_JOIN_FLAG_FULLMEMBER = 0;
  int RDMA_MC_JOIN_FLAG_SENDONLY_FULLMEMBER = 1;

  int RDMA_CM_EVENT_ADDR_RESOLVED = 0;
  int RDMA_CM_EVENT_ADDR_ERROR = 1;
  int RDMA_CM_EVENT_ROUTE_RESOLVED = 2;
  int RDMA_CM_EVENT_ROUTE_ERROR = 3;
  int RDMA_CM_EVENT_CONNECT_REQUEST = 4;
  int RDMA_CM_EVENT_CONNECT_RESPONSE = 5;
  int RDMA_CM_EVENT_CONNECT_ERROR = 6;
  int RDMA_CM_EVENT_UNREACHABLE = 7;
  int RDMA_CM_EVENT_REJECTED = 8;
  int RDMA_CM_EVENT_ESTABLISHED = 9;
  int RDMA_CM_EVENT_DISCONNECTED = 10;
  int RDMA_CM_EVENT_DEVICE_REMOVAL = 11;
  int RDMA_CM_EVENT_MULTICAST_JOIN = 12;
  int RDMA_CM_EVENT_MULTICAST_ERROR = 13;
  int RDMA_CM_EVENT_ADDR_CHANGE = 14;
}
