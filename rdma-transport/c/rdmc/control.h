/*
 * Sends and receives control messages, including heartbeats. They have their own credit, so a full
 * ring cannot block them. Each starts with this header:
 *
 *     0      1       2        4      8               12         16
 *     | type | flags | length | seen | timeout in ms | reserved | the type's fields |
 *
 * "Control messages" in docs/ring-protocol.md has a diagram for each type.
 */
#ifndef RDMC_CONTROL_H
#define RDMC_CONTROL_H

#include "wire.h"

enum { RDMC_HELLO = 1, RDMC_PARTITION, RDMC_WELCOME, RDMC_STATUS, RDMC_DONE, RDMC_HEARTBEAT,
       RDMC_CLOSE, RDMC_RECEIPT, RDMC_READY, RDMC_DESCRIPTION, RDMC_TALLY, RDMC_ENDED };

/*
 * The offsets of each message's fields. The last value of each enum is that message's minimum
 * length, which is also where its text starts if it has any.
 */
enum { RDMC_CONTROL_TYPE = 0, RDMC_CONTROL_FLAGS = 1, RDMC_CONTROL_LENGTH = 2,
       RDMC_CONTROL_SEEN = 4, RDMC_CONTROL_TIMEOUT_MS = 8, RDMC_CONTROL_HEADER_BYTES = 16 };
enum { RDMC_HELLO_RUN = 16, RDMC_HELLO_OLDEST = 24, RDMC_HELLO_NAME = 32 };
enum { RDMC_PARTITION_OFFSET = 16, RDMC_PARTITION_NUMBER = 24, RDMC_PARTITION_TOPIC = 28 };
enum { RDMC_WELCOME_ADDRESS = 16, RDMC_WELCOME_KEY = 24, RDMC_WELCOME_REGION_BYTES = 28,
       RDMC_WELCOME_RESUME = 32, RDMC_WELCOME_WRITE_SLOTS = 40, RDMC_WELCOME_MAX_RECORD = 44,
       RDMC_WELCOME_BYTES = 48 };
enum { RDMC_STATUS_CONSUMED = 16, RDMC_STATUS_ACKNOWLEDGED = 24, RDMC_STATUS_WRITES_SEEN = 32,
       RDMC_STATUS_BYTES = 36 };
enum { RDMC_DONE_FRAGMENTS = 16, RDMC_DONE_BYTES = 24 };
enum { RDMC_CLOSE_ACKNOWLEDGED = 16, RDMC_CLOSE_REASON = 24 };
enum { RDMC_RECEIPT_POSITION = 16, RDMC_RECEIPT_REJECTED = 24, RDMC_RECEIPT_NOTE_LENGTH = 32,
       RDMC_RECEIPT_NOTE = 33 };
enum { RDMC_DESCRIPTION_ID = 16, RDMC_DESCRIPTION_LENGTH = 20, RDMC_DESCRIPTION_OFFSET = 24,
       RDMC_DESCRIPTION_PART = 28 };
enum { RDMC_TALLY_RECORDS = 16, RDMC_TALLY_DROPPED = 24, RDMC_TALLY_DROPPED_AT_END = 32,
       RDMC_TALLY_BYTES = 40 };

enum {
    RDMC_CLOSE_IS_FAULT = 1,
    RDMC_CLOSE_IS_REFUSAL = 2,
    RDMC_WELCOME_WANTS_TALLY = 1,
    RDMC_TALLY_IS_LAST = 1,
    RDMC_CONTROL_CREDIT = RDMC_CONTROL_SLOTS - 1, /* The last slot is kept for CLOSE. */
    RDMC_REPORT_AFTER_MESSAGES = 3,
    RDMC_HEARTBEATS_PER_TIMEOUT = 4,
    RDMC_SHORTEST_TIMEOUT_MS = 100,
    RDMC_CHECK_PEER_EVERY_MS = 10 /* The check is a system call, so most steps skip it. */
};

typedef struct {
    rdmc_wire *wire;
    uint32_t timeout_ms;
    /* These count messages, and wrap at 32 bits as they do on the wire. */
    uint32_t sent;
    uint32_t seen_by_peer;
    uint32_t received;
    uint32_t reported;
    int64_t now;
    int64_t heartbeat_interval;
    int64_t last_sent;
    int64_t last_heard;
    int64_t next_peer_check;
    uint8_t incoming[RDMC_CONTROL_BYTES]; /* A private copy, which the peer cannot change. */
    size_t incoming_bytes;
    uint8_t outgoing[RDMC_CONTROL_BYTES];
} rdmc_control;

