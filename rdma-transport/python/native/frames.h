/* Turns numpy's rows into frames of villas.infiniband, and back. */
#ifndef FRAMES_H
#define FRAMES_H

#include "peer.h"

#include <endian.h>

/* Each is followed by eight bytes for each value. */
typedef struct {
    uint64_t sequence;
    uint64_t seconds;
    uint64_t nanoseconds;
} frame_start;

typedef struct {
    uint64_t sequence;
    int64_t origin_ns;
} row_start;

static frame_start frame_start_of(uint64_t sequence, int64_t origin_ns) {
    int64_t seconds = origin_ns / NS_PER_SECOND, rest = origin_ns % NS_PER_SECOND;
    /* Before 1970 the seconds round down, since the nanoseconds are never negative. */
    return (frame_start){htole64(sequence), htole64((uint64_t)(seconds - (rest < 0))),
                         htole64((uint64_t)(rest < 0 ? rest + NS_PER_SECOND : rest))};
}

static size_t row_bytes(size_t frame_bytes) {
    return frame_bytes - sizeof(frame_start) + sizeof(row_start);
}

/* Returns false if the frame's time is none that a row can hold. */
static bool frame_to_row(rdmc_bytes frame, uint8_t *row) {
    frame_start in;
    memcpy(&in, frame.data, sizeof in);
    /* The sum may wrap. It is right if it splits into the same parts again. */
    row_start out = {le64toh(in.sequence),
                     (int64_t)(le64toh(in.seconds) * NS_PER_SECOND + le64toh(in.nanoseconds))};
    frame_start again = frame_start_of(out.sequence, out.origin_ns);
    memcpy(row, &out, sizeof out);
    memcpy(row + sizeof out, (const uint8_t *)frame.data + sizeof in, frame.size - sizeof in);
    return again.seconds == in.seconds && again.nanoseconds == in.nanoseconds;
}

#endif
