package io.rdmaconnect.transport.verbs.ffi;

import static io.rdmaconnect.transport.linux.CFunction.INT;
import static io.rdmaconnect.transport.linux.CFunction.POINTER;
import static io.rdmaconnect.transport.linux.CFunction.SIZE;

import io.rdmaconnect.transport.linux.CFunction;
import io.rdmaconnect.transport.linux.CLibrary;
import java.lang.foreign.FunctionDescriptor;

/** The functions and constants of librdmacm. A failure is -1 or NULL, with {@code errno}. */
public final class Rdma {
  public static final CLibrary LIBRARY = new CLibrary("librdmacm.so.1", Ibv.HOW_TO_INSTALL);

  public static final CFunction CREATE_EVENT_CHANNEL =
      LIBRARY.function("rdma_create_event_channel", POINTER);
  public static final CFunction DESTROY_EVENT_CHANNEL =
      LIBRARY.function("rdma_destroy_event_channel", FunctionDescriptor.ofVoid(POINTER));
  public static final CFunction GET_CM_EVENT =
      LIBRARY.function("rdma_get_cm_event", INT, POINTER, POINTER);
  public static final CFunction ACK_CM_EVENT = LIBRARY.function("rdma_ack_cm_event", INT, POINTER);
  public static final CFunction GET_DEVICES =
      LIBRARY.function("rdma_get_devices", POINTER, POINTER);
  public static final CFunction FREE_DEVICES =
      LIBRARY.function("rdma_free_devices", FunctionDescriptor.ofVoid(POINTER));
  public static final CFunction CREATE_ID =
      LIBRARY.function("rdma_create_id", INT, POINTER, POINTER, POINTER, INT);
  public static final CFunction DESTROY_ID = LIBRARY.function("rdma_destroy_id", INT, POINTER);
  public static final CFunction SET_OPTION =
      LIBRARY.function("rdma_set_option", INT, POINTER, INT, INT, POINTER, SIZE);
  public static final CFunction BIND_ADDR =
      LIBRARY.function("rdma_bind_addr", INT, POINTER, POINTER);
  public static final CFunction LISTEN = LIBRARY.function("rdma_listen", INT, POINTER, INT);
  public static final CFunction RESOLVE_ADDR =
      LIBRARY.function("rdma_resolve_addr", INT, POINTER, POINTER, POINTER, INT);
  public static final CFunction RESOLVE_ROUTE =
      LIBRARY.function("rdma_resolve_route", INT, POINTER, INT);
  public static final CFunction CREATE_QP =
      LIBRARY.function("rdma_create_qp", INT, POINTER, POINTER, POINTER);
  public static final CFunction DESTROY_QP =
      LIBRARY.function("rdma_destroy_qp", FunctionDescriptor.ofVoid(POINTER));
  public static final CFunction CONNECT = LIBRARY.function("rdma_connect", INT, POINTER, POINTER);
  public static final CFunction ACCEPT = LIBRARY.function("rdma_accept", INT, POINTER, POINTER);
  public static final CFunction REJECT =
      LIBRARY.function("rdma_reject", INT, POINTER, POINTER, INT);
  public static final CFunction DISCONNECT = LIBRARY.function("rdma_disconnect", INT, POINTER);
  public static final CFunction JOIN_MULTICAST =
      LIBRARY.function("rdma_join_multicast", INT, POINTER, POINTER, POINTER);
  public static final CFunction LEAVE_MULTICAST =
      LIBRARY.function("rdma_leave_multicast", INT, POINTER, POINTER);

  public static final int RDMA_PS_TCP = 0x106;
  public static final int RDMA_PS_UDP = 0x111;
  public static final int RDMA_OPTION_ID = 0;
  public static final int RDMA_OPTION_ID_TOS = 0;
  public static final int RDMA_OPTION_ID_ACK_TIMEOUT = 3;
  public static final int RDMA_CM_EVENT_ADDR_RESOLVED = 0;
  public static final int RDMA_CM_EVENT_ADDR_ERROR = 1;
  public static final int RDMA_CM_EVENT_ROUTE_RESOLVED = 2;
  public static final int RDMA_CM_EVENT_ROUTE_ERROR = 3;
  public static final int RDMA_CM_EVENT_CONNECT_REQUEST = 4;
  public static final int RDMA_CM_EVENT_CONNECT_ERROR = 6;
  public static final int RDMA_CM_EVENT_UNREACHABLE = 7;
  public static final int RDMA_CM_EVENT_REJECTED = 8;
  public static final int RDMA_CM_EVENT_ESTABLISHED = 9;
  public static final int RDMA_CM_EVENT_DISCONNECTED = 10;
  public static final int RDMA_CM_EVENT_DEVICE_REMOVAL = 11;
  public static final int RDMA_CM_EVENT_MULTICAST_JOIN = 12;
  public static final int RDMA_CM_EVENT_MULTICAST_ERROR = 13;
  public static final int RDMA_CM_EVENT_ADDR_CHANGE = 14;

  private Rdma() {}
}