static inline size_t rdmc_control_least_bytes(uint8_t type) {
    switch (type) {
    case RDMC_HELLO: return RDMC_HELLO_NAME;
    case RDMC_PARTITION: return RDMC_PARTITION_TOPIC;
    case RDMC_WELCOME: return RDMC_WELCOME_BYTES;
    case RDMC_STATUS: return RDMC_STATUS_BYTES;
    case RDMC_DONE: return RDMC_DONE_BYTES;
    case RDMC_CLOSE: return RDMC_CLOSE_REASON;
    case RDMC_RECEIPT: return RDMC_RECEIPT_NOTE;
    case RDMC_DESCRIPTION: return RDMC_DESCRIPTION_PART;
    case RDMC_TALLY: return RDMC_TALLY_BYTES;
    default: return RDMC_CONTROL_HEADER_BYTES;
    }
}

/* Sets the heartbeat interval from the shorter of the two sides' timeouts. */
static inline void rdmc_control_pace(rdmc_control *control, uint32_t peer_timeout_ms) {
    uint64_t shorter_ms =
        rdmc_max(rdmc_min(peer_timeout_ms, control->timeout_ms), RDMC_SHORTEST_TIMEOUT_MS);
    control->heartbeat_interval =
        (int64_t)shorter_ms * RDMC_MILLISECOND / RDMC_HEARTBEATS_PER_TIMEOUT;
}

static inline void rdmc_control_start(rdmc_control *control, rdmc_wire *wire, uint32_t timeout_ms) {
    memset(control, 0, sizeof *control);
    control->wire = wire;
    control->timeout_ms = timeout_ms;
    control->now = control->last_heard = rdmc_now();
    rdmc_control_pace(control, timeout_ms);
    /* A heartbeat is due at once: the side that dialled must speak first. */
    control->last_sent = control->now - control->heartbeat_interval;
}

/*
 * Begins a step. It checks for a disconnect before the step reads messages, so that the peer's last
 * messages are handled before the disconnect is reported.
 */
static inline void rdmc_control_tick(rdmc_control *control) {
    control->now = rdmc_now();
    if (control->now >= control->next_peer_check) {
        control->next_peer_check = control->now + RDMC_CHECK_PEER_EVERY_MS * RDMC_MILLISECOND;
        control->wire->calls->check_peer(control->wire);
    }
}

/* Copies the next message into `incoming`, and checks that it is long enough for its type. */
static inline bool rdmc_control_next(rdmc_control *control) {
    rdmc_wire *wire = control->wire;
    const uint8_t *message = control->incoming;
    size_t arrived;
    if (wire->fault.raised || !wire->calls->receive(wire, control->incoming, &arrived)) {
        return false;
    }
    control->incoming_bytes = rdmc_get16(message + RDMC_CONTROL_LENGTH);
    if (control->incoming_bytes > arrived ||
        control->incoming_bytes < rdmc_control_least_bytes(message[RDMC_CONTROL_TYPE])) {
        return rdmc_violation(&wire->fault, "a control message of the wrong length");
    }
    uint32_t seen = rdmc_get32(message + RDMC_CONTROL_SEEN);
    if (seen - control->seen_by_peer > control->sent - control->seen_by_peer) {
        return rdmc_violation(&wire->fault, "credit for control messages that were never sent");
    }
    control->seen_by_peer = seen;
    control->received++;
    control->last_heard = control->now;
    rdmc_control_pace(control, rdmc_get32(message + RDMC_CONTROL_TIMEOUT_MS));
    return true;
}

static inline void rdmc_control_on_close(rdmc_control *control) {
    rdmc_fault *fault = &control->wire->fault;
    control->wire->connection.gone = true;
    if (control->incoming[RDMC_CONTROL_FLAGS] & RDMC_CLOSE_IS_FAULT) {
        rdmc_fail_quoting(fault, "The peer has closed the link, and says",
                          control->incoming + RDMC_CLOSE_REASON,
                          control->incoming_bytes - RDMC_CLOSE_REASON);
    } else {
        rdmc_fail(fault, "The peer has closed the link. Connect again to wait for it.");
    }
}

static inline bool rdmc_control_can_send(rdmc_control *control) {
    /*
     * Only a message that returns credit to the peer may use the last credit. Otherwise both sides
     * could run out at once, and deadlock.
     */
    uint32_t usable = RDMC_CONTROL_CREDIT - (control->received == control->reported);
    return control->sent - control->seen_by_peer < usable &&
           control->wire->calls->has_room(control->wire, true);
}

