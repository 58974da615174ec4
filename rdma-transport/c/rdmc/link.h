/*
 * A link's state machine, which joins a transport (its wire) to a role:
 *
 *     IDLE -> MEETING -> HANDSHAKE -> UP -> BROKEN -> IDLE
 *
 * MEETING connects and exchanges greetings, and HANDSHAKE exchanges HELLO and WELCOME. A step only
 * marks a link as broken. Freeing its connection is left to a set-up call.
 */
#ifndef RDMC_LINK_H
#define RDMC_LINK_H

#include "addresses.h"
#include "options.h"
#include "receiver.h"
#include "sender.h"
#include "shm_setup.h"
#ifndef RDMC_NO_VERBS
#include "verbs_setup.h"
#endif

typedef enum {
    RDMC_LINK_CLOSED,
    RDMC_LINK_IDLE,
    RDMC_LINK_MEETING,
    RDMC_LINK_HANDSHAKE,
    RDMC_LINK_UP,
    RDMC_LINK_BROKEN
} rdmc_phase;

enum { RDMC_FIRST_BACKOFF_MS = 20, RDMC_LAST_BACKOFF_MS = 1000, RDMC_LINGER_MS = 200 };

struct rdmc_link {
    rdmc_role role;
    rdmc_phase phase;
    bool listens;
    rdmc_addresses addresses;
    uint32_t peer_timeout_ms;
    int64_t next_attempt;
    int64_t attempt_deadline;
    uint32_t backoff_ms;
    rdmc_fault error;
    rdmc_wire *wire; /* Points into `transport`. */
    rdmc_control control;
    rdmc_sender sender;
    rdmc_receiver receiver;
    rdmc_table table;
    rdmc_descriptions peer_descriptions;
    bool refused; /* The last connection ended with a refusal: the receiver's, or our own. */
    union {
        rdmc_shm shm;
#ifndef RDMC_NO_VERBS
        rdmc_verbs verbs;
#endif
    } transport;
};

static inline const char *rdmc_link_address(const rdmc_link *link) {
    return link->addresses.each[link->addresses.current];
}

/* Returns the error that rdmc_error reports, reset so that it accepts a new text. */
static inline rdmc_fault *rdmc_link_error(rdmc_link *link) {
    link->error.raised = false;
    return &link->error;
}

static inline bool rdmc_link_explain(rdmc_link *link, const char *text) {
    return rdmc_fail(rdmc_link_error(link), "%s: %s", rdmc_link_address(link), text);
}

static inline bool rdmc_link_is_talking(const rdmc_link *link) {
    return link->phase == RDMC_LINK_HANDSHAKE || link->phase == RDMC_LINK_UP;
}

static inline bool rdmc_link_choose_wire(rdmc_link *link, const rdmc_options *options) {
    if (rdmc_address_is_path(rdmc_link_address(link))) {
        link->wire = rdmc_shm_init(&link->transport.shm, link->role);
        return true;
    }
#ifdef RDMC_NO_VERBS
    (void)options;
    return rdmc_link_explain(link, "This program was built with RDMC_NO_VERBS. Give a socket's "
                                   "path, or build it with verbs.");
#else
    link->wire = rdmc_verbs_init(&link->transport.verbs, options);
    return true;
#endif
}

