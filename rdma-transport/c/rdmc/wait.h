/* Sleeps on links' descriptors, but never past the time at which one of them has work to do. */
#ifndef RDMC_WAIT_H
#define RDMC_WAIT_H

#include "link.h"

enum { RDMC_MEETING_SLEEP_MS = 100 };

/* Arms the link's wire, and returns the milliseconds for which this link may sleep. */
static inline int rdmc_wait_prepare(rdmc_link *link) {
    rdmc_wire *wire = link->wire;
    if (!rdmc_link_is_talking(link)) {
        return link->phase == RDMC_LINK_MEETING ? RDMC_MEETING_SLEEP_MS
                                                : rdmc_ms_until(link->next_attempt);
    }
    /* Check once more: work that came before the wire was armed raises no wake-up. */
    uint64_t events = wire->connection.events;
    wire->calls->arm(wire);
    rdmc_link_talk(link);
    if (!rdmc_link_is_talking(link) || wire->connection.events != events ||
        rdmc_receiver_has_input(&link->receiver, wire)) {
        return 0;
    }
    return rdmc_receiver_owes_acknowledgement(&link->receiver)
               ? RDMC_ACKNOWLEDGE_EVERY_MS
               : (int)(link->control.heartbeat_interval / 2 / RDMC_MILLISECOND);
}

static inline void rdmc_wait_finish(rdmc_link *link) {
    if (rdmc_link_is_talking(link)) {
        link->wire->calls->disarm(link->wire);
        link->control.next_peer_check = 0; /* A disconnect may be what ended the sleep. */
        rdmc_link_talk(link);
    }
}

static inline rdmc_result rdmc_wait_any(rdmc_link *const *links, size_t count, int timeout_ms) {
    struct pollfd watched[RDMC_MAX_WAIT_LINKS * RDMC_WIRE_DESCRIPTORS];
    nfds_t watching = 0;
    if (count > RDMC_MAX_WAIT_LINKS) {
        rdmc_fail(rdmc_link_error(links[0]), "Wait for at most %d links.", RDMC_MAX_WAIT_LINKS);
        return RDMC_REFUSED;
    }
    for (size_t i = 0; i < count; i++) {
        int descriptors[RDMC_WIRE_DESCRIPTORS] = {-1, -1};
        if (links[i]->phase == RDMC_LINK_CLOSED) {
            continue;
        }
        int sleep_ms = rdmc_wait_prepare(links[i]);
        timeout_ms = sleep_ms < timeout_ms ? sleep_ms : timeout_ms;
        if (links[i]->phase != RDMC_LINK_IDLE) {
            links[i]->wire->calls->descriptors(links[i]->wire, descriptors);
        }
        for (size_t each = 0; each < RDMC_WIRE_DESCRIPTORS; each++) {
            struct pollfd readable = {descriptors[each], POLLIN, 0};
            watched[watching++] = readable;
        }
    }
    poll(watching > 0 ? watched : NULL, watching, timeout_ms > 0 ? timeout_ms : 0);
    for (size_t i = 0; i < count; i++) {
        rdmc_wait_finish(links[i]);
    }
    return RDMC_OK;
}

static inline void rdmc_wait(rdmc_link *link, int timeout_ms) {
    rdmc_wait_any(&link, 1, timeout_ms);
}

#endif
