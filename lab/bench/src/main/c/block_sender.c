/* Sends the benchmark's samples for some time, as fast as rdmc.h can, and prints how many. */
#include "examples/example.h"

enum { SIGNALS = 10, SAMPLES_A_STEP = 256 };

static int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        quit(2, "Usage: block_sender ADDRESS MILLISECONDS");
    }
    rdmc_link link;
    open_link(&link, RDMC_SENDER, (char *[]){"--connect", argv[1]},
              (rdmc_options){.stream = "bench"});
    stay_connected(&link);

    sample out = {0};
    rdmc_message message = {.value = {&out, frame_bytes(SIGNALS)}};
    int64_t sent = 0;
    for (int64_t end = milliseconds() + parse_count(argv[2]); milliseconds() < end;) {
        for (int64_t last = sent + SAMPLES_A_STEP; sent < last; sent++) {
            out.sequence = (uint64_t)sent;
            out.seconds = sent / 10000;
            out.nanoseconds = sent % 10000 * 100000;
            out.values[SIGNALS - 1] = (double)sent;
            if (rdmc_queue(&link, &message) != RDMC_OK) {
                break;
            }
        }
        stay_connected(&link);
    }
    if (rdmc_finish(&link, PATIENCE_MS) != RDMC_OK) {
        quit(1, "The receiver did not take every sample. See its log.");
    }
    rdmc_close(&link);
    printf("%" PRId64 "\n", sent);
    return 0;
}
