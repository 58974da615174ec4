/*
 * The sending end of a ring. Records stay in the backlog, across connections, until they are
 * acknowledged. Three cursors divide it:
 *
 *     oldest                   unsent             end
 *       | sent, unacknowledged   | waits for credit |
 */
#ifndef RDMC_SENDER_H
#define RDMC_SENDER_H

#include "account.h"
#include "description.h"

/* A record's byte offset in the backlog, and its position in the run. */
typedef struct {
    uint64_t at;
    int64_t position;
} rdmc_cursor;

/* The sender's state for one connection. It is zeroed before the next. */
typedef struct {
    bool receipt_sent;
    bool introduced;
    bool welcomed;
    rdmc_ring ring;
    uint32_t write_slots;
    uint32_t max_record_bytes;
    uint64_t written;
    uint64_t consumed;
    uint32_t writes;
    uint32_t writes_seen;
    uint64_t fragments_offered;
    uint64_t fragments_done;
    uint32_t offset_in_record;
} rdmc_outflow;

typedef struct {
    uint64_t run;
    char stream[RDMC_MAX_NAME_BYTES + 1];
    uint32_t max_record_bytes;
    rdmc_ring backlog;
    rdmc_cursor oldest;
    rdmc_cursor unsent;
    rdmc_cursor end;
    rdmc_descriptions description;
    rdmc_account account;
    rdmc_outflow flow;
} rdmc_sender;

/*
 * Returns the length of the record at the cursor. Padded records and the backlog's size are
 * multiples of 8, so the length field is never split across the backlog's end.
 */
static inline uint32_t rdmc_sender_length(const rdmc_sender *sender, rdmc_cursor cursor) {
    return rdmc_get32(sender->backlog.bytes + cursor.at % sender->backlog.size);
}

static inline void rdmc_sender_advance(const rdmc_sender *sender, rdmc_cursor *cursor,
                                       int64_t position) {
    for (; cursor->position < position; cursor->position++) {
        cursor->at += rdmc_padded(rdmc_sender_length(sender, *cursor));
    }
}

static inline bool rdmc_sender_peer_takes(const rdmc_sender *sender, uint64_t length) {
    return length - RDMC_RECORD_BYTES <= sender->flow.max_record_bytes;
}

static inline bool rdmc_sender_too_large(const rdmc_sender *sender, uint64_t length,
                                         rdmc_fault *fault) {
    return rdmc_fail(fault,
                     "A record of %llu bytes passes the receiver's rdma.max.record.bytes of %u. "
                     "Raise it there, or send smaller records.",
                     (unsigned long long)(length - RDMC_RECORD_BYTES),
                     (unsigned)sender->flow.max_record_bytes);
}

static inline rdmc_result rdmc_sender_queue(rdmc_sender *sender, const rdmc_message *message,
                                            rdmc_fault *refusal) {
    uint64_t payload;
    bool valid = rdmc_message_measure(message, &payload);
    uint64_t length = RDMC_RECORD_BYTES + payload;
    if (!valid) {
        rdmc_fail(refusal, "The message has a size with no data, a header with no name, or a "
                           "field that no record can hold. Zero it before you fill it in.");
    } else if (payload > sender->max_record_bytes) {
        rdmc_fail(refusal, "A record of %llu bytes passes max_record_bytes of %u. Raise that.",
                  (unsigned long long)payload, (unsigned)sender->max_record_bytes);
    } else if (sender->flow.welcomed && !rdmc_sender_peer_takes(sender, length)) {
        rdmc_sender_too_large(sender, length, refusal);
    } else if (sender->end.at + rdmc_padded(length) - sender->oldest.at > sender->backlog.size) {
        return RDMC_AGAIN;
    } else {
        sender->end.at = rdmc_record_write(sender->backlog, sender->end.at, message,
                                           (uint32_t)length, sender->end.position++);
        sender->account.dropped_at_end = 0;
        return RDMC_OK;
    }
    return RDMC_REFUSED;
}

