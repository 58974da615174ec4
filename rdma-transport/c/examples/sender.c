/* Sends samples to a source connector at a steady rate, which an outage does not disturb. */
#include "example.h"

static void await_tick(struct timespec *tick, long period_ns) {
    tick->tv_nsec += period_ns;
    tick->tv_sec += tick->tv_nsec / 1000000000;
    tick->tv_nsec %= 1000000000;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, tick, NULL);
}

int main(int argc, char **argv) {
    if (argc != 6) {
        quit(2, "Usage: sender --connect|--listen ADDRESS STREAM COUNT RATE_HZ");
    }
    int64_t count = parse_count(argv[4]);
    long period_ns = (long)(1000000000 / parse_count(argv[5]));
    rdmc_link link;
    rdmc_options options = {.stream = argv[3],
                            .signals = "ramp:float:s,saw:float:V,frequency:float:Hz",
                            .run_name = getenv("RUN_NAME"),
                            .rate_hz = 10000};
    open_link(&link, RDMC_SENDER, argv + 1, options);
    stay_connected(&link);

    struct timespec tick;
    clock_gettime(CLOCK_MONOTONIC, &tick);
    for (int64_t step = 0; step < count; step++) {
        sample out;
        rdmc_message message = simulate(step, &out);
        rdmc_result result;
        /* A full backlog is backpressure. A simulator can wait, as here, or call rdmc_drop. */
        while ((result = rdmc_send(&link, &message)) == RDMC_AGAIN) {
            stay_connected(&link);
            rdmc_wait(&link, 100);
        }
        if (result != RDMC_OK) {
            quit(1, rdmc_error(&link));
        }
        /* Does nothing while the link is up. Otherwise it allocates, but it does not wait. */
        rdmc_connect(&link, 0);
        await_tick(&tick, period_ns);
    }

    rdmc_result drained = rdmc_finish(&link, PATIENCE_MS);
    fprintf(stderr, "Sent %" PRId64 " samples, %" PRId64 " of them unacknowledged. %s\n", count,
            rdmc_unacknowledged(&link),
            drained == RDMC_DOWN || drained == RDMC_REFUSED ? rdmc_error(&link) : "");
    rdmc_close(&link);
    return drained == RDMC_OK ? 0 : 1;
}
