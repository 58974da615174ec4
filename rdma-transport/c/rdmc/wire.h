/* What the protocol needs of a transport. Shared memory and verbs each fill in one table. */
#ifndef RDMC_WIRE_H
#define RDMC_WIRE_H

#include <errno.h>
#include <poll.h>
#include <time.h>

#include "greeting.h"

enum {
    RDMC_CONTROL_BYTES = 512,
    RDMC_CONTROL_SLOTS = 8,
    RDMC_PIECE_BYTES = 256 << 10,
    RDMC_LOAN_PIECES = 4,
    RDMC_MIN_RING_BYTES = 4096,
    RDMC_MAX_WINDOW_BYTES = 256 << 20,
    RDMC_WIRE_DESCRIPTORS = 2
};

/* Memory that the peer reaches, and the names that it knows it by. */
typedef struct {
    uint8_t *bytes;
    uint64_t address;
    uint32_t key;
} rdmc_window;

/* What a wire knows of one connection. Zeroed for the next. */
typedef struct {
    rdmc_window window; /* The receiver's ring or table. A sender writes it, or an image of it. */
    rdmc_window loans;  /* Where a sender offers the pieces of large records. */
    uint32_t write_slots;
    uint32_t writes_seen;
    uint64_t written; /* The bytes announced so far, as the peer claims. */
    uint64_t events;  /* Rises whenever anything happens. */
    bool begun;       /* A peer has been dialled or accepted. */
    bool gone;
} rdmc_connection;

typedef struct rdmc_wire rdmc_wire;

/* None of these waits, but hang_up. Each reports trouble by raising the wire's fault. */
typedef struct {
    /* Set-up. `listen` does nothing while it already does. `meet` is called until it is true. */
    bool (*listen)(rdmc_wire *, const char *address);
    bool (*dial)(rdmc_wire *, const char *address);
    bool (*meet)(rdmc_wire *);
    bool (*attach)(rdmc_wire *, uint64_t address, uint32_t key, uint32_t bytes, bool lends);
    void (*hang_up)(rdmc_wire *, int linger_ms);
    void (*stop_listening)(rdmc_wire *);

    /* Steps. `receive` returns the next control message, and notes announced writes on its way. */
    bool (*receive)(rdmc_wire *, uint8_t *message, size_t *size);
    bool (*has_room)(rdmc_wire *, bool for_control);
    void (*send)(rdmc_wire *, const uint8_t *message, size_t size, bool last);
    void (*announce)(rdmc_wire *, rdmc_ring ring, uint64_t at, uint32_t bytes);
    void (*start_read)(rdmc_wire *, uint64_t address, uint32_t key, uint32_t bytes);
    const uint8_t *(*read_result)(rdmc_wire *);
    void (*check_peer)(rdmc_wire *);

    /* Sleep: arm, look once more, poll the descriptors, disarm. */
    void (*arm)(rdmc_wire *);
    void (*descriptors)(rdmc_wire *, int *descriptors);
    void (*disarm)(rdmc_wire *);
} rdmc_wire_calls;

struct rdmc_wire {
    const rdmc_wire_calls *calls;
    rdmc_role role;
    uint32_t window_bytes; /* Of a receiver. */
    uint32_t read_bytes;   /* The longest piece that a receiver may have to fetch. */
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

/* Rounded up, and 0 once the time has come. */
static inline int rdmc_ms_until(int64_t deadline) {
    int64_t left = deadline - rdmc_now();
    return left <= 0 ? 0 : (int)((left + RDMC_MILLISECOND - 1) / RDMC_MILLISECOND);
}

#endif
