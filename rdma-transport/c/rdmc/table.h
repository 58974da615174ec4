/*
 * The reading end of a table. The writer fills a slot's two copies in turn, and an adapter may
 * place a write's bytes in any order. So a copy is first read into private memory, and accepted
 * only if its checksum matches there. Each copy is:
 *
 *     0          8         16          24           28             32
 *     | checksum | version | timestamp | key length | value length | value, key, padding |
 */
#ifndef RDMC_TABLE_H
#define RDMC_TABLE_H

#include "control.h"
#include "record.h"

enum { RDMC_COPY_CHECKSUM = 0, RDMC_COPY_VERSION = 8, RDMC_TABLE_COPIES = 2 };
enum { RDMC_TABLE_TRIES = 4 };

typedef struct {
    uint32_t slots;
    uint32_t copy_bytes;
    uint8_t *copy;
    uint64_t *versions; /* The newest version read from each slot, on this connection. */
    bool introduced;
    bool welcomed;
    bool ready;
} rdmc_table;

static inline void rdmc_table_on_message(rdmc_table *table, const rdmc_control *control) {
    table->introduced |= control->incoming[RDMC_CONTROL_TYPE] == RDMC_HELLO;
    table->ready |= control->incoming[RDMC_CONTROL_TYPE] == RDMC_READY;
}

/* Answers HELLO with WELCOME. Returns whether the handshake is over. */
static inline bool rdmc_table_work(rdmc_table *table, rdmc_control *control) {
    if (table->introduced && !table->welcomed && rdmc_control_can_send(control)) {
        memset(table->versions, 0, table->slots * sizeof *table->versions);
        rdmc_control_welcome(control, 0, table->copy_bytes - RDMC_RECORD_BYTES);
        table->welcomed = true;
    }
    return table->welcomed;
}

static inline uint64_t rdmc_table_checksum(const uint8_t *copy, size_t used) {
    const uint64_t multiplier = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t sum = multiplier;
    for (size_t at = RDMC_COPY_VERSION; at < used; at += 8) {
        sum = (sum ^ rdmc_get64(copy + at)) * multiplier;
        sum ^= sum >> 32;
    }
    return sum;
}

/* Reads as many bytes of a copy as its lengths claim, and returns whether its checksum matches. */
static inline bool rdmc_table_take(rdmc_table *table, const uint8_t *shared, rdmc_record *record) {
    uint8_t *copy = table->copy;
    rdmc_bytes rest = {copy + RDMC_RECORD_BYTES, table->copy_bytes - RDMC_RECORD_BYTES};
    memcpy(copy, shared, RDMC_RECORD_BYTES);
    __atomic_signal_fence(__ATOMIC_SEQ_CST); /* The compiler must not read `shared` again. */
    if (!rdmc_fields_parse(copy, &rest, record) || record->key.data == NULL) {
        return false;
    }
    size_t used = rdmc_padded(table->copy_bytes - rest.size);
    memcpy(copy + RDMC_RECORD_BYTES, shared + RDMC_RECORD_BYTES, used - RDMC_RECORD_BYTES);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return rdmc_get64(copy + RDMC_COPY_CHECKSUM) == rdmc_table_checksum(copy, used);
}

static inline rdmc_result rdmc_table_slot(rdmc_table *table, const uint8_t *region, uint32_t slot,
                                          rdmc_record *record) {
    if (slot >= table->slots) {
        return RDMC_ABSENT;
    }
    const uint8_t *first = region + (size_t)slot * RDMC_TABLE_COPIES * table->copy_bytes;
    const uint8_t *copies[RDMC_TABLE_COPIES] = {first, first + table->copy_bytes};
    uint64_t *seen = &table->versions[slot];
    for (int tries = 0; tries < RDMC_TABLE_TRIES; tries++) {
        /* Without the fence the compiler may read the table once and keep the result. */
        __atomic_thread_fence(__ATOMIC_ACQUIRE);
        uint64_t versions[RDMC_TABLE_COPIES] = {rdmc_get64(copies[0] + RDMC_COPY_VERSION),
                                                rdmc_get64(copies[1] + RDMC_COPY_VERSION)};
        int newer = versions[1] > versions[0];
        for (int i = 0; i < RDMC_TABLE_COPIES; i++) {
            if (rdmc_table_take(table, copies[newer ^ i], record) &&
                (uint64_t)record->position >= rdmc_max(*seen, 1)) {
                *seen = (uint64_t)record->position;
                return RDMC_OK;
            }
        }
        if (*seen == 0 && versions[!newer] == 0) {
            return RDMC_ABSENT; /* The slot is unused, or its first write is still under way. */
        }
    }
    return RDMC_AGAIN;
}

/*
 * Tries the remembered slot, then all slots in use. A cleared key's slot can be given to another
 * key, so the key is compared even in the remembered slot.
 */
static inline rdmc_result rdmc_table_search(rdmc_table *table, const uint8_t *region,
                                            rdmc_bytes key, uint32_t *slot, rdmc_record *record) {
    rdmc_result result = rdmc_table_slot(table, region, *slot, record);
    bool found = result == RDMC_OK && rdmc_bytes_equal(record->key, key);
    bool overtaken = false;
    for (uint32_t each = 0; !found; each++) {
        result = rdmc_table_slot(table, region, each, record);
        if (result == RDMC_ABSENT) {
            return overtaken ? RDMC_AGAIN : RDMC_ABSENT;
        }
        overtaken |= result == RDMC_AGAIN;
        found = result == RDMC_OK && rdmc_bytes_equal(record->key, key);
        *slot = found ? each : *slot;
    }
    return record->value.data != NULL ? RDMC_OK : RDMC_ABSENT;
}

#endif
