/* Makes and destroys the queues and registered memory of one connection. */
#ifndef RDMC_VERBS_QUEUES_H
#define RDMC_VERBS_QUEUES_H

#include <sys/resource.h>

#include "verbs.h"

static inline bool rdmc_verbs_fail(rdmc_wire *wire, const char *action) {
    int error = errno;
    struct rlimit limit;
    if ((error == ENOMEM || error == EPERM) && getrlimit(RLIMIT_MEMLOCK, &limit) == 0 &&
        limit.rlim_cur != RLIM_INFINITY) {
        return rdmc_fail(&wire->fault,
                         "Cannot %s: the memlock limit is %llu KiB. Raise it (ulimit -l), or give "
                         "the receiver a smaller ring or table.",
                         action, (unsigned long long)limit.rlim_cur >> 10);
    }
    return rdmc_fail(&wire->fault, "Cannot %s: %s. %s", action, strerror(error),
                     error == EADDRINUSE
                         ? "Stop the program that has the port, or choose another."
                         : "Check that the address is on an RDMA device (rdma-connect doctor).");
}

static inline bool rdmc_verbs_never_block(int descriptor) {
    return fcntl(descriptor, F_SETFL, O_NONBLOCK) == 0;
}

static inline bool rdmc_verbs_register(rdmc_wire *wire, struct ibv_mr **region, size_t bytes,
                                       int access) {
    uint8_t *memory = rdmc_allocate_pages(bytes);
    if (memory == NULL) {
        return rdmc_fail(&wire->fault, "Cannot allocate %zu bytes. Use a smaller ring.", bytes);
    }
    *region = ibv_reg_mr(rdmc_queues_of(wire)->domain, memory, bytes, access);
    if (*region == NULL) {
        rdmc_verbs_fail(wire, "register memory");
        free(memory);
    }
    return *region != NULL;
}

static inline void rdmc_verbs_release(struct ibv_mr *region) {
    if (region != NULL) {
        void *memory = region->addr;
        ibv_dereg_mr(region);
        free(memory);
    }
}

static inline rdmc_region rdmc_verbs_region(const struct ibv_mr *mr) {
    rdmc_region region = {(uint8_t *)mr->addr, (uintptr_t)mr->addr, mr->rkey};
    return region;
}

/*
 * Creates the queue pair. Verbs has no query for the inline limit, so this halves its request until
 * the device accepts it.
 */
static inline bool rdmc_verbs_create_pair(rdmc_queues *queues) {
    for (uint32_t inline_bytes = 256;; inline_bytes /= 2) {
        struct ibv_qp_init_attr pair;
        memset(&pair, 0, sizeof pair);
        pair.qp_type = IBV_QPT_RC;
        pair.send_cq = pair.recv_cq = queues->completions;
        pair.cap.max_send_wr = RDMC_VERBS_SENDS;
        pair.cap.max_recv_wr = RDMC_VERBS_RECEIVES;
        pair.cap.max_send_sge = pair.cap.max_recv_sge = 1;
        pair.cap.max_inline_data = inline_bytes;
        if ((queues->pair = ibv_create_qp(queues->domain, &pair)) != NULL) {
            queues->inline_bytes = pair.cap.max_inline_data;
            return true;
        }
        if (inline_bytes == 0) {
            return false;
        }
    }
}

/*
 * Moves the queue pair to a state, with rdma_cm's attributes but for those that are ours to choose.
 * Left to rdma_cm, the peer would choose our retry counts, and a listener's traffic class. A
 * listener gives the terms with which it accepts. A dialler's are known to rdma_cm already.
 */
static inline bool rdmc_verbs_move(rdmc_wire *wire, enum ibv_qp_state state,
                                   const struct rdma_conn_param *terms) {
    const rdmc_verbs *verbs = (rdmc_verbs *)wire;
    struct ibv_qp_attr next;
    int mask;
    memset(&next, 0, sizeof next);
    next.qp_state = state;
    if (rdma_init_qp_attr(verbs->queues.id, &next, &mask) != 0) {
        return false;
    }
    /* The mask picks those that belong to this state. */
    next.retry_cnt = next.rnr_retry = RDMC_VERBS_MOST_RETRIES;
    if (verbs->ack_timeout != 0) {
        next.timeout = verbs->ack_timeout;
    }
    if (verbs->tos != 0) {
        next.ah_attr.grh.traffic_class = verbs->tos;
    }
    if (terms != NULL) {
        next.max_dest_rd_atomic = terms->responder_resources;
        next.max_rd_atomic = terms->initiator_depth;
    }
    errno = ibv_modify_qp(verbs->queues.pair, &next, mask);
    return errno == 0;
}

/* INIT comes again, since the access flags are known only once the peer has spoken. */
static inline bool rdmc_verbs_make_ready(rdmc_wire *wire, const struct rdma_conn_param *terms) {
    return rdmc_verbs_move(wire, IBV_QPS_INIT, terms) &&
           rdmc_verbs_move(wire, IBV_QPS_RTR, terms) && rdmc_verbs_move(wire, IBV_QPS_RTS, terms);
}

