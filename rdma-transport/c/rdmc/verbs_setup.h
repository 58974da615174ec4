/* Connects through rdma_cm, one event at a time. Greetings travel as private data. */
#ifndef RDMC_VERBS_SETUP_H
#define RDMC_VERBS_SETUP_H

#include <netdb.h>

#include "addresses.h"
#include "verbs_queues.h"

enum { RDMC_VERBS_RESOLVE_MS = 2000 };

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

/* Returns 0, or getaddrinfo's error. The port may be NULL. */
static inline int rdmc_verbs_find_host(const char *host, const char *port, int family,
                                       struct sockaddr_storage *result) {
    struct addrinfo hints, *found;
    memset(&hints, 0, sizeof hints);
    hints.ai_family = family;
    hints.ai_socktype = SOCK_STREAM;
    int error = getaddrinfo(host, port, &hints, &found);
    if (error == 0) {
        memcpy(result, found->ai_addr, found->ai_addrlen);
        freeaddrinfo(found);
    }
    return error;
}

static inline bool rdmc_verbs_look_up(rdmc_wire *wire, const char *address, int family,
                                      struct sockaddr_storage *result) {
    char host[RDMC_ADDRESS_BYTES];
    const char *port = rdmc_address_split(address, host);
    int error = rdmc_verbs_find_host(host, port, family, result);
    return error == 0 ||
           rdmc_fail(&wire->fault, "Cannot look up the host: %s. Check its name%s.",
                     gai_strerror(error),
                     family != AF_UNSPEC ? ", and that source_address has its IP version" : "");
}

/* A ring needs WRITE_WITH_IMM and retries for a missing receive, and iWARP promises neither. */
static inline bool rdmc_verbs_check_device(rdmc_wire *wire, const struct rdma_cm_id *id) {
    if (id->verbs == NULL || id->verbs->device->transport_type != IBV_TRANSPORT_IWARP) {
        return true;
    }
    wire->connection.unsupported = true;
    return rdmc_fail(&wire->fault,
                     "%s speaks iWARP, which is not supported. Put it in RoCE mode, or use "
                     "InfiniBand or shared memory.",
                     ibv_get_device_name(id->verbs->device));
}

/* rdma_cm takes the dialler's MTU unchecked, so the handshake would work and large writes fail. */
static inline bool rdmc_verbs_check_mtu(rdmc_wire *wire, const struct rdma_cm_id *id) {
    struct ibv_port_attr port;
    memset(&port, 0, sizeof port);
    if (id->route.num_paths == 0 || ibv_query_port(id->verbs, id->port_num, &port) != 0 ||
        id->route.path_rec->mtu <= port.active_mtu) {
        return true;
    }
    return rdmc_fail(&wire->fault,
                     "The dialler's path has an MTU of %d, and the listener's port only %d. Give "
                     "both interfaces the same MTU.",
                     128 << id->route.path_rec->mtu, 128 << port.active_mtu);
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
    if (rdmc_verbs_look_up(wire, address, AF_UNSPEC, &local) &&
        rdmc_verbs_open_channel(wire, &verbs->requests) &&
        rdma_create_id(verbs->requests, &verbs->listener, NULL, RDMA_PS_TCP) == 0 &&
        rdma_bind_addr(verbs->listener, (struct sockaddr *)&local) == 0 &&
        rdmc_verbs_check_device(wire, verbs->listener) && rdma_listen(verbs->listener, 4) == 0) {
        return true;
    }
    rdmc_verbs_fail(wire, "listen");
    rdmc_verbs_stop_listening(wire);
    return false;
}

/* Binds the id to source_address, if there is one, and gives that address's family. */
static inline bool rdmc_verbs_bind_source(rdmc_wire *wire, int *family) {
    rdmc_verbs *verbs = (rdmc_verbs *)wire;
    struct sockaddr_storage local;
    if (verbs->source_address[0] == '\0') {
        return true;
    }
    int error = rdmc_verbs_find_host(verbs->source_address, NULL, AF_UNSPEC, &local);
    if (error == 0 && rdma_bind_addr(verbs->queues.id, (struct sockaddr *)&local) == 0) {
        *family = local.ss_family;
        return true;
    }
    return rdmc_fail(&wire->fault,
                     "Cannot dial from %s: %s. Give source_address an address that `rdma-connect "
                     "doctor` lists, with no port or brackets.",
                     verbs->source_address, error != 0 ? gai_strerror(error) : strerror(errno));
}

