/*
 * A connection on an RC queue pair. Control messages are SENDs, ring writes are WRITE_WITH_IMM, and
 * the fragments of large records are fetched with READ.
 */
#ifndef RDMC_VERBS_H
#define RDMC_VERBS_H

#include <infiniband/verbs.h>
#include <rdma/rdma_cma.h>

#include "addresses.h"
#include "wire.h"

enum {
    RDMC_VERBS_MOST_RETRIES = 7,
    RDMC_VERBS_SENDS = 128,
    RDMC_VERBS_SIGNAL_EVERY = RDMC_VERBS_SENDS / 4,
    RDMC_VERBS_KEPT_FOR_CONTROL = 4,
    RDMC_VERBS_WRITE_SLOTS = 64,
    /* A WRITE_WITH_IMM uses up a receive, as a SEND does. */
    RDMC_VERBS_RECEIVES = RDMC_CONTROL_SLOTS + RDMC_VERBS_WRITE_SLOTS
};

/* A send's wr_id counts up from 1. A receive's is its buffer's index with this bit set. */
#define RDMC_VERBS_RECEIVE_ID (UINT64_C(1) << 63)

/* The verbs objects and counters of one connection. They are zeroed before the next. */
typedef struct {
    struct rdma_event_channel *events;
    struct rdma_cm_id *id;
    struct ibv_pd *domain;
    struct ibv_comp_channel *wakeups;
    struct ibv_cq *completions;
    struct ibv_qp *pair; /* It is not the id's own, so rdma_cm leaves its transitions to us. */
    struct ibv_mr *inbox;
    struct ibv_mr *outbox;
    struct ibv_mr *region; /* The receiver's ring or table, or the sender's staging copy. */
    struct ibv_mr *fragments; /* The sender's read region, or the target of a receiver's READ. */
    uint32_t inline_bytes;
    uint64_t remote_address;
    uint32_t remote_key;
    uint64_t messages_sent;
    uint64_t posted;
    uint64_t signalled;
    uint64_t completed;
    uint64_t awaited_read;
    bool may_speak; /* On iWARP the side that dialled must send first. */
} rdmc_queues;

typedef struct {
    rdmc_wire wire; /* It comes first, so that a pointer to it can be cast to an rdmc_verbs. */
    struct rdma_event_channel *requests;
    struct rdma_cm_id *listener;
    rdmc_queues queues;
    char source_address[RDMC_ADDRESS_BYTES];
    uint8_t tos;
    uint8_t ack_timeout;
} rdmc_verbs;

static inline rdmc_queues *rdmc_queues_of(rdmc_wire *wire) {
    return &((rdmc_verbs *)wire)->queues;
}

static inline struct ibv_sge rdmc_verbs_span(struct ibv_mr *memory, size_t offset, size_t bytes) {
    struct ibv_sge span = {(uintptr_t)memory->addr + offset, (uint32_t)bytes, memory->lkey};
    return span;
}

static inline bool rdmc_verbs_broken(rdmc_wire *wire, const char *cause) {
    wire->connection.gone = true;
    return rdmc_fail(&wire->fault,
                     "The connection broke: %s. Check the peer and the network, and that both "
                     "hosts and the switches have the same MTU.",
                     cause);
}

static inline bool rdmc_verbs_post_receive(rdmc_wire *wire, size_t buffer) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    struct ibv_sge span =
        rdmc_verbs_span(queues->inbox, buffer * RDMC_CONTROL_BYTES, RDMC_CONTROL_BYTES);
    struct ibv_recv_wr request = {RDMC_VERBS_RECEIVE_ID | buffer, NULL, &span, 1}, *refused;
    int error = ibv_post_recv(queues->pair, &request, &refused);
    return error == 0 || rdmc_verbs_broken(wire, strerror(error));
}

/*
 * Builds a work request. An unsignalled one holds its place in the send queue until a later
 * signalled one completes, so one in every RDMC_VERBS_SIGNAL_EVERY is signalled.
 */
static inline struct ibv_send_wr rdmc_verbs_request(rdmc_queues *queues, enum ibv_wr_opcode opcode,
                                                    struct ibv_sge *span, bool awaited) {
    struct ibv_send_wr request;
    memset(&request, 0, sizeof request);
    request.wr_id = ++queues->posted;
    request.opcode = opcode;
    request.sg_list = span;
    request.num_sge = 1;
    if (opcode != IBV_WR_RDMA_READ && span->length <= queues->inline_bytes) {
        request.send_flags |= IBV_SEND_INLINE;
    }
    if (awaited || queues->posted - queues->signalled >= RDMC_VERBS_SIGNAL_EVERY) {
        request.send_flags |= IBV_SEND_SIGNALED;
        queues->signalled = queues->posted;
    }
    return request;
}

static inline void rdmc_verbs_post(rdmc_wire *wire, struct ibv_send_wr *chain) {
    struct ibv_send_wr *refused;
    int error = ibv_post_send(rdmc_queues_of(wire)->pair, chain, &refused);
    if (error != 0) {
        rdmc_verbs_broken(wire, strerror(error));
    }
}