/* Allocates all of the role's own memory now, so that no step has to. */
static inline bool rdmc_link_allocate(rdmc_link *link, const rdmc_options *options) {
    rdmc_sender *sender = &link->sender;
    rdmc_receiver *receiver = &link->receiver;
    rdmc_table *table = &link->table;
    if (link->role == RDMC_SENDER) {
        sender->run = (uint64_t)rdmc_clock(CLOCK_REALTIME);
        memcpy(sender->stream, options->stream, strlen(options->stream));
        sender->max_record_bytes = options->max_record_bytes;
        sender->backlog.size = options->backlog_bytes;
        sender->backlog.bytes = rdmc_allocate(options->backlog_bytes);
        rdmc_description_write(&sender->description, options);
        sender->description.bytes = rdmc_allocate(sender->description.size + 1);
        rdmc_description_write(&sender->description, options);
        return sender->backlog.bytes != NULL && sender->description.bytes != NULL;
    }
    link->peer_descriptions.capacity = options->description_bytes;
    link->peer_descriptions.bytes = rdmc_allocate(options->description_bytes);
    if (link->peer_descriptions.bytes == NULL) {
        return false;
    }
    if (link->role == RDMC_RECEIVER) {
        size_t record_bytes = options->max_record_bytes + RDMC_RECORD_OVERHEAD;
        link->wire->region_bytes = options->ring_bytes;
        link->wire->read_bytes = (uint32_t)rdmc_min(record_bytes, RDMC_FRAGMENT_BYTES);
        receiver->max_record_bytes = options->max_record_bytes;
        receiver->record = rdmc_allocate(record_bytes);
        receiver->offsets.capacity = options->max_partitions;
        receiver->offsets.each =
            (rdmc_partition *)rdmc_allocate(options->max_partitions * sizeof(rdmc_partition));
        return receiver->record != NULL && receiver->offsets.each != NULL;
    }
    link->wire->region_bytes = (uint32_t)rdmc_options_table_bytes(options);
    table->slots = options->table_slots;
    table->copy_bytes = options->table_slot_bytes;
    table->copy = rdmc_allocate(table->copy_bytes);
    table->versions = (uint64_t *)rdmc_allocate(table->slots * sizeof(uint64_t));
    return table->copy != NULL && table->versions != NULL;
}

static inline void rdmc_link_free(rdmc_link *link) {
    free(link->sender.backlog.bytes);
    free(link->sender.description.bytes);
    free(link->peer_descriptions.bytes);
    free(link->receiver.record);
    free(link->receiver.offsets.each);
    free(link->table.copy);
    free(link->table.versions);
    link->phase = RDMC_LINK_CLOSED;
}

static inline void rdmc_link_say_goodbye(rdmc_link *link) {
    if (rdmc_link_is_talking(link)) {
        const rdmc_receiver *receiver = &link->receiver;
        rdmc_control_close(&link->control, receiver->flow.welcomed ? receiver->acknowledged : 0);
    }
}

/* Breaks the link if its wire has a fault. */
static inline void rdmc_link_check(rdmc_link *link) {
    if (link->wire->fault.raised && link->phase != RDMC_LINK_BROKEN) {
        rdmc_link_say_goodbye(link);
        rdmc_link_explain(link, link->wire->fault.text);
        link->refused |= link->wire->connection.unsupported && !link->listens;
        link->phase = RDMC_LINK_BROKEN;
    }
}

static inline void rdmc_link_on_message(rdmc_link *link) {
    switch (link->role) {
    case RDMC_SENDER: rdmc_sender_on_message(&link->sender, &link->control); break;
    case RDMC_RECEIVER: rdmc_receiver_on_message(&link->receiver, &link->control); break;
    case RDMC_TABLE_READER: rdmc_table_on_message(&link->table, &link->control); break;
    }
    const uint8_t *message = link->control.incoming;
    if (message[RDMC_CONTROL_TYPE] == RDMC_DESCRIPTION && link->role != RDMC_SENDER) {
        rdmc_description_take(&link->peer_descriptions, &link->control);
    } else if (message[RDMC_CONTROL_TYPE] == RDMC_CLOSE) {
        link->refused = message[RDMC_CONTROL_FLAGS] & RDMC_CLOSE_IS_REFUSAL;
        rdmc_control_on_close(&link->control);
    }
}

static inline bool rdmc_link_work(rdmc_link *link) {
    switch (link->role) {
    case RDMC_SENDER: return rdmc_sender_work(&link->sender, &link->control);
    case RDMC_RECEIVER: return rdmc_receiver_work(&link->receiver, &link->control);
    default: return rdmc_table_work(&link->table, &link->control);
    }
}

