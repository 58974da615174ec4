/* Prints a sink connector's records: partition, offset, key and values. */
#include "example.h"

int main(int argc, char **argv) {
    if (argc != 4) {
        quit(2, "Usage: receiver --connect|--listen ADDRESS COUNT");
    }
    int64_t count = parse_count(argv[3]);
    rdmc_link link;
    open_link(&link, RDMC_RECEIVER, argv + 1, (rdmc_options){0});

    for (int64_t received = 0; received < count;) {
        rdmc_record record;
        rdmc_result result = rdmc_receive(&link, &record);
        if (result == RDMC_OK) {
            printf("%" PRId32 " %" PRId64 " %.*s", record.partition, record.offset,
                   (int)record.key.size, record.key.data ? (const char *)record.key.data : "");
            print_values(record.value);
            if (fflush(stdout) != 0) {
                quit(1, "Cannot write to standard output.");
            }
            rdmc_acknowledge(&link); /* Only now may the sink commit its offset. */
            received++;
        } else if (result == RDMC_AGAIN) {
            rdmc_wait(&link, 1000);
        } else {
            stay_connected(&link);
        }
    }
    rdmc_close(&link);
    return 0;
}
