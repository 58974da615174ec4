/* Sends samples into Kafka, gets each back through a sink on the same topic, and checks it. */
#include "example.h"

enum { MAX_IN_FLIGHT = 1000 };

/* One thread serves both links, so each connects without waiting, to keep the other going. */
static void connect_briefly(rdmc_link *link, bool complain) {
    if (rdmc_connect(link, 0) != RDMC_OK && complain) {
        fprintf(stderr, "Waiting. %s\n", rdmc_error(link));
    }
}

/* Returns whether this is the next sample expected. After a restart, an earlier one may repeat. */
static bool is_due(rdmc_bytes frame, int64_t due) {
    sample in = {0}, expected;
    if (frame.size == frame_bytes(3)) {
        memcpy(&in, frame.data, frame.size);
    }
    if (frame.size != frame_bytes(3) || in.sequence > (uint64_t)due ||
        memcmp(simulate((int64_t)in.sequence, &expected).value.data, &in, frame.size) != 0) {
        fprintf(stderr, "Sample %" PRId64 " is missing or changed. Use an empty topic.\n", due);
        exit(1);
    }
    return in.sequence == (uint64_t)due;
}

int main(int argc, char **argv) {
    if (argc != 6) {
        quit(2, "Usage: closed_loop --connect|--listen SOURCE --connect|--listen SINK COUNT");
    }
    int64_t count = parse_count(argv[5]), sent = 0, returned = 0, repeats = 0;
    rdmc_link out, in;
    rdmc_link *both[] = {&out, &in};
    open_link(&out, RDMC_SENDER, argv + 1, (rdmc_options){.stream = "closed-loop"});
    open_link(&in, RDMC_RECEIVER, argv + 3, (rdmc_options){0});

    for (time_t last_complaint = time(NULL); returned < count;) {
        bool complain = time(NULL) - last_complaint >= 5;
        last_complaint = complain ? time(NULL) : last_complaint;
        connect_briefly(&out, complain);
        connect_briefly(&in, complain);

        for (; sent < count && sent - returned < MAX_IN_FLIGHT; sent++) {
            sample next;
            rdmc_message message = simulate(sent, &next);
            if (rdmc_queue(&out, &message) != RDMC_OK) {
                break;
            }
        }
        rdmc_wait_any(both, 2, 100); /* This also sends the queued samples, in one write. */

        rdmc_record record;
        while (returned < count && rdmc_receive(&in, &record) == RDMC_OK) {
            bool due = is_due(record.value, returned);
            returned += due;
            repeats += !due;
        }
        rdmc_acknowledge(&in);
    }
    printf("%" PRId64 " samples came back intact, with %" PRId64 " repeats.\n", returned, repeats);
    rdmc_close(&in);
    rdmc_close(&out);
    return 0;
}