/*
 * Does one round of work. During the handshake that may register memory, so only set-up calls run
 * it in that phase.
 */
static inline void rdmc_link_talk(rdmc_link *link) {
    rdmc_control_tick(&link->control);
    for (int i = 0; i < RDMC_CONTROL_SLOTS && rdmc_control_next(&link->control); i++) {
        rdmc_link_on_message(link);
    }
    if (!link->wire->fault.raised && rdmc_link_work(link)) {
        link->phase = RDMC_LINK_UP;
        /*
         * Reset the backoff only once the connection has lasted. Otherwise a fault straight after
         * each handshake would reconnect in a tight loop.
         */
        if (link->control.now > link->attempt_deadline) {
            link->backoff_ms = 0;
        }
    }
    if (!link->wire->fault.raised) {
        rdmc_control_keep_alive(&link->control);
    }
    rdmc_link_check(link);
}

/*
 * Frees a broken connection and schedules the next attempt. A dialler backs off once it has tried
 * every address. A listener backs off only if it failed before any peer came.
 */
static inline void rdmc_link_recover(rdmc_link *link, int linger_ms) {
    bool had_peer = link->wire->connection.begun;
    link->wire->calls->hang_up(link->wire, linger_ms);
    memset(&link->wire->connection, 0, sizeof link->wire->connection);
    memset(&link->sender.flow, 0, sizeof link->sender.flow);
    memset(&link->receiver.flow, 0, sizeof link->receiver.flow);
    link->table.introduced = link->table.welcomed = link->table.ready = false;
    link->peer_descriptions.size = link->peer_descriptions.filled = 0;
    link->sender.description.filled = 0;
    link->wire->fault.raised = link->refused = false;
    link->phase = RDMC_LINK_IDLE;
    link->addresses.current = (link->addresses.current + 1) % link->addresses.count;
    if (link->listens ? !had_peer : link->addresses.current == 0) {
        link->backoff_ms = (uint32_t)rdmc_min(rdmc_or(2 * link->backoff_ms, RDMC_FIRST_BACKOFF_MS),
                                              RDMC_LAST_BACKOFF_MS);
        link->next_attempt = rdmc_deadline(link->backoff_ms);
    }
}

/*
 * Fails a connection attempt that takes too long. A sender's wait for WELCOME is exempt while
 * heartbeats come, since a paused connector does not send it.
 */
static inline void rdmc_link_check_deadline(rdmc_link *link) {
    bool bounded = link->phase == RDMC_LINK_MEETING ||
                   (link->phase == RDMC_LINK_HANDSHAKE && link->role != RDMC_SENDER);
    if (bounded && rdmc_now() > link->attempt_deadline) {
        rdmc_fail(&link->wire->fault, "The peer did not introduce itself within peer_timeout_ms. "
                                      "Check that it runs, and has no other peer.");
    }
}

/* Goes as far towards a connection as it can without waiting. */
static inline void rdmc_link_approach(rdmc_link *link) {
    rdmc_wire *wire = link->wire;
    if (!wire->connection.begun) {
        link->attempt_deadline = rdmc_deadline(link->peer_timeout_ms);
    }
    if (link->phase == RDMC_LINK_IDLE && rdmc_now() >= link->next_attempt &&
        (link->listens ? wire->calls->listen : wire->calls->dial)(wire, rdmc_link_address(link))) {
        link->phase = RDMC_LINK_MEETING;
    }
    if (link->phase == RDMC_LINK_MEETING && wire->calls->meet(wire)) {
        rdmc_control_start(&link->control, wire, link->peer_timeout_ms);
        link->phase = RDMC_LINK_HANDSHAKE;
        rdmc_link_explain(link, "The handshake is under way. If it stays so, check whether the "
                                "connector is paused.");
    }
    if (link->phase == RDMC_LINK_HANDSHAKE) {
        rdmc_link_talk(link);
    }
    rdmc_link_check_deadline(link);
    rdmc_link_check(link);
}

#endif
