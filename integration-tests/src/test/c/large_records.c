/*
 * Sends records of these sizes to a source, then checks them as they come back from a sink.
 * Usage: large_records --connect SOURCE --connect SINK SIZE...
 */
#include "examples/example.h"

enum { MAX_BYTES = 8 << 20 };

static uint8_t value[MAX_BYTES];

static rdmc_bytes value_of(const char *size_text) {
    size_t size = strtoul(size_text, NULL, 10);
    for (size_t i = 0; i < size; i++) {
        value[i] = (uint8_t)((i + size) % 251);
    }
    return (rdmc_bytes){value, size};
}

int main(int argc, char **argv) {
    rdmc_link link;
    rdmc_options options = {.max_record_bytes = MAX_BYTES + 100, .backlog_bytes = 2 * MAX_BYTES};
    open_link(&link, RDMC_SENDER, argv + 1, options);
    for (int i = 5; i < argc; i++) {
        if (rdmc_send(&link, &(rdmc_message){.value = value_of(argv[i])}) != RDMC_OK) {
            quit(1, rdmc_error(&link));
        }
    }
    if (rdmc_drain(&link, PATIENCE_MS) != RDMC_OK) {
        quit(1, rdmc_error(&link));
    }
    rdmc_close(&link);

    open_link(&link, RDMC_RECEIVER, argv + 3, options);
    for (int i = 5; i < argc; i++) {
        rdmc_record record;
        while (rdmc_receive(&link, &record) != RDMC_OK) {
            stay_connected(&link);
            rdmc_wait(&link, 1000);
        }
        if (record.value.data == NULL || !rdmc_bytes_equal(record.value, value_of(argv[i]))) {
            quit(1, "A record came back changed or out of order.");
        }
        rdmc_acknowledge(&link);
    }
    rdmc_close(&link);
    return 0;
}
