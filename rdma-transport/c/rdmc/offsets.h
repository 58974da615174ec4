/* Tracks a receiver's offset in each Kafka partition, so that a new sink task can resume there. */
#ifndef RDMC_OFFSETS_H
#define RDMC_OFFSETS_H

#include "fault.h"
#include "record.h"

/* As in a Kafka commit, each offset is that of the next record wanted. */
typedef struct {
    int32_t number;
    int64_t received;
    int64_t acknowledged;
    size_t topic_bytes;
    char topic[RDMC_MAX_NAME_BYTES + 1];
} rdmc_partition;

typedef struct {
    rdmc_partition *each;
    uint32_t count;
    uint32_t capacity;
} rdmc_offsets;

/* Finds a partition, or adds it at this offset. NULL if there is no room. */
static inline rdmc_partition *rdmc_offsets_find(rdmc_offsets *offsets, rdmc_bytes topic,
                                                int32_t number, int64_t offset, rdmc_fault *fault) {
    rdmc_partition *partition = offsets->each;
    for (; partition < offsets->each + offsets->count; partition++) {
        if (partition->number == number &&
            rdmc_bytes_equal(topic, rdmc_bytes_at(partition->topic, partition->topic_bytes))) {
            return partition;
        }
    }
    if (offsets->count == offsets->capacity) {
        rdmc_fail(fault, "Records come from more than %u partitions. Raise max_partitions.",
                  (unsigned)offsets->capacity);
        return NULL;
    }
    offsets->count++;
    partition->number = number;
    partition->received = partition->acknowledged = offset;
    partition->topic_bytes = topic.size;
    memcpy(partition->topic, topic.data, topic.size);
    return partition;
}

/*
 * Notes a record's offset. A Kafka record of several samples arrives as several ring records with
 * one offset, and all but the last have the header rdma.more. Only the last advances the offset.
 */
static inline bool rdmc_offsets_note(rdmc_offsets *offsets, const rdmc_record *record,
                                     rdmc_fault *fault) {
    rdmc_bytes more;
    if (record->topic.data == NULL) {
        return true;
    }
    rdmc_partition *partition =
        rdmc_offsets_find(offsets, record->topic, record->partition, record->offset, fault);
    if (partition != NULL) {
        partition->received = record->offset + !rdmc_find_header(record, "rdma.more", &more);
    }
    return partition != NULL;
}

static inline void rdmc_offsets_acknowledge(rdmc_offsets *offsets) {
    for (uint32_t i = 0; i < offsets->count; i++) {
        offsets->each[i].acknowledged = offsets->each[i].received;
    }
}

static inline void rdmc_offsets_rewind(rdmc_offsets *offsets) {
    for (uint32_t i = 0; i < offsets->count; i++) {
        offsets->each[i].received = offsets->each[i].acknowledged;
    }
}

#endif
