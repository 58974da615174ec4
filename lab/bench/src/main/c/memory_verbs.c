/*
 * A libibverbs for benchmarks, whose RC queue pairs are joined in one process and used by one
 * thread. A post copies the bytes and writes the completions at once. It checks no keys, raises no
 * completion events, and fails a send that finds no receive posted.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <infiniband/verbs.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#undef ibv_query_port
#undef ibv_reg_mr

enum { DEPTH = 4096, MAX_QUEUE_PAIRS = 16 };

typedef struct {
    struct ibv_cq cq;
    unsigned head, tail;
    struct ibv_wc entries[DEPTH];
} completion_queue;

typedef struct {
    uint64_t id;
    struct ibv_sge buffer;
} posted_receive;

typedef struct {
    struct ibv_srq srq;
    unsigned head, tail;
    posted_receive entries[DEPTH];
} receive_queue;

typedef struct {
    struct ibv_qp qp;
    struct ibv_qp_cap cap;
    uint32_t peer;
    receive_queue *receives;
    receive_queue own;
} queue_pair;

static queue_pair *by_number[MAX_QUEUE_PAIRS];
static struct ibv_qp *last_stopped;

static struct ibv_wc *complete(struct ibv_cq *cq, uint64_t id, enum ibv_wc_status status) {
    completion_queue *queue = (completion_queue *)cq;
    struct ibv_wc *entry = &queue->entries[queue->tail++ % DEPTH];
    entry->wr_id = id;
    entry->status = status;
    return entry;
}

static int poll_cq(struct ibv_cq *cq, int most, struct ibv_wc *into) {
    completion_queue *queue = (completion_queue *)cq;
    int count = 0;
    while (count < most && queue->head != queue->tail) {
        into[count++] = queue->entries[queue->head++ % DEPTH];
    }
    return count;
}

static int req_notify_cq(struct ibv_cq *cq, int solicited) {
    (void)cq, (void)solicited;
    return 0;
}

static int post_srq_recv(struct ibv_srq *srq, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad) {
    receive_queue *queue = (receive_queue *)srq;
    for (; wr != NULL; wr = wr->next) {
        if (queue->tail - queue->head == DEPTH) {
            *bad = wr;
            return ENOMEM;
        }
        queue->entries[queue->tail++ % DEPTH] = (posted_receive){wr->wr_id, wr->sg_list[0]};
    }
    return 0;
}

static int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *wr, struct ibv_recv_wr **bad) {
    return post_srq_recv(&((queue_pair *)qp)->own.srq, wr, bad);
}

static enum ibv_wc_status deliver(queue_pair *to, const struct ibv_send_wr *wr) {
    uint32_t length = wr->num_sge == 0 ? 0 : wr->sg_list[0].length;
    uint64_t target = wr->wr.rdma.remote_addr;
    if (to == NULL || wr->opcode == IBV_WR_RDMA_READ) {
        return IBV_WC_RETRY_EXC_ERR;
    }
    if (wr->opcode != IBV_WR_RDMA_WRITE) {
        if (to->receives->head == to->receives->tail) {
            return IBV_WC_RNR_RETRY_EXC_ERR;
        }
        const posted_receive *receive = &to->receives->entries[to->receives->head++ % DEPTH];
        if (wr->opcode == IBV_WR_SEND && length > receive->buffer.length) {
            return IBV_WC_REM_INV_REQ_ERR;
        }
        struct ibv_wc *entry = complete(to->qp.recv_cq, receive->id, IBV_WC_SUCCESS);
        entry->opcode = wr->opcode == IBV_WR_SEND ? IBV_WC_RECV : IBV_WC_RECV_RDMA_WITH_IMM;
        entry->byte_len = length;
        entry->imm_data = wr->imm_data;
        target = wr->opcode == IBV_WR_SEND ? receive->buffer.addr : target;
    }
    if (length > 0) {
        memcpy((void *)(uintptr_t)target, (void *)(uintptr_t)wr->sg_list[0].addr, length);
    }
    return IBV_WC_SUCCESS;
}

static int post_send(struct ibv_qp *qp, struct ibv_send_wr *wr, struct ibv_send_wr **bad) {
    queue_pair *to = by_number[((queue_pair *)qp)->peer];
    (void)bad;
    for (; wr != NULL; wr = wr->next) {
        enum ibv_wc_status status = deliver(to, wr);
        if (status != IBV_WC_SUCCESS || (wr->send_flags & IBV_SEND_SIGNALED) != 0) {
            complete(qp->send_cq, wr->wr_id, status);
        }
    }
    return 0;
}

/* There is one device, with one context that is never closed. */
struct ibv_context *ibv_open_device(struct ibv_device *ignored) {
    static struct ibv_device device = {.name = "memory0", .dev_path = "/"};
    static struct ibv_context context = {.cmd_fd = -1,
                                         .ops = {.poll_cq = poll_cq,
                                                 .req_notify_cq = req_notify_cq,
                                                 .post_srq_recv = post_srq_recv,
                                                 .post_send = post_send,
                                                 .post_recv = post_recv}};
    (void)ignored;
    if (context.device == NULL) {
        context.device = &device;
        context.async_fd = eventfd(0, EFD_NONBLOCK);
    }
    return &context;
}

