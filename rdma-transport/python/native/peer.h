/*
 * A link of rdmc.h with a thread that keeps it alive. The header works only during calls, and a
 * Python model may compute for minutes, even without letting go of the GIL.
 *
 * Python owns a peer's memory, and every call checks `open` under the lock. So a call that comes
 * after a close, from whichever thread, is refused and touches nothing that was freed.
 */
#ifndef PEER_H
#define PEER_H

#include "rdmc.h"

#include <pthread.h>
#include <signal.h>

/* A tick must be shorter than the shortest time between heartbeats, which is 25 ms. */
enum { TICK_NS = 10000000, NS_PER_SECOND = 1000000000, TEXT_BYTES = 640 };

/* The results beyond rdmc_result. */
enum { PEER_NEW_SHAPE = RDMC_REFUSED + 1, PEER_CLOSED };

/* What the samples of one block have in common. The texts are copies, which the peer owns. */
typedef struct {
    uint64_t serial; /* Rises with each change. */
    size_t value_bytes;
    rdmc_bytes key;
    rdmc_bytes format;
    rdmc_bytes signals;
} peer_shape;

/* Python reads this in place. Only its own calls write it, never the keeper. */
typedef struct {
    int64_t queued;
    int64_t unacknowledged;
    int64_t rejected;
    int64_t tombstones;
    int64_t skips;
    peer_shape shape;
    char error[TEXT_BYTES];
} peer_report;

typedef struct {
    peer_report report;
    pthread_mutex_t lock;
    pthread_cond_t closing;
    pthread_t keeper;
    bool open;
    char refusal[TEXT_BYTES]; /* Empty unless the source has refused since the link was last up. */
    rdmc_record record;
    bool holds_record; /* `record` was received, but is in no block yet. */
    bool owes_acknowledgement;
    bool shape_is_known; /* `description_id` and the report's shape are of this connection. */
    uint32_t description_id;
    rdmc_link link;
} peer;

static int peer_fail(peer *self, int result, const char *text) {
    snprintf(self->report.error, TEXT_BYTES, "%s", text);
    return result;
}

/* Passes on a result of the header, with its text, which the keeper may soon overwrite. */
static int peer_explain(peer *self, rdmc_result result) {
    if (result == RDMC_DOWN && self->refusal[0] != '\0') {
        return peer_fail(self, RDMC_REFUSED, self->refusal);
    }
    bool failed = result == RDMC_DOWN || result == RDMC_REFUSED;
    return failed ? peer_fail(self, (int)result, rdmc_error(&self->link)) : (int)result;
}

/* Makes a step or, if the link is down, tries for this long to connect. */
static rdmc_result peer_tend(peer *self, int wait_ms) {
    rdmc_result result = rdmc_step(&self->link);
    if (result != RDMC_OK) {
        /* A held record is unacknowledged, so the next connection brings it again. */
        self->owes_acknowledgement = self->holds_record = self->shape_is_known = false;
        result = rdmc_connect(&self->link, wait_ms);
    }
    if (result == RDMC_REFUSED) {
        snprintf(self->refusal, TEXT_BYTES, "%s", rdmc_error(&self->link));
    } else if (result == RDMC_OK) {
        self->refusal[0] = '\0';
    }
    return result;
}

static void *peer_keep(void *argument) {
    peer *self = argument;
    pthread_mutex_lock(&self->lock);
    while (self->open) {
        if (self->owes_acknowledgement) {
            /* To reconnect before the acknowledgement would bring the last block again. */
            rdmc_step(&self->link);
        } else {
            peer_tend(self, 0);
        }
        struct timespec due;
        clock_gettime(CLOCK_MONOTONIC, &due);
        due.tv_sec += (due.tv_nsec + TICK_NS) / NS_PER_SECOND;
        due.tv_nsec = (due.tv_nsec + TICK_NS) % NS_PER_SECOND;
        pthread_cond_timedwait(&self->closing, &self->lock, &due);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

/* The keeper blocks every signal, so that Ctrl-C reaches a thread that Python knows. */
static bool peer_start_keeper(peer *self) {
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&self->closing, &monotonic);
    pthread_condattr_destroy(&monotonic);

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&self->keeper, NULL, peer_keep, self) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

/* Takes the lock, unless the peer is closed. */
static bool peer_enter(peer *self) {
    pthread_mutex_lock(&self->lock);
    if (self->open) {
        return true;
    }
    pthread_mutex_unlock(&self->lock);
    return false;
}

static int peer_leave(peer *self, int result) {
    self->report.unacknowledged = rdmc_unacknowledged(&self->link);
    self->report.rejected = rdmc_rejected(&self->link);
    pthread_mutex_unlock(&self->lock);
    return result;
}

#endif
