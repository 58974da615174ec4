/* What the examples share: a sample, the command line, and a way to stay connected. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include "../rdmc.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_SIGNALS = 64, REPORT_MS = 5000, PATIENCE_MS = 120000 };

/* On a little-endian host this is a frame of villas.infiniband, the connectors' default format. */
typedef struct {
    uint64_t sequence;
    int64_t seconds;
    int64_t nanoseconds;
    double values[MAX_SIGNALS]; /* Only the values in use are sent. */
} sample;

static inline size_t frame_bytes(size_t signals) {
    return offsetof(sample, values) + signals * sizeof(double);
}

/* A stand-in for a simulator's step: three signals, 100 microseconds apart. */
static inline rdmc_message simulate(int64_t step, sample *out) {
    out->sequence = (uint64_t)step;
    out->seconds = step / 10000;
    out->nanoseconds = step % 10000 * 100000;
    out->values[0] = (double)step / 4;
    out->values[1] = (double)(step % 200) - 100;
    out->values[2] = 50;
    return (rdmc_message){.value = {out, frame_bytes(3)}};
}

/* Prints a frame's values and a newline. */
static inline void print_values(rdmc_bytes frame) {
    sample in;
    if (frame.size < frame_bytes(0) || frame.size > sizeof in || frame.size % 8 != 0) {
        printf(frame.data == NULL ? " null\n" : " (no villas.infiniband frame)\n");
        return;
    }
    memcpy(&in, frame.data, frame.size);
    for (size_t i = 0; frame_bytes(i) < frame.size; i++) {
        printf(" %.17g", in.values[i]);
    }
    printf("\n");
}

static inline void quit(int status, const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(status);
}

static inline int64_t parse_count(const char *text) {
    char *end;
    int64_t count = strtoll(text, &end, 10);
    if (*end != '\0' || count < 1 || count > INT32_MAX) {
        quit(2, "A count or rate is a whole number from 1 to 2147483647.");
    }
    return count;
}

/* Opens a link from two words: --connect ADDRESSES, or --listen ADDRESS. */
static inline void open_link(rdmc_link *link, rdmc_role role, char **words, rdmc_options options) {
    options.connect = strcmp(words[0], "--connect") == 0 ? words[1] : NULL;
    options.listen = strcmp(words[0], "--listen") == 0 ? words[1] : NULL;
    if (rdmc_open(link, role, &options) != RDMC_OK) {
        quit(1, rdmc_error(link));
    }
}

/* Makes a step or, if the link is down, says why and waits for a peer. */
static inline void stay_connected(rdmc_link *link) {
    if (rdmc_step(link) == RDMC_OK) {
        return;
    }
    rdmc_result result;
    for (int waited_ms = 0; (result = rdmc_connect(link, waited_ms > 0 ? REPORT_MS : 0)) != RDMC_OK;
         waited_ms += REPORT_MS) {
        if (result == RDMC_REFUSED || waited_ms >= PATIENCE_MS) {
            quit(1, rdmc_error(link));
        }
        fprintf(stderr, "Waiting. %s\n", rdmc_error(link));
    }
    fprintf(stderr, "Connected.\n");
}

#endif
