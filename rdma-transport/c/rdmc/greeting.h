/*
 * The greeting: eight bytes in which each side states its version, protocol and role. A refusal has
 * protocol 0, and only a refusal has a reason.
 *
 *     0        4         5          6      7          8
 *     | "RDMC" | version | protocol | role | reserved | reason, up to 128 bytes |
 */
#ifndef RDMC_GREETING_H
#define RDMC_GREETING_H

#include "fault.h"

enum { RDMC_GREETING_BYTES = 8, RDMC_REFUSAL_BYTES = 136, RDMC_VERSION = 1 };
enum { RDMC_GREETING_VERSION = 4, RDMC_GREETING_PROTOCOL = 5, RDMC_GREETING_ROLE = 6 };
enum { RDMC_PROTOCOL_REFUSAL, RDMC_PROTOCOL_RING, RDMC_PROTOCOL_TABLE };
enum { RDMC_SENDS = 1, RDMC_RECEIVES = 2 };

static inline uint8_t rdmc_protocol_of(rdmc_role role) {
    return role == RDMC_TABLE_READER ? RDMC_PROTOCOL_TABLE : RDMC_PROTOCOL_RING;
}

static inline void rdmc_greeting_write(uint8_t *greeting, rdmc_role role) {
    memcpy(greeting, "RDMC\0\0\0", RDMC_GREETING_BYTES);
    greeting[RDMC_GREETING_VERSION] = RDMC_VERSION;
    greeting[RDMC_GREETING_PROTOCOL] = rdmc_protocol_of(role);
    greeting[RDMC_GREETING_ROLE] = role == RDMC_SENDER ? RDMC_SENDS : RDMC_RECEIVES;
}

/* Writes a refusal with as much of the reason as fits, and returns its length. */
static inline size_t rdmc_refusal_write(uint8_t *refusal, rdmc_role role, const char *reason) {
    size_t size = rdmc_min(strlen(reason), RDMC_REFUSAL_BYTES - RDMC_GREETING_BYTES);
    rdmc_greeting_write(refusal, role);
    refusal[RDMC_GREETING_PROTOCOL] = RDMC_PROTOCOL_REFUSAL;
    memcpy(refusal + RDMC_GREETING_BYTES, reason, size);
    return RDMC_GREETING_BYTES + size;
}

static inline bool rdmc_is_greeting(const uint8_t *bytes, size_t size) {
    return size >= RDMC_GREETING_BYTES && memcmp(bytes, "RDMC", 4) == 0;
}

/*
 * Checks the peer's greeting. Each error text makes sense at either end, since a listener also
 * sends it to the dialler as its refusal.
 */
static inline bool rdmc_greeting_check(rdmc_fault *fault, rdmc_role role, const uint8_t *theirs,
                                       size_t size) {
    if (!rdmc_is_greeting(theirs, size)) {
        return rdmc_fail(fault, "One side speaks no ring or table. Set its rdma.protocol.");
    }
    if (theirs[RDMC_GREETING_PROTOCOL] == RDMC_PROTOCOL_REFUSAL) {
        return rdmc_fail_quoting(fault, "The peer refuses", theirs + RDMC_GREETING_BYTES,
                                 size - RDMC_GREETING_BYTES);
    }
    if (theirs[RDMC_GREETING_VERSION] != RDMC_VERSION) {
        return rdmc_fail(fault, "The sides speak versions %d and %d. Upgrade the older one.",
                         RDMC_VERSION, theirs[RDMC_GREETING_VERSION]);
    }
    if (theirs[RDMC_GREETING_PROTOCOL] != rdmc_protocol_of(role)) {
        return rdmc_fail(fault, "Only one side speaks %s. Give both the same rdma.protocol.",
                         role == RDMC_TABLE_READER ? "table" : "ring");
    }
    if (theirs[RDMC_GREETING_ROLE] != (role == RDMC_SENDER ? RDMC_RECEIVES : RDMC_SENDS)) {
        return rdmc_fail(fault,
                         "Both sides want to %s. Pair a sender with a source, and a receiver with "
                         "a sink.",
                         role == RDMC_SENDER ? "send" : "receive");
    }
    return true;
}

#endif
