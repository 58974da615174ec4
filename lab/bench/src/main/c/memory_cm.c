/* The librdmacm of memory_verbs.c. Every address leads to the one id that listens. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <rdma/rdma_cma.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A channel is a pipe of pointers to events. */
typedef struct {
    struct rdma_event_channel channel;
    int writing_end;
} event_channel;

typedef struct {
    struct rdma_cm_event event;
    uint8_t private_data[256];
} event_with_data;

typedef struct endpoint {
    struct rdma_cm_id id;
    struct endpoint *peer;
    uint32_t queue_pair;
} endpoint;

static struct rdma_cm_id *listener;

static int raise_event(struct rdma_cm_id *id, enum rdma_cm_event_type type,
                       const struct rdma_conn_param *parameters) {
    event_with_data *made = calloc(1, sizeof *made);
    made->event.id = id;
    made->event.listen_id = listener;
    made->event.event = type;
    if (parameters != NULL) {
        made->event.param.conn = *parameters;
        made->event.param.conn.private_data = made->private_data;
        if (parameters->private_data_len > 0) {
            memcpy(made->private_data, parameters->private_data, parameters->private_data_len);
        }
    }
    return write(((event_channel *)id->channel)->writing_end, &made, sizeof made) > 0 ? 0 : -1;
}

struct rdma_event_channel *rdma_create_event_channel(void) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return NULL;
    }
    event_channel *made = malloc(sizeof *made);
    *made = (event_channel){{ends[0]}, ends[1]};
    return &made->channel;
}

void rdma_destroy_event_channel(struct rdma_event_channel *channel) {
    close(channel->fd);
    close(((event_channel *)channel)->writing_end);
    free(channel);
}

int rdma_get_cm_event(struct rdma_event_channel *channel, struct rdma_cm_event **event) {
    return read(channel->fd, event, sizeof *event) > 0 ? 0 : -1;
}

int rdma_ack_cm_event(struct rdma_cm_event *event) {
    free(event);
    return 0;
}

int rdma_create_id(struct rdma_event_channel *channel, struct rdma_cm_id **id, void *context,
                   enum rdma_port_space space) {
    *id = calloc(1, sizeof(endpoint));
    (*id)->channel = channel;
    (*id)->context = context;
    (*id)->ps = space;
    return 0;
}

int rdma_destroy_id(struct rdma_cm_id *id) {
    endpoint *peer = ((endpoint *)id)->peer;
    if (peer != NULL) {
        peer->peer = NULL;
    }
    listener = listener == id ? NULL : listener;
    free(id);
    return 0;
}

int rdma_set_option(struct rdma_cm_id *id, int level, int name, void *value, size_t length) {
    (void)id, (void)level, (void)name, (void)value, (void)length;
    return 0;
}

int rdma_bind_addr(struct rdma_cm_id *id, struct sockaddr *address) {
    id->verbs = ibv_open_device(NULL);
    id->port_num = 1;
    memcpy(&id->route.addr.dst_sin, address, sizeof id->route.addr.dst_sin);
    return 0;
}

int rdma_listen(struct rdma_cm_id *id, int backlog) {
    (void)backlog;
    listener = id;
    return 0;
}

int rdma_resolve_addr(struct rdma_cm_id *id, struct sockaddr *from, struct sockaddr *to, int ms) {
    (void)from, (void)ms;
    rdma_bind_addr(id, to);
    return raise_event(id, RDMA_CM_EVENT_ADDR_RESOLVED, NULL);
}

int rdma_resolve_route(struct rdma_cm_id *id, int ms) {
    (void)ms;
    return raise_event(id, RDMA_CM_EVENT_ROUTE_RESOLVED, NULL);
}

int rdma_init_qp_attr(struct rdma_cm_id *id, struct ibv_qp_attr *attributes, int *mask) {
    const endpoint *peer = ((endpoint *)id)->peer;
    attributes->dest_qp_num = peer != NULL ? peer->queue_pair : 0;
    attributes->timeout = 14;
    *mask = IBV_QP_STATE | IBV_QP_DEST_QPN;
    return 0;
}

int rdma_connect(struct rdma_cm_id *id, struct rdma_conn_param *parameters) {
    struct rdma_cm_id *request;
    if (listener == NULL) {
        return raise_event(id, RDMA_CM_EVENT_UNREACHABLE, NULL);
    }
    rdma_create_id(listener->channel, &request, NULL, id->ps);
    rdma_bind_addr(request, &id->route.addr.dst_addr);
    ((endpoint *)id)->queue_pair = parameters->qp_num;
    ((endpoint *)id)->peer = (endpoint *)request;
    ((endpoint *)request)->peer = (endpoint *)id;
    return raise_event(request, RDMA_CM_EVENT_CONNECT_REQUEST, parameters);
}

static int tell_peer(struct rdma_cm_id *id, enum rdma_cm_event_type type,
                     const struct rdma_conn_param *parameters) {
    endpoint *peer = ((endpoint *)id)->peer;
    errno = ENOTCONN;
    return peer != NULL ? raise_event(&peer->id, type, parameters) : -1;
}

int rdma_accept(struct rdma_cm_id *id, struct rdma_conn_param *parameters) {
    ((endpoint *)id)->queue_pair = parameters->qp_num;
    return tell_peer(id, RDMA_CM_EVENT_CONNECT_RESPONSE, parameters);
}

int rdma_reject(struct rdma_cm_id *id, const void *data, uint8_t length) {
    struct rdma_conn_param reason = {.private_data = data, .private_data_len = length};
    return tell_peer(id, RDMA_CM_EVENT_REJECTED, &reason);
}

int rdma_establish(struct rdma_cm_id *id) {
    return tell_peer(id, RDMA_CM_EVENT_ESTABLISHED, NULL);
}

int rdma_disconnect(struct rdma_cm_id *id) {
    return tell_peer(id, RDMA_CM_EVENT_DISCONNECTED, NULL);
}