/* Set before the route is resolved, an option goes into the request and so reaches the peer. */
static inline bool rdmc_verbs_set(rdmc_wire *wire, int option, const char *name, uint8_t value) {
    return value == 0 ||
           rdma_set_option(rdmc_queues_of(wire)->id, RDMA_OPTION_ID, option, &value, 1) == 0 ||
           rdmc_fail(&wire->fault, "Cannot set %s: %s. Leave it 0, or use a newer kernel.", name,
                     strerror(errno));
}

static inline bool rdmc_verbs_dial(rdmc_wire *wire, const char *address) {
    rdmc_verbs *verbs = (rdmc_verbs *)wire;
    rdmc_queues *queues = &verbs->queues;
    struct sockaddr_storage remote;
    int family = AF_UNSPEC;
    wire->connection.begun = queues->may_speak = true;
    return (rdmc_verbs_open_channel(wire, &queues->events) &&
            rdma_create_id(queues->events, &queues->id, NULL, RDMA_PS_TCP) == 0 &&
            rdmc_verbs_set(wire, RDMA_OPTION_ID_TOS, "tos", verbs->tos) &&
            rdmc_verbs_set(wire, RDMA_OPTION_ID_ACK_TIMEOUT, "ack_timeout", verbs->ack_timeout) &&
            rdmc_verbs_bind_source(wire, &family) &&
            rdmc_verbs_look_up(wire, address, family, &remote) &&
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
    terms.qp_num = rdmc_queues_of(wire)->pair->qp_num;
    bool sent = request == NULL
                    ? rdma_connect(id, &terms) == 0
                    : rdmc_verbs_make_ready(wire, &terms) && rdma_accept(id, &terms) == 0;
    return sent || rdmc_verbs_fail(wire, "greet the peer");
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
        rdmc_verbs_check_device(wire, queues->id) && rdmc_verbs_check_mtu(wire, queues->id) &&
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
        if (rdmc_verbs_check_device(wire, queues->id) &&
            rdma_resolve_route(queues->id, RDMC_VERBS_RESOLVE_MS) != 0) {
            rdmc_verbs_fail(wire, "resolve the route");
        }
        return false;
    case RDMA_CM_EVENT_ROUTE_RESOLVED:
        if (rdmc_verbs_create(wire)) {
            rdmc_verbs_greet(wire, NULL);
        }
        return false;
    case RDMA_CM_EVENT_CONNECT_RESPONSE:
        if (!rdmc_verbs_make_ready(wire, NULL) || rdma_establish(queues->id) != 0) {
            return rdmc_verbs_fail(wire, "complete the connection");
        }
        return rdmc_greeting_check(&wire->fault, wire->role, next.greeting, next.greeting_bytes);
    case RDMA_CM_EVENT_ESTABLISHED: /* Only a listener gets it. */
        return true;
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

static inline rdmc_wire *rdmc_verbs_init(rdmc_verbs *verbs, const rdmc_options *options) {
    static const rdmc_wire_calls calls = {
        rdmc_verbs_listen,     rdmc_verbs_dial,       rdmc_verbs_meet,
        rdmc_verbs_attach,     rdmc_verbs_hang_up,    rdmc_verbs_stop_listening,
        rdmc_verbs_receive,    rdmc_verbs_has_room,   rdmc_verbs_send,
        rdmc_verbs_announce,   rdmc_verbs_start_read, rdmc_verbs_read_result,
        rdmc_verbs_check_peer, rdmc_verbs_arm,        rdmc_verbs_descriptors,
        rdmc_verbs_disarm};
    verbs->wire.calls = &calls;
    snprintf(verbs->source_address, sizeof verbs->source_address, "%s", options->source_address);
    verbs->tos = (uint8_t)options->tos;
    verbs->ack_timeout = (uint8_t)options->ack_timeout;
    return &verbs->wire;
}

#endif
