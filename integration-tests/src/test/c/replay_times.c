/* Prints each record's time of arrival and its own, both in nanoseconds, and its key. */
#include "examples/example.h"

int main(int argc, char **argv) {
    if (argc != 4) {
        quit(2, "Usage: replay_times --listen ADDRESS COUNT");
    }
    rdmc_link link;
    open_link(&link, RDMC_RECEIVER, argv + 1, (rdmc_options){0});
    for (int64_t left = parse_count(argv[3]); left > 0;) {
        rdmc_record record;
        rdmc_result result = rdmc_receive(&link, &record);
        if (result == RDMC_OK) {
            struct timespec now;
            clock_gettime(CLOCK_MONOTONIC, &now);
            printf("%" PRId64 " %" PRId64 " %.*s\n", (int64_t)now.tv_sec * 1000000000 + now.tv_nsec,
                   record.timestamp_ns, (int)record.key.size, (const char *)record.key.data);
            rdmc_acknowledge(&link);
            left--;
        } else if (result == RDMC_AGAIN) {
            rdmc_wait(&link, 1000);
        } else {
            stay_connected(&link);
        }
    }
    rdmc_close(&link);
    return 0;
}