static inline bool rdmc_sender_on_welcome(rdmc_sender *sender, rdmc_wire *wire,
                                          const uint8_t *message) {
    rdmc_outflow *flow = &sender->flow;
    uint32_t size = rdmc_get32(message + RDMC_WELCOME_REGION_BYTES);
    uint64_t resume = rdmc_get64(message + RDMC_WELCOME_RESUME);
    if (!flow->introduced || flow->welcomed || resume > (uint64_t)sender->end.position ||
        size < RDMC_MIN_RING_BYTES || size > RDMC_MAX_REGION_BYTES || (size & (size - 1)) != 0) {
        return rdmc_violation(&wire->fault, "a WELCOME out of turn or out of range");
    }
    bool needs_reads = sender->max_record_bytes + RDMC_RECORD_BYTES > size / 4;
    if (!wire->calls->attach(wire, rdmc_get64(message + RDMC_WELCOME_ADDRESS),
                             rdmc_get32(message + RDMC_WELCOME_KEY), size, needs_reads)) {
        return false;
    }
    flow->welcomed = true;
    rdmc_account_on_welcome(&sender->account, message);
    flow->ring.bytes = wire->connection.region.bytes;
    flow->ring.size = size;
    flow->write_slots = rdmc_get32(message + RDMC_WELCOME_WRITE_SLOTS);
    flow->max_record_bytes = rdmc_get32(message + RDMC_WELCOME_MAX_RECORD);
    /* Records before the resume position are skipped, but kept until they are acknowledged. */
    sender->unsent = sender->oldest;
    rdmc_sender_advance(sender, &sender->unsent, (int64_t)resume);
    return true;
}

static inline bool rdmc_sender_on_acknowledged(rdmc_sender *sender, rdmc_wire *wire,
                                               uint64_t position) {
    if (position > (uint64_t)sender->unsent.position) {
        return rdmc_violation(&wire->fault, "an acknowledgement of records that were never sent");
    }
    rdmc_sender_advance(sender, &sender->oldest, (int64_t)position);
    return true;
}

static inline bool rdmc_sender_on_status(rdmc_sender *sender, rdmc_wire *wire,
                                         const uint8_t *message) {
    rdmc_outflow *flow = &sender->flow;
    uint64_t consumed = rdmc_get64(message + RDMC_STATUS_CONSUMED);
    uint32_t seen = rdmc_get32(message + RDMC_STATUS_WRITES_SEEN);
    if (!flow->welcomed || consumed < flow->consumed || consumed > flow->written ||
        (flow->write_slots > 0 && seen - flow->writes_seen > flow->writes - flow->writes_seen)) {
        return rdmc_violation(&wire->fault, "credit for what was never written");
    }
    flow->consumed = consumed;
    flow->writes_seen = seen;
    return rdmc_sender_on_acknowledged(sender, wire,
                                       rdmc_get64(message + RDMC_STATUS_ACKNOWLEDGED));
}

static inline bool rdmc_sender_on_done(rdmc_outflow *flow, rdmc_wire *wire, uint64_t fragments) {
    if (fragments < flow->fragments_done || fragments > flow->fragments_offered) {
        return rdmc_violation(&wire->fault, "a DONE for a fragment that was not on offer");
    }
    flow->fragments_done = fragments;
    return true;
}

static inline void rdmc_sender_on_message(rdmc_sender *sender, rdmc_control *control) {
    const uint8_t *message = control->incoming;
    uint8_t type = message[RDMC_CONTROL_TYPE];
    if (type == RDMC_WELCOME) {
        rdmc_sender_on_welcome(sender, control->wire, message);
    } else if (type == RDMC_STATUS) {
        rdmc_sender_on_status(sender, control->wire, message);
    } else if (type == RDMC_DONE) {
        rdmc_sender_on_done(&sender->flow, control->wire,
                            rdmc_get64(message + RDMC_DONE_FRAGMENTS));
    } else if (type == RDMC_RECEIPT && sender->flow.welcomed) {
        if (rdmc_sender_on_acknowledged(sender, control->wire,
                                        rdmc_get64(message + RDMC_RECEIPT_POSITION))) {
            rdmc_account_on_receipt(&sender->account, control);
        }
    } else if (type == RDMC_ENDED) {
        sender->account.end_confirmed = true;
    } else if (type == RDMC_CLOSE && sender->flow.welcomed) {
        rdmc_sender_on_acknowledged(sender, control->wire,
                                    rdmc_get64(message + RDMC_CLOSE_ACKNOWLEDGED));
    }
}

/* Copies as many whole records into the ring as fit in `room`, and returns their total size. */
static inline uint32_t rdmc_sender_stage_records(rdmc_sender *sender, uint64_t room) {
    uint64_t first = sender->unsent.at;
    while (sender->unsent.position < sender->end.position) {
        uint32_t length = rdmc_sender_length(sender, sender->unsent);
        if (sender->unsent.at - first + length > room || !rdmc_sender_peer_takes(sender, length)) {
            break;
        }
        rdmc_sender_advance(sender, &sender->unsent, sender->unsent.position + 1);
    }
    uint32_t bytes = (uint32_t)(sender->unsent.at - first);
    rdmc_ring_copy(sender->flow.ring, sender->flow.written, sender->backlog, first, bytes);
    return bytes;
}

/*
 * Copies a large record's next fragment into a free buffer, and puts an offer for it in the ring.
 * Returns the offer's size, or 0 if there is no free buffer or no room in the ring.
 */