const char *ibv_get_device_name(struct ibv_device *device) {
    return device->name;
}

int ibv_query_device(struct ibv_context *context, struct ibv_device_attr *into) {
    (void)context;
    *into = (struct ibv_device_attr){.phys_port_cnt = 1,
                                     .max_qp_wr = DEPTH,
                                     .max_srq_wr = DEPTH,
                                     .max_cqe = DEPTH,
                                     .max_qp_rd_atom = 16,
                                     .max_qp_init_rd_atom = 16};
    return 0;
}

int ibv_query_port(struct ibv_context *context, uint8_t port, struct _compat_ibv_port_attr *into) {
    struct ibv_port_attr *attributes = (struct ibv_port_attr *)into;
    (void)context, (void)port;
    attributes->state = IBV_PORT_ACTIVE;
    attributes->active_mtu = IBV_MTU_4096;
    attributes->link_layer = IBV_LINK_LAYER_ETHERNET;
    return 0;
}

static int release(void *object) {
    free(object);
    return 0;
}

struct ibv_pd *ibv_alloc_pd(struct ibv_context *context) {
    struct ibv_pd *pd = calloc(1, sizeof *pd);
    pd->context = context;
    return pd;
}

int ibv_dealloc_pd(struct ibv_pd *pd) {
    return release(pd);
}

struct ibv_mr *ibv_reg_mr(struct ibv_pd *pd, void *address, size_t length, int access) {
    (void)pd, (void)address, (void)length, (void)access;
    return calloc(1, sizeof(struct ibv_mr));
}

int ibv_dereg_mr(struct ibv_mr *mr) {
    return release(mr);
}

struct ibv_comp_channel *ibv_create_comp_channel(struct ibv_context *context) {
    struct ibv_comp_channel *channel = calloc(1, sizeof *channel);
    channel->context = context;
    channel->fd = eventfd(0, 0);
    return channel;
}

int ibv_destroy_comp_channel(struct ibv_comp_channel *channel) {
    close(channel->fd);
    return release(channel);
}

int ibv_get_cq_event(struct ibv_comp_channel *channel, struct ibv_cq **cq, void **context) {
    (void)channel, (void)cq, (void)context;
    errno = EAGAIN;
    return -1;
}

void ibv_ack_cq_events(struct ibv_cq *cq, unsigned count) {
    (void)cq, (void)count;
}

struct ibv_cq *ibv_create_cq(struct ibv_context *context, int entries, void *user,
                             struct ibv_comp_channel *channel, int vector) {
    struct ibv_cq *cq = calloc(1, sizeof(completion_queue));
    (void)entries, (void)user, (void)channel, (void)vector;
    cq->context = context;
    cq->cqe = DEPTH;
    return cq;
}

int ibv_destroy_cq(struct ibv_cq *cq) {
    return release(cq);
}

struct ibv_srq *ibv_create_srq(struct ibv_pd *pd, struct ibv_srq_init_attr *attributes) {
    struct ibv_srq *srq = calloc(1, sizeof(receive_queue));
    (void)attributes;
    srq->context = pd->context;
    return srq;
}

int ibv_destroy_srq(struct ibv_srq *srq) {
    return release(srq);
}

struct ibv_qp *ibv_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *attributes) {
    uint32_t number = 1;
    while (by_number[number] != NULL) {
        if (++number == MAX_QUEUE_PAIRS) {
            errno = ENOMEM;
            return NULL;
        }
    }
    queue_pair *pair = by_number[number] = calloc(1, sizeof *pair);
    pair->qp.context = pd->context;
    pair->qp.qp_num = number;
    pair->qp.send_cq = attributes->send_cq;
    pair->qp.recv_cq = attributes->recv_cq;
    pair->cap = attributes->cap;
    pair->receives = attributes->srq != NULL ? (receive_queue *)attributes->srq : &pair->own;
    return &pair->qp;
}

int ibv_destroy_qp(struct ibv_qp *qp) {
    by_number[qp->qp_num] = NULL;
    return release(qp);
}

int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attributes, int mask) {
    if ((mask & IBV_QP_DEST_QPN) != 0) {
        ((queue_pair *)qp)->peer = attributes->dest_qp_num % MAX_QUEUE_PAIRS;
    }
    if (attributes->qp_state == IBV_QPS_ERR) {
        last_stopped = qp;
        return eventfd_write(qp->context->async_fd, 1);
    }
    return 0;
}

int ibv_query_qp(struct ibv_qp *qp, struct ibv_qp_attr *attributes, int mask,
                 struct ibv_qp_init_attr *initial) {
    (void)mask;
    initial->cap = attributes->cap = ((queue_pair *)qp)->cap;
    return 0;
}

/* The only event is that a stopped queue pair will take no more shared receives. */
int ibv_get_async_event(struct ibv_context *context, struct ibv_async_event *event) {
    eventfd_t count;
    event->event_type = IBV_EVENT_QP_LAST_WQE_REACHED;
    event->element.qp = last_stopped;
    return eventfd_read(context->async_fd, &count);
}

void ibv_ack_async_event(struct ibv_async_event *event) {
    (void)event;
}

const char *ibv_wc_status_str(enum ibv_wc_status status) {
    return status == IBV_WC_RNR_RETRY_EXC_ERR ? "no receive posted" : "not delivered";
}
