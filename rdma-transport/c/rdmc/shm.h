/*
 * A connection in shared memory. A write copies the bytes and then stores a counter. The socket
 * only wakes a peer that sleeps, and shows when the peer has died. The shared file holds:
 *
 *      offset  sender writes              offset  receiver writes
 *           0  ring bytes announced
 *         128  control messages sent         256  control messages sent
 *         384  its sleep flag                512  its sleep flag
 *        4096  its mailbox, 8 x 512         8192  its mailbox, 8 x 512
 *       12288  fragment buffers, 1 MiB
 *     1060864  the ring or table
 */
#ifndef RDMC_SHM_H
#define RDMC_SHM_H

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "wire.h"

enum {
    RDMC_SHM_WRITTEN = 0,
    RDMC_SHM_READ_REGION = 12288,
    RDMC_SHM_REGION = RDMC_SHM_READ_REGION + RDMC_READ_FRAGMENTS * RDMC_FRAGMENT_BYTES
};

/* The file offsets of one side's message counter, sleep flag and mailbox. */
typedef struct {
    size_t messages;
    size_t asleep;
    size_t mailbox;
} rdmc_shm_side;

typedef struct {
    rdmc_wire wire; /* It comes first, so that a pointer to it can be cast to an rdmc_shm. */
    int listener;
    struct sockaddr_un path;
    struct stat socket_file;
    int socket;
    uint8_t *file;
    size_t file_bytes;
    rdmc_shm_side ours;
    rdmc_shm_side theirs;
    uint64_t messages_sent;
    uint64_t messages_taken;
    uint64_t taken_at_check; /* messages_taken, when the socket was last due to be read. */
    const uint8_t *fragment;
} rdmc_shm;

static inline uint64_t *rdmc_shm_counter(rdmc_shm *shm, size_t offset) {
    return (uint64_t *)(void *)(shm->file + offset);
}

static inline uint64_t rdmc_shm_load(rdmc_shm *shm, size_t offset) {
    return le64toh(__atomic_load_n(rdmc_shm_counter(shm, offset), __ATOMIC_SEQ_CST));
}

static inline void rdmc_shm_store(rdmc_shm *shm, size_t offset, uint64_t value) {
    __atomic_store_n(rdmc_shm_counter(shm, offset), htole64(value), __ATOMIC_SEQ_CST);
}

/*
 * Stores a counter, and wakes the peer if it sleeps. The store and the load are sequentially
 * consistent, so either the peer sees the new value or this side sees the peer's sleep flag.
 */
static inline void rdmc_shm_publish(rdmc_shm *shm, size_t counter, uint64_t value) {
    rdmc_shm_store(shm, counter, value);
    if (rdmc_shm_load(shm, shm->theirs.asleep) != 0 &&
        __atomic_exchange_n(rdmc_shm_counter(shm, shm->theirs.asleep), 0, __ATOMIC_SEQ_CST) != 0) {
        /*
         * A failure is harmless: either the socket is full of earlier wake-ups, or the peer has
         * gone and check_peer will notice.
         */
        (void)send(shm->socket, "!", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
    }
}

static inline uint8_t *rdmc_shm_slot(rdmc_shm *shm, rdmc_shm_side side, uint64_t message) {
    return shm->file + side.mailbox + message % RDMC_CONTROL_SLOTS * RDMC_CONTROL_BYTES;
}

static inline bool rdmc_shm_receive(rdmc_wire *wire, uint8_t *message, size_t *size) {
    rdmc_shm *shm = (rdmc_shm *)wire;
    uint64_t waiting = rdmc_shm_load(shm, shm->theirs.messages) - shm->messages_taken;
    /* Count again, so that no record is seen before a description that was sent before it. */
    for (int turn = 0; wire->role == RDMC_RECEIVER && turn < 2; turn++) {
        uint64_t written = rdmc_shm_load(shm, RDMC_SHM_WRITTEN);
        wire->connection.events += written != wire->connection.written;
        wire->connection.written = written;
        if (waiting > 0 ||
            (waiting = rdmc_shm_load(shm, shm->theirs.messages) - shm->messages_taken) == 0) {
            break;
        }
    }
    if (waiting == 0) {
        return false;
    }
    if (waiting > RDMC_CONTROL_SLOTS) {
        return rdmc_violation(&wire->fault, "more messages than its mailbox holds");
    }
    memcpy(message, rdmc_shm_slot(shm, shm->theirs, shm->messages_taken++), RDMC_CONTROL_BYTES);
    *size = RDMC_CONTROL_BYTES;
    wire->connection.events++;
    return true;
}

static inline bool rdmc_shm_has_room(rdmc_wire *wire, bool for_control) {
    (void)wire, (void)for_control;
    return true;
}

static inline void rdmc_shm_send(rdmc_wire *wire, const uint8_t *message, size_t size, bool last) {
    rdmc_shm *shm = (rdmc_shm *)wire;
    (void)last;
    memcpy(rdmc_shm_slot(shm, shm->ours, shm->messages_sent++), message, size);
    rdmc_shm_publish(shm, shm->ours.messages, shm->messages_sent);
}

/* The ring is shared, so the bytes are already in place and only the counter has to move. */
static inline void rdmc_shm_announce(rdmc_wire *wire, rdmc_ring ring, uint64_t at, uint32_t bytes) {
    (void)ring;
    rdmc_shm_publish((rdmc_shm *)wire, RDMC_SHM_WRITTEN, at + bytes);
}

static inline void rdmc_shm_start_read(rdmc_wire *wire, uint64_t address, uint32_t key,
                                       uint32_t bytes) {
    rdmc_shm *shm = (rdmc_shm *)wire;
    bool inside = address >= RDMC_SHM_READ_REGION && address <= RDMC_SHM_REGION - bytes;
    (void)key;
    shm->fragment = inside ? shm->file + address : NULL;
    if (!inside) {
        rdmc_violation(&wire->fault, "a fragment outside the read region");
    }
}

static inline const uint8_t *rdmc_shm_read_result(rdmc_wire *wire) {
    return ((rdmc_shm *)wire)->fragment;
}

static inline void rdmc_shm_check_peer(rdmc_wire *wire) {
    rdmc_shm *shm = (rdmc_shm *)wire;
    char doorbell;
    /* A peer that speaks is alive, and a system call takes many times as long as a step. */
    if (shm->taken_at_check != shm->messages_taken) {
        shm->taken_at_check = shm->messages_taken;
        return;
    }
    ssize_t got = recv(shm->socket, &doorbell, 1, MSG_DONTWAIT);
    wire->connection.gone |= got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR);
}

static inline void rdmc_shm_arm(rdmc_wire *wire) {
    rdmc_shm *shm = (rdmc_shm *)wire;
    rdmc_shm_store(shm, shm->ours.asleep, 1);
}

static inline void rdmc_shm_descriptors(rdmc_wire *wire, int *descriptors) {
    rdmc_shm *shm = (rdmc_shm *)wire;
    descriptors[0] = shm->socket >= 0 ? shm->socket : shm->listener;
    descriptors[1] = -1;
}

static inline void rdmc_shm_disarm(rdmc_wire *wire) {
    rdmc_shm *shm = (rdmc_shm *)wire;
    rdmc_shm_store(shm, shm->ours.asleep, 0);
    shm->taken_at_check = shm->messages_taken; /* The socket may be what ended the sleep. */
}

#endif
