/* Numbers and times the samples of a block. In numpy that would cost a third of a send. */
#ifndef STAMPS_H
#define STAMPS_H

#include "peer.h"

#include <math.h>

/* Python has checked that every time fits. */
typedef struct {
    const uint64_t *sequences; /* If NULL, they count up from `next_sequence`. */
    uint64_t next_sequence;
    const int64_t *origins_ns; /* If NULL, they follow from the sequence and the fields below. */
    uint64_t start_sequence;
    int64_t start_ns;
    double period_ns;
} peer_stamps;

static uint64_t sequence_at(const peer_stamps *stamps, size_t at) {
    return stamps->sequences != NULL ? stamps->sequences[at] : stamps->next_sequence + at;
}

/* Time follows the sequence, so a gap in that is a gap in time, and no error adds up. */
static int64_t origin_at(const peer_stamps *stamps, size_t at) {
    if (stamps->origins_ns != NULL) {
        return stamps->origins_ns[at];
    }
    int64_t steps = (int64_t)(sequence_at(stamps, at) - stamps->start_sequence);
    return stamps->start_ns + llrint((double)steps * stamps->period_ns);
}

#endif
