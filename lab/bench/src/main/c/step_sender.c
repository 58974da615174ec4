/*
 * Sends one sample in each step of a real-time loop. It prints the median and the 99.9th percentile
 * of rdmc_send's time in microseconds, and the page faults of all steps.
 */
#include "examples/example.h"

#include <sys/resource.h>

enum { SIGNALS = 10 };

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static long page_faults(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt + usage.ru_majflt;
}

static int ascending(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

int main(int argc, char **argv) {
    if (argc != 4) {
        quit(2, "Usage: step_sender ADDRESS STEPS RATE");
    }
    int64_t steps = parse_count(argv[2]), period = 1000000000 / parse_count(argv[3]);
    int64_t *took = malloc((size_t)steps * sizeof *took);
    if (took == NULL) {
        quit(1, "Out of memory. Take fewer steps.");
    }
    memset(took, 1, (size_t)steps * sizeof *took);
    rdmc_link link;
    open_link(&link, RDMC_SENDER, (char *[]){"--connect", argv[1]},
              (rdmc_options){.stream = "bench"});
    stay_connected(&link);

    sample out = {0};
    rdmc_message message = {.value = {&out, frame_bytes(SIGNALS)}};
    long faults = page_faults();
    int64_t first = nanoseconds();
    for (int64_t step = 0; step < steps; step++) {
        out.sequence = (uint64_t)step;
        out.values[SIGNALS - 1] = (double)step;
        int64_t start;
        do {
            start = nanoseconds();
        } while (start < first + step * period);
        rdmc_result result = rdmc_send(&link, &message);
        took[step] = nanoseconds() - start;
        if (result != RDMC_OK) {
            quit(1, "The link did not take a sample. See the receiver's log.");
        }
    }
    faults = page_faults() - faults;

    if (rdmc_finish(&link, PATIENCE_MS) != RDMC_OK) {
        quit(1, "The receiver did not take every sample. See its log.");
    }
    rdmc_close(&link);
    qsort(took, (size_t)steps, sizeof *took, ascending);
    printf("%.3f\n%.3f\n%ld\n", (double)took[steps / 2] / 1e3,
           (double)took[steps - 1 - steps / 1000] / 1e3, faults);
    free(took);
    return 0;
}