/* Starts an outgoing message, and returns its buffer for the caller to fill in. */
static inline uint8_t *rdmc_control_begin(rdmc_control *control, uint8_t type) {
    memset(control->outgoing, 0, rdmc_control_least_bytes(type));
    control->outgoing[RDMC_CONTROL_TYPE] = type;
    return control->outgoing;
}

/* Sends `size` bytes of the message that was begun, followed by as much of `text` as fits. */
static inline void rdmc_control_send_after(rdmc_control *control, size_t size, const char *text) {
    uint8_t *message = control->outgoing;
    while (*text != '\0' && size < RDMC_CONTROL_BYTES) {
        message[size++] = (uint8_t)*text++;
    }
    rdmc_put16(message + RDMC_CONTROL_LENGTH, (uint16_t)size);
    rdmc_put32(message + RDMC_CONTROL_SEEN, control->received);
    rdmc_put32(message + RDMC_CONTROL_TIMEOUT_MS, control->timeout_ms);
    control->wire->calls->send(control->wire, message, size,
                               message[RDMC_CONTROL_TYPE] == RDMC_CLOSE);
    control->sent++;
    control->reported = control->received;
    control->last_sent = control->now;
}

/* The same, for a message whose fields have a fixed length. */
static inline void rdmc_control_send(rdmc_control *control, const char *text) {
    rdmc_control_send_after(control, rdmc_control_least_bytes(control->outgoing[RDMC_CONTROL_TYPE]),
                            text);
}

/*
 * Ends a step. It raises a fault if the peer has gone or has been silent for too long. Otherwise it
 * sends a heartbeat if one is due, or if the peer needs its credit back.
 */
static inline void rdmc_control_keep_alive(rdmc_control *control) {
    rdmc_wire *wire = control->wire;
    if (wire->connection.gone) {
        rdmc_fail(&wire->fault, "The peer has gone without closing the link. Start it again.");
    } else if (control->now - control->last_heard > control->timeout_ms * RDMC_MILLISECOND) {
        rdmc_fail(&wire->fault,
                  "The peer has been silent for %u ms: it or the network is down. If it only "
                  "pauses, raise peer_timeout_ms.",
                  (unsigned)control->timeout_ms);
    } else if ((control->received - control->reported >= RDMC_REPORT_AFTER_MESSAGES ||
                control->now - control->last_sent >= control->heartbeat_interval) &&
               rdmc_control_can_send(control)) {
        rdmc_control_begin(control, RDMC_HEARTBEAT);
        rdmc_control_send(control, "");
    }
}

/* Sends CLOSE, with the wire's fault as the reason if there is one, unless the peer has gone. */
static inline void rdmc_control_close(rdmc_control *control, int64_t acknowledged) {
    const rdmc_fault *fault = &control->wire->fault;
    if (!control->wire->connection.gone) {
        uint8_t *message = rdmc_control_begin(control, RDMC_CLOSE);
        message[RDMC_CONTROL_FLAGS] = fault->raised ? RDMC_CLOSE_IS_FAULT : 0;
        rdmc_put64(message + RDMC_CLOSE_ACKNOWLEDGED, (uint64_t)acknowledged);
        rdmc_control_send(control, fault->raised ? fault->text : "");
    }
}

/*
 * Sends WELCOME, which ends the handshake with the receiver's region, resume position and limits.
 */
static inline void rdmc_control_welcome(rdmc_control *control, int64_t resume,
                                        uint32_t max_record_bytes) {
    const rdmc_connection *connection = &control->wire->connection;
    uint8_t *message = rdmc_control_begin(control, RDMC_WELCOME);
    rdmc_put64(message + RDMC_WELCOME_ADDRESS, connection->region.address);
    rdmc_put32(message + RDMC_WELCOME_KEY, connection->region.key);
    rdmc_put32(message + RDMC_WELCOME_REGION_BYTES, control->wire->region_bytes);
    rdmc_put64(message + RDMC_WELCOME_RESUME, (uint64_t)resume);
    rdmc_put32(message + RDMC_WELCOME_WRITE_SLOTS, connection->write_slots);
    rdmc_put32(message + RDMC_WELCOME_MAX_RECORD, max_record_bytes);
    rdmc_control_send(control, "");
}

#endif
