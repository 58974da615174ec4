/*
 * The receiving end of a ring. The peer can write the ring at any time, so each entry is copied out
 * and the copy is checked. The entry's space counts as credit as soon as it is copied, but the
 * record is acknowledged only when the caller says so.
 */
#ifndef RDMC_RECEIVER_H
#define RDMC_RECEIVER_H

#include "control.h"
#include "offsets.h"

/*
 * Acknowledgements are batched: one is sent at once only if the last STATUS is at least this old.
 */
enum { RDMC_ACKNOWLEDGE_EVERY_MS = 1 };

/* The receiver's state for one connection. It is zeroed before the next. */
typedef struct {
    bool introduced;
    bool welcomed;
    bool flowing;
    uint32_t partitions_sent;
    uint64_t written;
    uint64_t consumed;
    uint64_t fragments_done;
    /* The large record that is being reassembled from its fragments. */
    uint32_t large_bytes;
    uint32_t large_filled;
    uint32_t reading_bytes;
    /* What the sender has been told. */
    uint64_t reported_consumed;
    uint32_t reported_writes;
    int64_t reported_acknowledged;
    uint64_t reported_fragments;
    int64_t last_status;
} rdmc_inflow;

typedef struct {
    uint8_t *record; /* Room for max_record_bytes and RDMC_RECORD_OVERHEAD. */
    uint32_t max_record_bytes;
    uint64_t run;
    int64_t received; /* The position after the last record given to the caller. */
    int64_t acknowledged;
    rdmc_offsets offsets;
    rdmc_inflow flow;
} rdmc_receiver;

static inline void rdmc_receiver_on_message(rdmc_receiver *receiver, rdmc_control *control) {
    if (control->incoming[RDMC_CONTROL_TYPE] != RDMC_HELLO) {
        return;
    }
    if (receiver->flow.introduced) {
        rdmc_violation(&control->wire->fault, "a second HELLO");
        return;
    }
    uint64_t run = rdmc_get64(control->incoming + RDMC_HELLO_RUN);
    receiver->acknowledged = run == receiver->run ? receiver->acknowledged : 0;
    receiver->received = receiver->acknowledged;
    receiver->run = run;
    receiver->flow.introduced = true;
    rdmc_offsets_rewind(&receiver->offsets);
}

static inline void rdmc_receiver_welcome(rdmc_receiver *receiver, rdmc_control *control) {
    rdmc_inflow *flow = &receiver->flow;
    while (flow->partitions_sent < receiver->offsets.count && rdmc_control_can_send(control)) {
        const rdmc_partition *partition = &receiver->offsets.each[flow->partitions_sent++];
        uint8_t *message = rdmc_control_begin(control, RDMC_PARTITION);
        rdmc_put64(message + RDMC_PARTITION_OFFSET, (uint64_t)partition->acknowledged);
        rdmc_put32(message + RDMC_PARTITION_NUMBER, (uint32_t)partition->number);
        rdmc_control_send(control, partition->topic);
    }
    if (flow->partitions_sent == receiver->offsets.count && rdmc_control_can_send(control)) {
        rdmc_control_welcome(control, receiver->acknowledged, receiver->max_record_bytes);
        flow->welcomed = true;
    }
}

static inline bool rdmc_receiver_note_writes(rdmc_inflow *flow, rdmc_control *control) {
    rdmc_wire *wire = control->wire;
    uint64_t written = wire->connection.written;
    if (written == flow->written) {
        return true;
    }
    if (!flow->welcomed || written < flow->written || written % 8 != 0 ||
        written - flow->reported_consumed > wire->region_bytes) {
        return rdmc_violation(&wire->fault, "a misaligned write, or one beyond its credit");
    }
    flow->written = written;
    control->last_heard = control->now;
    return true;
}

static inline bool rdmc_receiver_owes_acknowledgement(const rdmc_receiver *receiver) {
    return receiver->flow.welcomed && receiver->acknowledged > receiver->flow.reported_acknowledged;
}

static inline void rdmc_receiver_report(rdmc_receiver *receiver, rdmc_control *control) {
    rdmc_inflow *flow = &receiver->flow;
    const rdmc_connection *connection = &control->wire->connection;
    if (flow->fragments_done > flow->reported_fragments && rdmc_control_can_send(control)) {
        flow->reported_fragments = flow->fragments_done;
        rdmc_put64(rdmc_control_begin(control, RDMC_DONE) + RDMC_DONE_FRAGMENTS,
                   flow->fragments_done);
        rdmc_control_send(control, "");
    }
    bool due = flow->consumed - flow->reported_consumed >= control->wire->region_bytes / 4 ||
               (connection->write_slots > 0 &&
                connection->writes_seen - flow->reported_writes >= connection->write_slots / 2) ||
               (rdmc_receiver_owes_acknowledgement(receiver) &&
                control->now - flow->last_status >= RDMC_ACKNOWLEDGE_EVERY_MS * RDMC_MILLISECOND);
    if (due && rdmc_control_can_send(control)) {
        flow->reported_consumed = flow->consumed;
        flow->reported_writes = connection->writes_seen;
        flow->reported_acknowledged = receiver->acknowledged;
        flow->last_status = control->now;
        uint8_t *message = rdmc_control_begin(control, RDMC_STATUS);
        rdmc_put64(message + RDMC_STATUS_CONSUMED, flow->consumed);
        rdmc_put64(message + RDMC_STATUS_ACKNOWLEDGED, (uint64_t)receiver->acknowledged);
        rdmc_put32(message + RDMC_STATUS_WRITES_SEEN, connection->writes_seen);
        rdmc_control_send(control, "");
    }
}

/*
 * Answers HELLO or, after the handshake, reports progress. Returns whether the handshake is over.
 */