static inline uint32_t rdmc_sender_stage_fragment(rdmc_sender *sender, rdmc_region read_region,
                                                  uint64_t room) {
    rdmc_outflow *flow = &sender->flow;
    if (room < RDMC_OFFER_BYTES ||
        flow->fragments_offered - flow->fragments_done == RDMC_READ_FRAGMENTS) {
        return 0;
    }
    uint32_t length = rdmc_sender_length(sender, sender->unsent);
    uint32_t bytes = (uint32_t)rdmc_min(length - flow->offset_in_record, RDMC_FRAGMENT_BYTES);
    size_t slot = flow->fragments_offered++ % RDMC_READ_FRAGMENTS * RDMC_FRAGMENT_BYTES;
    rdmc_ring_get(sender->backlog, sender->unsent.at + flow->offset_in_record,
                  read_region.bytes + slot, bytes);

    uint8_t offer[RDMC_OFFER_BYTES] = {0};
    rdmc_put32(offer + RDMC_ENTRY_LENGTH, sizeof offer);
    offer[RDMC_ENTRY_KIND] = RDMC_KIND_FRAGMENT;
    rdmc_put64(offer + RDMC_ENTRY_POSITION, (uint64_t)sender->unsent.position);
    rdmc_put32(offer + RDMC_OFFER_RECORD_BYTES, length);
    rdmc_put32(offer + RDMC_OFFER_OFFSET, flow->offset_in_record);
    rdmc_put32(offer + RDMC_OFFER_FRAGMENT_BYTES, bytes);
    rdmc_put32(offer + RDMC_OFFER_KEY, read_region.key);
    rdmc_put64(offer + RDMC_OFFER_ADDRESS, read_region.address + slot);
    rdmc_ring_put(flow->ring, flow->written, offer, sizeof offer);

    flow->offset_in_record += bytes;
    if (flow->offset_in_record == length) {
        flow->offset_in_record = 0;
        rdmc_sender_advance(sender, &sender->unsent, sender->unsent.position + 1);
    }
    return sizeof offer;
}

/* Makes one write, of at most a quarter of the ring or one fragment, to bound a step's time. */
static inline void rdmc_sender_write(rdmc_sender *sender, rdmc_wire *wire) {
    rdmc_outflow *flow = &sender->flow;
    if (sender->unsent.position == sender->end.position || !wire->calls->has_room(wire, false) ||
        (flow->write_slots > 0 && flow->writes - flow->writes_seen >= flow->write_slots)) {
        return;
    }
    uint32_t length = rdmc_sender_length(sender, sender->unsent);
    if (!rdmc_sender_peer_takes(sender, length)) {
        /*
         * This record was queued before the receiver's limit was known. Raise the fault only once
         * every record before it has been acknowledged.
         */
        if (sender->oldest.position == sender->unsent.position) {
            rdmc_sender_too_large(sender, length, &wire->fault);
        }
        return;
    }
    uint64_t quarter = flow->ring.size / 4;
    uint64_t room = rdmc_min(quarter, flow->consumed + flow->ring.size - flow->written);
    uint32_t bytes = length > quarter
                         ? rdmc_sender_stage_fragment(sender, wire->connection.read_region, room)
                         : rdmc_sender_stage_records(sender, room & ~(uint64_t)7);
    if (bytes > 0) {
        wire->calls->announce(wire, flow->ring, flow->written, bytes);
        wire->connection.events++;
        flow->written += bytes;
        flow->writes++;
    }
}

/* Sends the description, hands back the last receipt, and then says HELLO. */
static inline void rdmc_sender_introduce(rdmc_sender *sender, rdmc_control *control) {
    rdmc_outflow *flow = &sender->flow;
    if (!rdmc_description_send(&sender->description, control)) {
        return;
    }
    flow->receipt_sent = flow->receipt_sent || rdmc_account_hand_back(&sender->account, control);
    if (flow->receipt_sent && rdmc_control_can_send(control)) {
        uint8_t *message = rdmc_control_begin(control, RDMC_HELLO);
        rdmc_put64(message + RDMC_HELLO_RUN, sender->run);
        rdmc_put64(message + RDMC_HELLO_OLDEST, (uint64_t)sender->oldest.position);
        rdmc_control_send(control, sender->stream);
        flow->introduced = true;
    }
}

/* Introduces the sender or, after the handshake, sends records. Returns whether that is over. */
static inline bool rdmc_sender_work(rdmc_sender *sender, rdmc_control *control) {
    if (sender->flow.welcomed) {
        rdmc_sender_write(sender, control->wire);
        bool is_last = sender->account.finishing && sender->oldest.position == sender->end.position;
        rdmc_account_report(&sender->account, control, sender->end.position, is_last);
    } else if (!sender->flow.introduced) {
        rdmc_sender_introduce(sender, control);
    }
    return sender->flow.welcomed;
}

#endif
