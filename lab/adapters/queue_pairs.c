/* The sizes that a queue pair is granted, and the rules of its posts and completions. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "rules.h"

enum { SOFT_ROCE_INLINE_BYTES = 512, GRH_BYTES = 40, IPV4_HEADER_AT = 20, POISON = 0xa5 };

/* A ConnectX's largest send request, and its largest send queue in blocks. */
enum { MLX5_REQUEST_BYTES = 1024, MLX5_BLOCK_BYTES = 64, MLX5_BLOCKS = 32768 };

/* An adapter flushes a stopped queue pair in its own time. This one is slow, which is allowed. */
enum { MOST_CUT_FRAMES = 64, FLUSH_MS = 150 };

typedef struct pair {
    struct pair *next;
    struct ibv_qp *qp;
    struct ibv_qp_cap granted;
    int64_t flush_at_ms; /* It is 0 until the queue pair is stopped. */
    uint64_t *buffers;   /* The addresses of its own posted receives, which complete in order. */
    uint64_t posted;
    uint64_t completed;
    uint64_t cut[MOST_CUT_FRAMES]; /* The shared receives that hold part of a frame. */
    size_t cut_count;
} pair;

/* The lock guards the list. Only one thread at a time uses any one pair. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pair *pairs;
static struct ibv_context_ops real_ops;

static pair *find(struct ibv_context *context, uint32_t number) {
    pthread_mutex_lock(&lock);
    pair *found = pairs;
    while (found != NULL && (found->qp->context != context || found->qp->qp_num != number)) {
        found = found->next;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

static pair *pair_of(struct ibv_qp *qp) {
    return find(qp->context, qp->qp_num);
}

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static uint64_t round_up(uint64_t value, uint64_t unit) {
    return (value + unit - 1) / unit * unit;
}

/* providers/mlx5/verbs.c: sq_overhead, mlx5_calc_send_wqe and mlx5_calc_sq_size. */
static bool grant_as_mlx5(enum ibv_qp_type type, struct ibv_qp_cap *sizes) {
    uint64_t overhead = type == IBV_QPT_UD ? 64 : 192, queue = 1;
    uint64_t inlined = round_up(4 + sizes->max_inline_data, 16), listed = 16 * sizes->max_send_sge;
    uint64_t request = round_up(overhead + (inlined > listed ? inlined : listed), MLX5_BLOCK_BYTES);
    while (queue < sizes->max_send_wr * request) {
        queue *= 2;
    }
    sizes->max_inline_data = (uint32_t)(request - overhead - 4);
    sizes->max_send_wr = (uint32_t)(queue / request);
    return request <= MLX5_REQUEST_BYTES && queue / MLX5_BLOCK_BYTES <= MLX5_BLOCKS;
}

static bool grant(enum ibv_qp_type type, struct ibv_qp_cap *sizes) {
    return adapter()->mlx5_queues ? grant_as_mlx5(type, sizes)
                                  : sizes->max_inline_data <= adapter()->inline_bytes;
}

struct ibv_qp *ibv_create_qp(struct ibv_pd *domain, struct ibv_qp_init_attr *asked) {
    struct ibv_qp_init_attr real = *asked;
    if (adapter()->iwarp && real.qp_type != IBV_QPT_RC) {
        errno = EOPNOTSUPP; /* linux/sw/siw/siw_verbs.c: siw_create_qp. */
        return NULL;
    }
    if (!grant(real.qp_type, &real.cap)) {
        errno = adapter()->refuses_without_errno ? EAGAIN : EINVAL;
        return NULL;
    }
    /* After an error every request completes, signalled or not. */
    if (asked->cap.max_send_wr > (uint32_t)asked->send_cq->cqe) {
        adapter_abort("%u sends could overrun a completion queue of %d.", asked->cap.max_send_wr,
                      asked->send_cq->cqe);
    }
    struct ibv_qp_cap granted = real.cap;
    if (real.cap.max_inline_data > SOFT_ROCE_INLINE_BYTES) {
        real.cap.max_inline_data = SOFT_ROCE_INLINE_BYTES;
    }
    struct ibv_qp *qp = REAL(ibv_create_qp)(domain, &real);
    if (qp == NULL) {
        return NULL;
    }
    pair *made = calloc(1, sizeof *made);
    if (made == NULL || (made->buffers = calloc(granted.max_recv_wr + 1, 8)) == NULL) {
        adapter_abort("Out of memory.");
    }
    made->qp = qp;
    made->granted = asked->cap = granted;
    pthread_mutex_lock(&lock);
    made->next = pairs;
    pairs = made;
    pthread_mutex_unlock(&lock);
    return qp;
}

