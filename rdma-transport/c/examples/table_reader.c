/* Follows one setpoint in a sink connector's table, and prints it whenever it changes. */
#include "example.h"

int main(int argc, char **argv) {
    if (argc != 4) {
        quit(2, "Usage: table_reader --connect|--listen ADDRESS KEY");
    }
    rdmc_bytes key = {argv[3], strlen(argv[3])};
    rdmc_link link;
    open_link(&link, RDMC_TABLE_READER, argv + 1, (rdmc_options){.table_slots = 256});

    uint32_t slot = 0;
    bool was_ready = false;
    for (int64_t shown = 0;; fflush(stdout)) {
        rdmc_record record;
        rdmc_result result = rdmc_table_find(&link, key, &slot, &record);
        if (result == RDMC_OK && record.position != shown) {
            shown = record.position;
            printf("%s", argv[3]);
            print_values(record.value);
        } else if (result == RDMC_ABSENT && shown != 0) {
            shown = 0;
            printf("%s cleared\n", argv[3]);
        } else if (result == RDMC_DOWN) {
            shown = 0; /* Versions start over with each connection. */
            stay_connected(&link);
        }
        if (rdmc_table_ready(&link) && !was_ready) {
            fprintf(stderr, "The table is ready.\n"); /* A rig would switch its amplifier on. */
        }
        was_ready = rdmc_table_ready(&link);
        rdmc_wait(&link, 10); /* A simulator would compute here, and call rdmc_step. */
    }
}