static inline bool rdmc_verbs_receive(rdmc_wire *wire, uint8_t *message, size_t *size) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    for (int taken = 0; taken < RDMC_VERBS_SENDS + RDMC_VERBS_RECEIVES; taken++) {
        struct ibv_wc done;
        int count = ibv_poll_cq(queues->completions, 1, &done);
        if (count <= 0) {
            return count < 0 && rdmc_verbs_broken(wire, "its completion queue failed");
        }
        if (done.status != IBV_WC_SUCCESS) {
            return rdmc_verbs_broken(wire, ibv_wc_status_str(done.status));
        }
        wire->connection.events++;
        if (!(done.wr_id & RDMC_VERBS_RECEIVE_ID)) {
            queues->completed = done.wr_id;
            continue;
        }
        size_t buffer = (size_t)(done.wr_id & ~RDMC_VERBS_RECEIVE_ID);
        queues->may_speak = true;
        if (done.opcode != IBV_WC_RECV_RDMA_WITH_IMM) {
            *size = done.byte_len;
            memcpy(message, (uint8_t *)queues->inbox->addr + buffer * RDMC_CONTROL_BYTES, *size);
            return rdmc_verbs_post_receive(wire, buffer);
        }
        wire->connection.written += be32toh(done.imm_data);
        wire->connection.writes_seen++;
        rdmc_verbs_post_receive(wire, buffer);
    }
    return false;
}

/*
 * A ring write needs up to two places in the send queue, and must leave some for control messages.
 * A control message must leave one for CLOSE.
 */
static inline bool rdmc_verbs_has_room(rdmc_wire *wire, bool for_control) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    uint64_t room = RDMC_VERBS_SENDS - (queues->posted - queues->completed);
    return queues->may_speak && room >= 2u + (for_control ? 0 : RDMC_VERBS_KEPT_FOR_CONTROL);
}

/*
 * Sends a control message. Its outbox slot is free to reuse: there is credit for this message only
 * if the peer has seen the one that last used the slot.
 */
static inline void rdmc_verbs_send(rdmc_wire *wire, const uint8_t *message, size_t size,
                                   bool last) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    if (queues->may_speak) {
        size_t slot = queues->messages_sent++ % RDMC_CONTROL_SLOTS * RDMC_CONTROL_BYTES;
        memcpy((uint8_t *)queues->outbox->addr + slot, message, size);
        struct ibv_sge span = rdmc_verbs_span(queues->outbox, slot, size);
        struct ibv_send_wr request = rdmc_verbs_request(queues, IBV_WR_SEND, &span, last);
        rdmc_verbs_post(wire, &request);
    }
}

/*
 * Posts a ring write. One that wraps round the ring's end goes as a WRITE and then a
 * WRITE_WITH_IMM, whose immediate counts the bytes of both.
 */
static inline void rdmc_verbs_announce(rdmc_wire *wire, rdmc_ring ring, uint64_t at,
                                       uint32_t bytes) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    struct ibv_sge spans[2];
    struct ibv_send_wr chain[2];
    for (size_t i = 0, left = bytes; left > 0; i++) {
        size_t offset = (at + bytes - left) % ring.size;
        spans[i] = rdmc_verbs_span(queues->region, offset, rdmc_min(left, ring.size - offset));
        left -= spans[i].length;
        chain[i] = rdmc_verbs_request(
            queues, left > 0 ? IBV_WR_RDMA_WRITE : IBV_WR_RDMA_WRITE_WITH_IMM, &spans[i], false);
        chain[i].imm_data = htobe32(bytes);
        chain[i].wr.rdma.remote_addr = queues->remote_address + offset;
        chain[i].wr.rdma.rkey = queues->remote_key;
        chain[i].next = left > 0 ? &chain[1] : NULL;
    }
    rdmc_verbs_post(wire, chain);
}

static inline void rdmc_verbs_start_read(rdmc_wire *wire, uint64_t address, uint32_t key,
                                         uint32_t bytes) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    struct ibv_sge span = rdmc_verbs_span(queues->fragments, 0, bytes);
    struct ibv_send_wr request = rdmc_verbs_request(queues, IBV_WR_RDMA_READ, &span, true);
    request.wr.rdma.remote_addr = address;
    request.wr.rdma.rkey = key;
    queues->awaited_read = request.wr_id;
    rdmc_verbs_post(wire, &request);
}

static inline const uint8_t *rdmc_verbs_read_result(rdmc_wire *wire) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    return queues->completed >= queues->awaited_read ? (uint8_t *)queues->fragments->addr : NULL;
}

/*
 * Any rdma_cm event on an established connection ends it. The event is left unread, since
 * rdma_get_cm_event allocates and a step must not.
 */
static inline void rdmc_verbs_check_peer(rdmc_wire *wire) {
    struct pollfd events = {rdmc_queues_of(wire)->events->fd, POLLIN, 0};
    wire->connection.gone |= poll(&events, 1, 0) > 0;
}

static inline void rdmc_verbs_arm(rdmc_wire *wire) {
    int error = ibv_req_notify_cq(rdmc_queues_of(wire)->completions, 0);
    if (error != 0) {
        rdmc_verbs_broken(wire, strerror(error));
    }
}

static inline void rdmc_verbs_descriptors(rdmc_wire *wire, int *descriptors) {
    rdmc_verbs *verbs = (rdmc_verbs *)wire;
    rdmc_queues *queues = &verbs->queues;
    struct rdma_event_channel *events = queues->events != NULL ? queues->events : verbs->requests;
    descriptors[0] = events != NULL ? events->fd : -1;
    descriptors[1] = queues->wakeups != NULL ? queues->wakeups->fd : -1;
}

static inline void rdmc_verbs_disarm(rdmc_wire *wire) {
    struct ibv_cq *queue;
    void *context;
    while (ibv_get_cq_event(rdmc_queues_of(wire)->wakeups, &queue, &context) == 0) {
        ibv_ack_cq_events(queue, 1);
    }
}

#endif