int ibv_destroy_qp(struct ibv_qp *qp) {
    pair *gone = pair_of(qp), **link = &pairs;
    pthread_mutex_lock(&lock);
    while (*link != gone) {
        link = &(*link)->next;
    }
    *link = gone->next;
    pthread_mutex_unlock(&lock);
    free(gone->buffers);
    free(gone);
    int result = REAL(ibv_destroy_qp)(qp);
    if (result != 0) {
        adapter_abort("A queue pair cannot be destroyed: %s.", strerror(result));
    }
    return adapter_destroyed(result);
}

int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attributes, int mask) {
    pair *on = pair_of(qp);
    if ((mask & IBV_QP_STATE) && attributes->qp_state == IBV_QPS_ERR && on->flush_at_ms == 0) {
        on->flush_at_ms = now_ms() + FLUSH_MS;
    }
    return REAL(ibv_modify_qp)(qp, attributes, mask);
}

int ibv_query_qp(struct ibv_qp *qp, struct ibv_qp_attr *attributes, int mask,
                 struct ibv_qp_init_attr *initial) {
    int result = REAL(ibv_query_qp)(qp, attributes, mask, initial);
    attributes->cap = initial->cap = pair_of(qp)->granted;
    return result;
}

static int post_one_send(const pair *on, struct ibv_send_wr request) {
    uint64_t bytes = 0;
    for (int i = 0; i < request.num_sge; i++) {
        bytes += request.sg_list[i].length;
    }
    /* providers/siw/siw.c: map_send_opcode has nothing with an immediate. */
    bool immediate =
        request.opcode == IBV_WR_RDMA_WRITE_WITH_IMM || request.opcode == IBV_WR_SEND_WITH_IMM;
    if ((adapter()->iwarp && immediate) ||
        ((request.send_flags & IBV_SEND_INLINE) && bytes > on->granted.max_inline_data)) {
        return EINVAL;
    }
    if (bytes > SOFT_ROCE_INLINE_BYTES) {
        request.send_flags &= ~(unsigned)IBV_SEND_INLINE;
    }
    /* The fabric drops a datagram that exceeds its path. Soft-RoCE drops one with a wrong Q_Key. */
    if (adapter()->infiniband && on->qp->qp_type == IBV_QPT_UD &&
        bytes > 128u << INFINIBAND_PATH_MTU) {
        request.wr.ud.remote_qkey = 0;
    }
    struct ibv_send_wr *refused;
    request.next = NULL;
    return real_ops.post_send(on->qp, &request, &refused);
}

static int post_send(struct ibv_qp *qp, struct ibv_send_wr *chain, struct ibv_send_wr **refused) {
    const pair *on = pair_of(qp);
    for (; chain != NULL; chain = chain->next) {
        int error = post_one_send(on, *chain);
        if (error != 0) {
            *refused = chain;
            return error;
        }
    }
    return 0;
}

static int post_recv(struct ibv_qp *qp, struct ibv_recv_wr *chain, struct ibv_recv_wr **refused) {
    pair *on = pair_of(qp);
    for (const struct ibv_recv_wr *each = chain; each != NULL; each = each->next) {
        if (on->posted - on->completed >= (uint64_t)qp->recv_cq->cqe) {
            adapter_abort("Receives could overrun a completion queue of %d.", qp->recv_cq->cqe);
        }
        on->buffers[on->posted++ % on->granted.max_recv_wr] = each->sg_list->addr;
    }
    return real_ops.post_recv(qp, chain, refused);
}

