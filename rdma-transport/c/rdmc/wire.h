/*
 * The interface between the protocol and a transport. Shared memory and verbs each implement it as
 * one rdmc_wire_calls.
 */
#ifndef RDMC_WIRE_H
#define RDMC_WIRE_H

#include <errno.h>
#include <poll.h>
#include <time.h>

#include "greeting.h"

enum {
    RDMC_CONTROL_BYTES = 512,
    RDMC_CONTROL_SLOTS = 8,
    RDMC_FRAGMENT_BYTES = 256 << 10,
    RDMC_READ_FRAGMENTS = 4,
    RDMC_MIN_RING_BYTES = 4096,
    RDMC_MAX_REGION_BYTES = 256 << 20,
    RDMC_WIRE_DESCRIPTORS = 2
};

/* A memory region, with the address and remote key by which the peer accesses it. */
typedef struct {
    uint8_t *bytes;
    uint64_t address;
    uint32_t key;
} rdmc_region;

/* The transport's state for one connection. It is zeroed before the next. */
typedef struct {
    rdmc_region region;      /* The ring or table. On verbs, a sender has a local staging copy. */
    rdmc_region read_region; /* The sender's buffers for the fragments of large records. */
    uint32_t write_slots;
    uint32_t writes_seen;
    uint64_t written; /* The ring bytes that the peer has announced. It is not yet checked. */
    uint64_t events;  /* Counts activity, so that a wait can tell that there was some. */
    bool begun;       /* A peer has been dialled or accepted. */
    bool gone;
    bool unsupported; /* This host's device can never make the connection. */
} rdmc_connection;

typedef struct rdmc_wire rdmc_wire;

/* Only hang_up may wait. Each call reports an error by raising the wire's fault. */
typedef struct {
    /*
     * Set-up calls. `listen` does nothing if the wire is already listening. `meet` advances the
     * connection and its exchange of greetings, and is called until it returns true. `attach` gives
     * a sender the region that WELCOME describes.
     */
    bool (*listen)(rdmc_wire *, const char *address);
    bool (*dial)(rdmc_wire *, const char *address);
    bool (*meet)(rdmc_wire *);
    bool (*attach)(rdmc_wire *, uint64_t address, uint32_t key, uint32_t bytes, bool needs_reads);
    void (*hang_up)(rdmc_wire *, int linger_ms);
    void (*stop_listening)(rdmc_wire *);

    /*
     * Step calls. `receive` returns the next control message. It also adds any ring writes that the
     * peer has announced to `connection.written`.
     */
    bool (*receive)(rdmc_wire *, uint8_t *message, size_t *size);
    bool (*has_room)(rdmc_wire *, bool for_control);
    void (*send)(rdmc_wire *, const uint8_t *message, size_t size, bool last);
    void (*announce)(rdmc_wire *, rdmc_ring ring, uint64_t at, uint32_t bytes);
    void (*start_read)(rdmc_wire *, uint64_t address, uint32_t key, uint32_t bytes);
    const uint8_t *(*read_result)(rdmc_wire *);
    void (*check_peer)(rdmc_wire *);

    /* To sleep: arm, check once more for work, poll the descriptors, then disarm. */
    void (*arm)(rdmc_wire *);
    void (*descriptors)(rdmc_wire *, int *descriptors);
    void (*disarm)(rdmc_wire *);
} rdmc_wire_calls;

struct rdmc_wire {
    const rdmc_wire_calls *calls;
    rdmc_role role;
    uint32_t region_bytes; /* The size of a receiver's ring or table. */
    uint32_t read_bytes;   /* The longest fragment that a receiver may have to fetch. */
    uint32_t socket_mode;
    rdmc_connection connection;
    rdmc_fault fault;
};

#define RDMC_MILLISECOND INT64_C(1000000)

static inline int64_t rdmc_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000 * RDMC_MILLISECOND + now.tv_nsec;
}

static inline int64_t rdmc_now(void) {
    return rdmc_clock(CLOCK_MONOTONIC);
}

static inline int64_t rdmc_deadline(int64_t timeout_ms) {
    return rdmc_now() + timeout_ms * RDMC_MILLISECOND;
}

/* Returns the milliseconds until the deadline, rounded up, or 0 once it has passed. */
static inline int rdmc_ms_until(int64_t deadline) {
    int64_t left = deadline - rdmc_now();
    return left <= 0 ? 0 : (int)((left + RDMC_MILLISECOND - 1) / RDMC_MILLISECOND);
}

#endif