static inline bool rdmc_receiver_work(rdmc_receiver *receiver, rdmc_control *control) {
    if (!rdmc_receiver_note_writes(&receiver->flow, control)) {
        return false;
    }
    if (receiver->flow.welcomed) {
        rdmc_receiver_report(receiver, control);
    } else if (receiver->flow.introduced) {
        rdmc_receiver_welcome(receiver, control);
    }
    return receiver->flow.welcomed;
}

static inline bool rdmc_receiver_fits(const rdmc_receiver *receiver, uint32_t length) {
    return length >= RDMC_RECORD_BYTES &&
           length <= receiver->max_record_bytes + RDMC_RECORD_OVERHEAD;
}

/*
 * Checks the copied record. A connection's first record may come after the resume position, since
 * the sender may no longer hold the earlier ones. After that, positions must rise by 1.
 */
static inline bool rdmc_receiver_deliver(rdmc_receiver *receiver, rdmc_fault *fault,
                                         uint32_t length, rdmc_record *record) {
    if (!rdmc_record_parse(receiver->record, length, record) ||
        record->value.size + record->key.size + record->headers.size > receiver->max_record_bytes) {
        return rdmc_violation(fault, "a record whose fields do not add up");
    }
    if (record->position < receiver->received || record->position == INT64_MAX ||
        (receiver->flow.flowing && record->position != receiver->received)) {
        return rdmc_violation(fault, "a record out of order");
    }
    if (!rdmc_offsets_note(&receiver->offsets, record, fault)) {
        return false;
    }
    receiver->flow.flowing = true;
    receiver->received = record->position + 1;
    return true;
}

static inline bool rdmc_receiver_start_read(rdmc_receiver *receiver, rdmc_wire *wire,
                                            const uint8_t *offer) {
    rdmc_inflow *flow = &receiver->flow;
    uint32_t length = rdmc_get32(offer + RDMC_OFFER_RECORD_BYTES);
    uint32_t bytes = rdmc_get32(offer + RDMC_OFFER_FRAGMENT_BYTES);
    if (offer[RDMC_ENTRY_KIND] != RDMC_KIND_FRAGMENT ||
        rdmc_get32(offer + RDMC_ENTRY_LENGTH) != RDMC_OFFER_BYTES ||
        flow->written - flow->consumed < RDMC_OFFER_BYTES ||
        !rdmc_receiver_fits(receiver, length) ||
        (flow->large_filled > 0 && length != flow->large_bytes) ||
        rdmc_get32(offer + RDMC_OFFER_OFFSET) != flow->large_filled || bytes == 0 ||
        bytes > rdmc_min(RDMC_FRAGMENT_BYTES, length - flow->large_filled)) {
        return rdmc_violation(&wire->fault, "a fragment that does not fit its large record");
    }
    if (!wire->calls->has_room(wire, false)) {
        return false;
    }
    flow->large_bytes = length;
    flow->reading_bytes = bytes;
    wire->calls->start_read(wire, rdmc_get64(offer + RDMC_OFFER_ADDRESS),
                            rdmc_get32(offer + RDMC_OFFER_KEY), bytes);
    return true;
}

static inline bool rdmc_receiver_finish_read(rdmc_receiver *receiver, rdmc_wire *wire,
                                             rdmc_record *record) {
    rdmc_inflow *flow = &receiver->flow;
    const uint8_t *fragment = wire->calls->read_result(wire);
    if (fragment == NULL) {
        return false;
    }
    memcpy(receiver->record + flow->large_filled, fragment, flow->reading_bytes);
    flow->large_filled += flow->reading_bytes;
    flow->reading_bytes = 0;
    flow->consumed += RDMC_OFFER_BYTES;
    flow->fragments_done++;
    if (flow->large_filled < flow->large_bytes) {
        return false;
    }
    flow->large_filled = 0;
    return rdmc_receiver_deliver(receiver, &wire->fault, flow->large_bytes, record);
}

/* Returns whether rdmc_receiver_take has an entry or a fetched fragment to work on. */
static inline bool rdmc_receiver_has_input(const rdmc_receiver *receiver, rdmc_wire *wire) {
    return receiver->flow.reading_bytes > 0 ? wire->calls->read_result(wire) != NULL
                                            : receiver->flow.consumed < receiver->flow.written;
}

/* Takes one entry from the ring, and returns whether it completes a record. */
static inline bool rdmc_receiver_take(rdmc_receiver *receiver, rdmc_wire *wire,
                                      rdmc_record *record) {
    rdmc_inflow *flow = &receiver->flow;
    rdmc_ring ring = {wire->connection.region.bytes, wire->region_bytes};
    uint8_t start[RDMC_OFFER_BYTES];
    if (flow->reading_bytes > 0) {
        return rdmc_receiver_finish_read(receiver, wire, record);
    }
    if (flow->consumed == flow->written) {
        return false;
    }
    rdmc_ring_get(ring, flow->consumed, start, sizeof start);
    /* Without this the compiler may read the ring again in place of the copy that is checked. */
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (start[RDMC_ENTRY_KIND] == RDMC_KIND_FRAGMENT || flow->large_filled > 0) {
        return rdmc_receiver_start_read(receiver, wire, start) &&
               rdmc_receiver_finish_read(receiver, wire, record);
    }
    uint32_t length = rdmc_get32(start + RDMC_ENTRY_LENGTH);
    if (!rdmc_receiver_fits(receiver, length) ||
        length > rdmc_min(ring.size / 4, flow->written - flow->consumed)) {
        return rdmc_violation(&wire->fault, "a record of an impossible length");
    }
    rdmc_ring_get(ring, flow->consumed, receiver->record, length);
    flow->consumed += rdmc_padded(length);
    return rdmc_receiver_deliver(receiver, &wire->fault, length, record);
}

#endif
