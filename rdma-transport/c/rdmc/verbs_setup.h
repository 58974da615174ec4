/* Connects through rdma_cm, one event at a time. Greetings travel as private data. */
#ifndef RDMC_VERBS_SETUP_H
#define RDMC_VERBS_SETUP_H

#include <netdb.h>

#include "addresses.h"
#include "verbs_queues.h"

enum { RDMC_VERBS_RESOLVE_MS = 2000, RDMC_VERBS_MOST_RETRIES = 7 };

/*
 * A copy of an rdma_cm event. The original has to be acknowledged, which frees it, before its id
 * can be migrated or destroyed.
 */
typedef struct {
    struct rdma_cm_event event;
    uint8_t greeting[RDMC_REFUSAL_BYTES];
    size_t greeting_bytes;
} rdmc_verbs_event;

static inline bool rdmc_verbs_next_event(struct rdma_event_channel *channel,
                                         rdmc_verbs_event *copy) {
    struct rdma_cm_event *event;
    if (rdma_get_cm_event(channel, &event) != 0) {
        return false;
    }
    memset(copy, 0, sizeof *copy);
    copy->event = *event;
    if (event->param.conn.private_data != NULL) {
        copy->greeting_bytes = rdmc_min(event->param.conn.private_data_len, sizeof copy->greeting);
        memcpy(copy->greeting, event->param.conn.private_data, copy->greeting_bytes);
    }
    rdma_ack_cm_event(event);
    return true;
}

static inline bool rdmc_verbs_open_channel(rdmc_wire *wire, struct rdma_event_channel **channel) {
    *channel = rdma_create_event_channel();
    return (*channel != NULL && rdmc_verbs_never_block((*channel)->fd)) ||
           rdmc_fail(&wire->fault,
                     "Cannot open rdma_cm: %s. Check this host's devices and drivers "
                     "(rdma-connect doctor), or give a path to use shared memory.",
                     strerror(errno));
}

static inline bool rdmc_verbs_look_up(rdmc_wire *wire, const char *address,
                                      struct sockaddr_storage *result) {
    char host[RDMC_ADDRESS_BYTES];
    const char *port = rdmc_address_split(address, host);
    struct addrinfo hints, *found;
    memset(&hints, 0, sizeof hints);
    hints.ai_socktype = SOCK_STREAM;
    int error = getaddrinfo(host, port, &hints, &found);
    if (error != 0) {
        return rdmc_fail(&wire->fault, "Cannot look up the host: %s. Check its name.",
                         gai_strerror(error));
    }
    memcpy(result, found->ai_addr, found->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

static inline void rdmc_verbs_stop_listening(rdmc_wire *wire) {
    rdmc_verbs *verbs = (rdmc_verbs *)wire;
    if (verbs->listener != NULL) {
        rdma_destroy_id(verbs->listener);
        verbs->listener = NULL;
    }
    if (verbs->requests != NULL) {
        rdma_destroy_event_channel(verbs->requests);
        verbs->requests = NULL;
    }
}

static inline bool rdmc_verbs_listen(rdmc_wire *wire, const char *address) {
    rdmc_verbs *verbs = (rdmc_verbs *)wire;
    struct sockaddr_storage local;
    if (verbs->listener != NULL) {
        return true;
    }
    if (rdmc_verbs_look_up(wire, address, &local) &&
        rdmc_verbs_open_channel(wire, &verbs->requests) &&
        rdma_create_id(verbs->requests, &verbs->listener, NULL, RDMA_PS_TCP) == 0 &&
        rdma_bind_addr(verbs->listener, (struct sockaddr *)&local) == 0 &&
        rdma_listen(verbs->listener, 4) == 0) {
        return true;
    }
    rdmc_verbs_fail(wire, "listen");
    rdmc_verbs_stop_listening(wire);
    return false;
}

static inline bool rdmc_verbs_dial(rdmc_wire *wire, const char *address) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    struct sockaddr_storage remote;
    wire->connection.begun = queues->may_speak = true;
    return (rdmc_verbs_look_up(wire, address, &remote) &&
            rdmc_verbs_open_channel(wire, &queues->events) &&
            rdma_create_id(queues->events, &queues->id, NULL, RDMA_PS_TCP) == 0 &&
            rdma_resolve_addr(queues->id, NULL, (struct sockaddr *)&remote,
                              RDMC_VERBS_RESOLVE_MS) == 0) ||
           rdmc_verbs_fail(wire, "resolve the address");
}

/*
 * Connects or, given a request, accepts it. Fragments are fetched one at a time, so a READ depth of
 * 1 is enough.
 */
static inline bool rdmc_verbs_greet(rdmc_wire *wire, const struct rdma_conn_param *request) {
    struct rdma_cm_id *id = rdmc_queues_of(wire)->id;
    uint8_t greeting[RDMC_GREETING_BYTES];
    struct rdma_conn_param terms;
    rdmc_greeting_write(greeting, wire->role);
    memset(&terms, 0, sizeof terms);
    terms.private_data = greeting;
    terms.private_data_len = sizeof greeting;
    terms.initiator_depth = request == NULL || request->initiator_depth > 0;
    terms.responder_resources = request == NULL || request->responder_resources > 0;
    terms.retry_count = terms.rnr_retry_count = RDMC_VERBS_MOST_RETRIES;
    return (request == NULL ? rdma_connect(id, &terms) : rdma_accept(id, &terms)) == 0 ||
           rdmc_verbs_fail(wire, "greet the peer");
}

/*
 * Accepts or rejects a connection request. An accepted id moves to its own event channel. On the
 * listener's channel, check_peer would mistake the next request for a disconnect.
 */
static inline void rdmc_verbs_answer(rdmc_wire *wire, const rdmc_verbs_event *request) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    wire->connection.begun = true;
    queues->id = request->event.id;
    bool accepted =
        rdmc_greeting_check(&wire->fault, wire->role, request->greeting, request->greeting_bytes) &&
        rdmc_verbs_open_channel(wire, &queues->events) &&
        (rdma_migrate_id(queues->id, queues->events) == 0 || rdmc_verbs_fail(wire, "accept")) &&
        rdmc_verbs_create(wire) && rdmc_verbs_greet(wire, &request->event.param.conn);
    if (!accepted) {
        uint8_t refusal[RDMC_REFUSAL_BYTES];
        size_t size = rdmc_refusal_write(refusal, wire->role, wire->fault.text);
        rdma_reject(queues->id, refusal, (uint8_t)size);
    }
}

