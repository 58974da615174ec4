package io.rdmaconnect.transport.verbs;

import static io.rdmaconnect.transport.linux.CFunction.INT;
import static io.rdmaconnect.transport.linux.CFunction.POINTER;
import static io.rdmaconnect.transport.linux.CFunction.SIZE;

import io.rdmaconnect.transport.linux.CFunction;
import io.rdmaconnect.transport.linux.CLibrary;
import java.lang.foreign.FunctionDescriptor;

/** The functions and constants of librdmacm. A failure is -1 or NULL, with {@code errno}. */
final class Rdma {
  static final CLibrary LIBRARY = new CLibrary("librdmacm.so.1", Ibv.HOW_TO_INSTALL);

  static final CFunction CREATE_EVENT_CHANNEL =
      LIBRARY.function("rdma_create_event_channel", POINTER);
  static final CFunction DESTROY_EVENT_CHANNEL =
      LIBRARY.function("rdma_destroy_event_channel", FunctionDescriptor.ofVoid(POINTER));
  static final CFunction GET_CM_EVENT =
      LIBRARY.function("rdma_get_cm_event", INT, POINTER, POINTER);
  static final CFunction ACK_CM_EVENT = LIBRARY.function("rdma_ack_cm_event", INT, POINTER);
  static final CFunction GET_DEVICES = LIBRARY.function("rdma_get_devices", POINTER, POINTER);
  static final CFunction FREE_DEVICES =
      LIBRARY.function("rdma_free_devices", FunctionDescriptor.ofVoid(POINTER));
  static final CFunction CREATE_ID =
      LIBRARY.function("rdma_create_id", INT, POINTER, POINTER, POINTER, INT);
  static final CFunction DESTROY_ID = LIBRARY.function("rdma_destroy_id", INT, POINTER);
  static final CFunction SET_OPTION =
      LIBRARY.function("rdma_set_option", INT, POINTER, INT, INT, POINTER, SIZE);
  static final CFunction BIND_ADDR = LIBRARY.function("rdma_bind_addr", INT, POINTER, POINTER);
  static final CFunction LISTEN = LIBRARY.function("rdma_listen", INT, POINTER, INT);
  static final CFunction RESOLVE_ADDR =
      LIBRARY.function("rdma_resolve_addr", INT, POINTER, POINTER, POINTER, INT);
  static final CFunction RESOLVE_ROUTE = LIBRARY.function("rdma_resolve_route", INT, POINTER, INT);
  static final CFunction CREATE_QP =
      LIBRARY.function("rdma_create_qp", INT, POINTER, POINTER, POINTER);
  static final CFunction DESTROY_QP =
      LIBRARY.function("rdma_destroy_qp", FunctionDescriptor.ofVoid(POINTER));
  static final CFunction CONNECT = LIBRARY.function("rdma_connect", INT, POINTER, POINTER);
  static final CFunction ACCEPT = LIBRARY.function("rdma_accept", INT, POINTER, POINTER);
  static final CFunction REJECT = LIBRARY.function("rdma_reject", INT, POINTER, POINTER, INT);
  static final CFunction DISCONNECT = LIBRARY.function("rdma_disconnect", INT, POINTER);
  static final CFunction JOIN_MULTICAST =
      LIBRARY.function("rdma_join_multicast", INT, POINTER, POINTER, POINTER);
  static final CFunction LEAVE_MULTICAST =
      LIBRARY.function("rdma_leave_multicast", INT, POINTER, POINTER);

  static final int RDMA_PS_TCP = 0x106;
  static final int RDMA_PS_UDP = 0x111;
  static final int RDMA_OPTION_ID = 0;
  static final int RDMA_OPTION_ID_TOS = 0;
  static final int RDMA_OPTION_ID_ACK_TIMEOUT = 3;
  static final int RDMA_CM_EVENT_ADDR_RESOLVED = 0;
  static final int RDMA_CM_EVENT_ADDR_ERROR = 1;
  static final int RDMA_CM_EVENT_ROUTE_RESOLVED = 2;
  static final int RDMA_CM_EVENT_ROUTE_ERROR = 3;
  static final int RDMA_CM_EVENT_CONNECT_REQUEST = 4;
  static final int RDMA_CM_EVENT_CONNECT_ERROR = 6;
  static final int RDMA_CM_EVENT_UNREACHABLE = 7;
  static final int RDMA_CM_EVENT_REJECTED = 8;
  static final int RDMA_CM_EVENT_ESTABLISHED = 9;
  static final int RDMA_CM_EVENT_DISCONNECTED = 10;
  static final int RDMA_CM_EVENT_DEVICE_REMOVAL = 11;
  static final int RDMA_CM_EVENT_MULTICAST_JOIN = 12;
  static final int RDMA_CM_EVENT_MULTICAST_ERROR = 13;
  static final int RDMA_CM_EVENT_ADDR_CHANGE = 14;

  private Rdma() {}
}