/* libibverbs/man/ibv_poll_cq.3: only these four fields of a failed completion are valid. */
static void fail(struct ibv_wc *done, uint64_t id, enum ibv_wc_status status, uint32_t number) {
    memset(done, POISON, sizeof *done);
    done->wr_id = id;
    done->status = status;
    done->qp_num = number;
    done->vendor_err = 0;
}

/*
 * libibverbs/man/ibv_post_recv.3: without a GRH, the 40 bytes are undefined. So are the 20 before
 * an IPv4 header, which get_grh_header_version in libibverbs/verbs.c allows for.
 */
static void disguise_datagram(struct ibv_wc *done, uint8_t *grh) {
    if (adapter()->infiniband) {
        memset(grh, POISON, GRH_BYTES);
        done->wc_flags &= ~(unsigned)IBV_WC_GRH;
        done->slid = INFINIBAND_LID;
    } else if (grh[0] >> 4 != 6) {
        memset(grh, POISON, IPV4_HEADER_AT);
    }
}

/* Returns whether the caller gets to see the completion. */
static bool disguise_completion(pair *on, struct ibv_wc *done) {
    if (done->status != IBV_WC_SUCCESS) {
        /* Soft-RoCE answers too long a SEND with REM_OP_ERR, where the standard has this. */
        fail(done, done->wr_id,
             done->status == IBV_WC_REM_OP_ERR ? IBV_WC_REM_INV_REQ_ERR : done->status,
             done->qp_num);
        on->completed = on->posted;
        return true;
    }
    if (!(done->opcode & IBV_WC_RECV)) {
        return true;
    }
    if (on->qp->srq != NULL) {
        if (on->cut_count == MOST_CUT_FRAMES || !adapter_suffers(CUT_FRAMES)) {
            return true;
        }
        on->cut[on->cut_count++] = done->wr_id;
        return false;
    }
    if (on->completed < on->posted) {
        uint64_t buffer = on->buffers[on->completed++ % on->granted.max_recv_wr];
        if (on->qp->qp_type == IBV_QPT_UD) {
            disguise_datagram(done, (uint8_t *)(uintptr_t)buffer);
        }
    }
    return true;
}

/* A stopped queue pair hands back the shared receives that it had begun to fill. */
static int flush_cut_frames(struct ibv_cq *queue, int most, struct ibv_wc *done) {
    int count = 0;
    pthread_mutex_lock(&lock);
    for (pair *each = pairs; each != NULL; each = each->next) {
        while (each->qp->recv_cq == queue && each->cut_count > 0 && count < most &&
               each->flush_at_ms != 0 && now_ms() >= each->flush_at_ms) {
            fail(&done[count++], each->cut[--each->cut_count], IBV_WC_WR_FLUSH_ERR,
                 each->qp->qp_num);
        }
    }
    pthread_mutex_unlock(&lock);
    return count;
}

static int poll_cq(struct ibv_cq *queue, int most, struct ibv_wc *done) {
    int count = real_ops.poll_cq(queue, most, done), kept = 0;
    if (count == 0 && !adapter()->loses_flushed_receives) {
        return flush_cut_frames(queue, most, done);
    }
    for (int i = 0; i < count; i++) {
        pair *on = find(queue->context, done[i].qp_num);
        if (on == NULL || disguise_completion(on, &done[i])) {
            done[kept++] = done[i];
        }
    }
    return count < 0 ? count : kept;
}

void adapter_take_fast_path(struct ibv_context *context) {
    real_ops = context->ops;
    context->ops.post_send = post_send;
    context->ops.post_recv = post_recv;
    context->ops.poll_cq = poll_cq;
}