static inline void rdmc_verbs_take_request(rdmc_wire *wire) {
    rdmc_verbs_event next;
    if (!rdmc_verbs_next_event(((rdmc_verbs *)wire)->requests, &next)) {
        return;
    }
    if (next.event.event == RDMA_CM_EVENT_CONNECT_REQUEST) {
        rdmc_verbs_answer(wire, &next);
    } else {
        rdmc_fail(&wire->fault, "The listener was lost to %s. Bring its device and address back.",
                  rdma_event_str(next.event.event));
        rdmc_verbs_stop_listening(wire);
    }
}

static inline bool rdmc_verbs_meet(rdmc_wire *wire) {
    rdmc_queues *queues = rdmc_queues_of(wire);
    rdmc_verbs_event next;
    if (queues->id == NULL) {
        rdmc_verbs_take_request(wire);
        return false;
    }
    if (!rdmc_verbs_next_event(queues->events, &next)) {
        return false;
    }
    switch (next.event.event) {
    case RDMA_CM_EVENT_ADDR_RESOLVED:
        return rdma_resolve_route(queues->id, RDMC_VERBS_RESOLVE_MS) != 0 &&
               rdmc_verbs_fail(wire, "resolve the route");
    case RDMA_CM_EVENT_ROUTE_RESOLVED:
        if (rdmc_verbs_create(wire)) {
            rdmc_verbs_greet(wire, NULL);
        }
        return false;
    case RDMA_CM_EVENT_ESTABLISHED:
        return ((rdmc_verbs *)wire)->listener != NULL ||
               rdmc_greeting_check(&wire->fault, wire->role, next.greeting, next.greeting_bytes);
    case RDMA_CM_EVENT_REJECTED:
        if (rdmc_is_greeting(next.greeting, next.greeting_bytes)) {
            rdmc_greeting_check(&wire->fault, wire->role, next.greeting, next.greeting_bytes);
        }
        return rdmc_fail(&wire->fault, "Nobody listens there, or the peer has given up. Start it.");
    default:
        return rdmc_fail(&wire->fault,
                         "Cannot reach the peer: %s. Check that both hosts' addresses are on RDMA "
                         "devices whose ports are up (rdma-connect doctor).",
                         rdma_event_str(next.event.event));
    }
}

static inline rdmc_wire *rdmc_verbs_init(rdmc_verbs *verbs) {
    static const rdmc_wire_calls calls = {
        rdmc_verbs_listen,     rdmc_verbs_dial,       rdmc_verbs_meet,
        rdmc_verbs_attach,     rdmc_verbs_hang_up,    rdmc_verbs_stop_listening,
        rdmc_verbs_receive,    rdmc_verbs_has_room,   rdmc_verbs_send,
        rdmc_verbs_announce,   rdmc_verbs_start_read, rdmc_verbs_read_result,
        rdmc_verbs_check_peer, rdmc_verbs_arm,        rdmc_verbs_descriptors,
        rdmc_verbs_disarm};
    verbs->wire.calls = &calls;
    return &verbs->wire;
}

#endif
