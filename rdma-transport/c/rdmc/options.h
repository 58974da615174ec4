/* The defaults and limits of the options. */
#ifndef RDMC_OPTIONS_H
#define RDMC_OPTIONS_H

#include "addresses.h"
#include "description.h"
#include "table.h"

static inline uint32_t rdmc_or(uint32_t value, uint32_t fallback) {
    return value != 0 ? value : fallback;
}

static inline rdmc_options rdmc_options_complete(rdmc_options options) {
    options.stream = options.stream != NULL ? options.stream : "";
    options.source_address = options.source_address != NULL ? options.source_address : "";
    options.backlog_bytes = options.backlog_bytes != 0 ? options.backlog_bytes : 4 << 20;
    options.backlog_bytes -= options.backlog_bytes % 8;
    options.max_record_bytes = rdmc_or(options.max_record_bytes, 64 << 10);
    options.ring_bytes = rdmc_or(options.ring_bytes, 1 << 20);
    options.max_partitions = rdmc_or(options.max_partitions, 256);
    options.table_slots = rdmc_or(options.table_slots, 1024);
    options.table_slot_bytes = rdmc_or(options.table_slot_bytes, 1024);
    options.description_bytes = rdmc_or(options.description_bytes, 256 << 10);
    options.peer_timeout_ms = rdmc_or(options.peer_timeout_ms, 10000);
    options.socket_mode = rdmc_or(options.socket_mode, 0600);
    return options;
}

static inline uint64_t rdmc_options_table_bytes(const rdmc_options *options) {
    return (uint64_t)options->table_slots * options->table_slot_bytes * RDMC_TABLE_COPIES;
}

/* Returns what is wrong with the options, or NULL. The defaults must already be filled in. */
static inline const char *rdmc_options_fault(const rdmc_options *options, rdmc_role role) {
    uint32_t ring = options->ring_bytes, slot = options->table_slot_bytes;
    if ((options->connect == NULL) == (options->listen == NULL)) {
        return "Set either connect or listen.";
    }
    if (options->listen != NULL && strchr(options->listen, ',') != NULL) {
        return "Give listen one address. Only connect takes a list.";
    }
    if (strlen(options->stream) > RDMC_MAX_NAME_BYTES) {
        return "Give stream a name of at most 255 bytes.";
    }
    if (options->max_record_bytes > RDMC_MAX_RECORD_BYTES) {
        return "Set max_record_bytes to at most 1 GiB.";
    }
    if (role == RDMC_SENDER &&
        options->backlog_bytes < rdmc_padded(options->max_record_bytes + RDMC_RECORD_BYTES)) {
        return "The backlog cannot hold the largest record. Set backlog_bytes to at least "
               "max_record_bytes + 40.";
    }
    if (ring < RDMC_MIN_RING_BYTES || ring > RDMC_MAX_REGION_BYTES || (ring & (ring - 1)) != 0) {
        return "Set ring_bytes to a power of two from 4 KiB to 256 MiB.";
    }
    if (options->max_partitions > 65536) {
        return "Set max_partitions to at most 65536.";
    }
    if (slot % 64 != 0 || slot > 1 << 20) {
        return "Set table_slot_bytes to a multiple of 64, up to 1 MiB.";
    }
    if (rdmc_options_table_bytes(options) > RDMC_MAX_REGION_BYTES) {
        return "The table's two copies pass 256 MiB. Lower table_slots or table_slot_bytes.";
    }
    if (options->peer_timeout_ms < 200 || options->peer_timeout_ms > 3600000) {
        return "Set peer_timeout_ms to between 200 and 3600000.";
    }
    if (options->listen != NULL && options->source_address[0] != '\0') {
        return "source_address is for connect. Put a listener's address in listen.";
    }
    if (strlen(options->source_address) >= RDMC_ADDRESS_BYTES) {
        return "Give source_address one IP address of this host, with no port.";
    }
    if (options->tos > 255) {
        return "Set tos to at most 255. It is four times the DSCP.";
    }
    if (options->ack_timeout > 31) {
        return "Set ack_timeout to at most 31. It is an exponent: 14 is 67 ms.";
    }
    return rdmc_description_fault(options);
}

#endif
