/*
 * Reads a table as fast as it can while a sink writes it, until each key has its last value.
 * Update n goes to key "k" + n % KEYS, and is the 64-bit number n, 1 + n % 13 times over.
 * Usage: table_race --listen ADDRESS KEYS UPDATES
 */
#include "examples/example.h"

enum { MAX_KEYS = 64 };

static int64_t whole_update(rdmc_bytes value) {
    const int64_t *words = value.data;
    bool whole = value.size >= 8 && value.size == 8 * (1 + (size_t)words[0] % 13);
    for (size_t i = 1; whole && i < value.size / 8; i++) {
        whole = words[i] == words[0];
    }
    if (!whole) {
        quit(1, "A value is torn.");
    }
    return words[0];
}

int main(int argc, char **argv) {
    if (argc != 5 || parse_count(argv[3]) > MAX_KEYS) {
        quit(2, "Usage: table_race --listen ADDRESS KEYS UPDATES");
    }
    int keys = (int)parse_count(argv[3]), finished = 0;
    int64_t updates = parse_count(argv[4]), changes = 0, latest[MAX_KEYS];
    uint32_t slots[MAX_KEYS] = {0};
    char names[MAX_KEYS][16];
    for (int key = 0; key < keys; key++) {
        snprintf(names[key], sizeof names[key], "k%d", key);
        latest[key] = -1;
    }
    rdmc_link link;
    open_link(&link, RDMC_TABLE_READER, argv + 1, (rdmc_options){.table_slots = (uint32_t)keys});
    stay_connected(&link);

    for (int key = 0; finished < keys; key = (key + 1) % keys) {
        rdmc_record record;
        rdmc_bytes name = {names[key], strlen(names[key])};
        if (key == 0 && rdmc_step(&link) != RDMC_OK) {
            quit(1, rdmc_error(&link));
        }
        rdmc_result result = rdmc_table_find(&link, name, &slots[key], &record);
        int64_t update = result == RDMC_OK ? whole_update(record.value) : -1;
        if (result == RDMC_AGAIN || update == latest[key]) {
            continue;
        }
        if (update < latest[key] || update % keys != key) {
            quit(1, "A value went back, vanished, or is another key's.");
        }
        latest[key] = update;
        changes++;
        finished += update >= updates - keys;
    }
    printf("%" PRId64 "\n", changes);
    rdmc_close(&link);
    return 0;
}
