/* What a device says of itself, and what becomes of its objects when it is removed. */
#include "rules.h"

#undef ibv_query_port

/* What a ConnectX reports on Linux 6.1, in linux/hw/mlx5/main.c. It counts blocks, not requests. */
enum { MLX5_REPORTED_DEPTH = 32768 };

static int (*real_query_port)(struct ibv_context *, uint8_t, struct ibv_port_attr *, size_t);

void adapter_disguise(struct ibv_device *device) {
    /* libibverbs/init.c derives the transport from the node's type. */
    device->node_type = adapter()->iwarp ? IBV_NODE_RNIC : IBV_NODE_CA;
    device->transport_type = adapter()->iwarp ? IBV_TRANSPORT_IWARP : IBV_TRANSPORT_IB;
}

static int disguise_port(int result, struct ibv_port_attr *port) {
    if (result == 0 && adapter()->infiniband) {
        port->link_layer = IBV_LINK_LAYER_INFINIBAND;
        port->lid = INFINIBAND_LID;
    }
    if (result == 0 && adapter_suffers(SMALL_PORT_MTU)) {
        port->active_mtu = IBV_MTU_1024;
    }
    return result;
}

/* C's ibv_query_port is an inline function that comes here. Java calls the exported one. */
static int query_port(struct ibv_context *context, uint8_t number, struct ibv_port_attr *port,
                      size_t size) {
    return disguise_port(real_query_port(context, number, port, size), port);
}

int ibv_query_port(struct ibv_context *context, uint8_t number,
                   struct _compat_ibv_port_attr *port) {
    return disguise_port(REAL(ibv_query_port)(context, number, port), (struct ibv_port_attr *)port);
}

struct ibv_device **ibv_get_device_list(int *count) {
    struct ibv_device **devices = REAL(ibv_get_device_list)(count);
    for (size_t i = 0; devices != NULL && devices[i] != NULL; i++) {
        adapter_disguise(devices[i]);
    }
    return devices;
}

struct ibv_context *ibv_open_device(struct ibv_device *device) {
    struct ibv_context *context = REAL(ibv_open_device)(device);
    if (context != NULL) {
        real_query_port = verbs_get_ctx(context)->query_port;
        verbs_get_ctx(context)->query_port = query_port;
        adapter_take_fast_path(context);
    }
    return context;
}

int ibv_query_device(struct ibv_context *context, struct ibv_device_attr *limits) {
    int result = REAL(ibv_query_device)(context, limits);
    if (adapter()->mlx5_queues) {
        limits->max_qp_wr = MLX5_REPORTED_DEPTH;
    }
    return result;
}

struct ibv_srq *ibv_create_srq(struct ibv_pd *domain, struct ibv_srq_init_attr *asked) {
    if (adapter()->lacks_shared_receives) {
        errno = EOPNOTSUPP; /* libibverbs/dummy_ops.c */
        return NULL;
    }
    return REAL(ibv_create_srq)(domain, asked);
}

/*
 * Once an adapter is removed, the kernel has freed its objects, and answers each destroy with EIO.
 * See RDMAV_ALLOW_DISASSOC_DESTROY in libibverbs/man/ibv_open_device.3.
 */
int adapter_destroyed(int result) {
    return result == 0 && adapter_suffers(REMOVED) ? EIO : result;
}

/* libibverbs/verbs.c: ibv_destroy_cq leaves the channel in use if the provider fails. */
int ibv_destroy_cq(struct ibv_cq *queue) {
    struct ibv_comp_channel *channel = queue->channel;
    int result = adapter_destroyed(REAL(ibv_destroy_cq)(queue));
    if (result == EIO && channel != NULL) {
        channel->refcnt++;
    }
    return result;
}

int ibv_destroy_srq(struct ibv_srq *queue) {
    return adapter_destroyed(REAL(ibv_destroy_srq)(queue));
}

int ibv_destroy_ah(struct ibv_ah *handle) {
    return adapter_destroyed(REAL(ibv_destroy_ah)(handle));
}

int ibv_dereg_mr(struct ibv_mr *region) {
    return adapter_destroyed(REAL(ibv_dereg_mr)(region));
}

int ibv_dealloc_pd(struct ibv_pd *domain) {
    return adapter_destroyed(REAL(ibv_dealloc_pd)(domain));
}