static inline bool rdmc_verbs_open_region(rdmc_wire *wire) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    if (!rdmc_verbs_register(wire, &queues->region, wire->region_bytes,
                             IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE)) {
        return false;
    }
    wire->connection.region = rdmc_verbs_region(queues->region);
    wire->connection.write_slots = RDMC_VERBS_WRITE_SLOTS;
    return wire->role != RDMC_RECEIVER ||
           rdmc_verbs_register(wire, &queues->fragments, wire->read_bytes, IBV_ACCESS_LOCAL_WRITE);
}

/*
 * Creates the queues and buffers. It posts the receives now, since a message can arrive before the
 * ESTABLISHED event.
 */
static inline bool rdmc_verbs_create(rdmc_wire *wire) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    struct ibv_context *device = queues->id->verbs;
    int depth = RDMC_VERBS_SENDS + RDMC_VERBS_RECEIVES; /* A CQ overrun would be fatal. */
    if ((queues->domain = ibv_alloc_pd(device)) == NULL ||
        (queues->wakeups = ibv_create_comp_channel(device)) == NULL ||
        !rdmc_verbs_never_block(queues->wakeups->fd) ||
        (queues->completions = ibv_create_cq(device, depth, NULL, queues->wakeups, 0)) == NULL ||
        !rdmc_verbs_create_pair(queues) || !rdmc_verbs_move(wire, IBV_QPS_INIT, NULL)) {
        return rdmc_verbs_fail(wire, "make the queues");
    }
    bool made =
        rdmc_verbs_register(wire, &queues->outbox, RDMC_CONTROL_SLOTS * RDMC_CONTROL_BYTES, 0) &&
        rdmc_verbs_register(wire, &queues->inbox, (size_t)RDMC_VERBS_RECEIVES * RDMC_CONTROL_BYTES,
                            IBV_ACCESS_LOCAL_WRITE) &&
        (wire->role == RDMC_SENDER || rdmc_verbs_open_region(wire));
    for (size_t buffer = 0; made && buffer < RDMC_VERBS_RECEIVES; buffer++) {
        made = rdmc_verbs_post_receive(wire, buffer);
    }
    return made;
}

/*
 * Registers the sender's staging copy of the ring. A step may not register memory, so this also
 * registers the fragment buffers if any record could be large enough to need them.
 */
static inline bool rdmc_verbs_attach(rdmc_wire *wire, uint64_t address, uint32_t key,
                                     uint32_t bytes, bool needs_reads) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    queues->remote_address = address;
    queues->remote_key = key;
    if (!rdmc_verbs_register(wire, &queues->region, bytes, 0) ||
        (needs_reads &&
         !rdmc_verbs_register(wire, &queues->fragments, RDMC_READ_FRAGMENTS * RDMC_FRAGMENT_BYTES,
                              IBV_ACCESS_REMOTE_READ))) {
        return false;
    }
    wire->connection.region = rdmc_verbs_region(queues->region);
    if (needs_reads) {
        wire->connection.read_region = rdmc_verbs_region(queues->fragments);
    }
    return true;
}

/* Waits for signalled sends to complete, since a disconnect would flush a pending CLOSE. */
static inline void rdmc_verbs_linger(rdmc_wire *wire, int linger_ms) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    int64_t deadline = rdmc_deadline(linger_ms);
    uint8_t message[RDMC_CONTROL_BYTES];
    size_t size;
    while (queues->completed < queues->signalled && !wire->connection.gone &&
           rdmc_now() < deadline) {
        if (!rdmc_verbs_receive(wire, message, &size)) {
            poll(NULL, 0, 1);
        }
    }
}

static inline void rdmc_verbs_hang_up(rdmc_wire *wire, int linger_ms) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    if (queues->pair != NULL) {
        rdmc_verbs_linger(wire, linger_ms);
        rdma_disconnect(queues->id);
        ibv_destroy_qp(queues->pair);
    }
    if (queues->completions != NULL) {
        ibv_destroy_cq(queues->completions);
    }
    /* libibverbs counts a removed adapter's queues for ever, and so would keep the descriptor. */
    if (queues->wakeups != NULL && ibv_destroy_comp_channel(queues->wakeups) == EBUSY) {
        close(queues->wakeups->fd);
    }
    rdmc_verbs_release(queues->inbox);
    rdmc_verbs_release(queues->outbox);
    rdmc_verbs_release(queues->region);
    rdmc_verbs_release(queues->fragments);
    if (queues->domain != NULL) {
        ibv_dealloc_pd(queues->domain);
    }
    if (queues->id != NULL) {
        rdma_destroy_id(queues->id);
    }
    if (queues->events != NULL) {
        rdma_destroy_event_channel(queues->events);
    }
    memset(queues, 0, sizeof *queues);
}

#endif
