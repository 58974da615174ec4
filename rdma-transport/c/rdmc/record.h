/*
 * Writes and parses a ring's entries. "The ring" in docs/ring-protocol.md has the full diagrams.
 *
 * A record starts with 32 fixed bytes:
 *
 *     0        4        5              6              8
 *     | length | kind 1 | topic length | header count | position |
 *     16          24           28
 *     | timestamp | key length | value length |
 *
 * If it has a topic, 16 bytes with its Kafka offset and partition follow. Then come the value, the
 * key, the topic and the headers. Each header is:
 *
 *     0             2              6
 *     | name length | value length | name, then value |
 *
 * An offer tells the receiver where to read one fragment of a large record:
 *
 *     0        4        5          8          16
 *     | length | kind 2 | reserved | position | record length |
 *     20                24                28           32
 *     | fragment offset | fragment length | remote key | address |
 */
#ifndef RDMC_RECORD_H
#define RDMC_RECORD_H

#include "bytes.h"

enum { RDMC_KIND_RECORD = 1, RDMC_KIND_FRAGMENT = 2 };
enum { RDMC_ENTRY_LENGTH = 0, RDMC_ENTRY_KIND = 4, RDMC_ENTRY_POSITION = 8 };
enum { RDMC_RECORD_TOPIC_LENGTH = 5, RDMC_RECORD_HEADER_COUNT = 6, RDMC_RECORD_TIMESTAMP = 16,
       RDMC_RECORD_KEY_LENGTH = 24, RDMC_RECORD_VALUE_LENGTH = 28, RDMC_RECORD_BYTES = 32,
       RDMC_RECORD_OFFSET = 32, RDMC_RECORD_PARTITION = 40, RDMC_RECORD_DESCRIPTION = 44,
       RDMC_ORIGIN_BYTES = 16 };
enum { RDMC_HEADER_NAME_LENGTH = 0, RDMC_HEADER_VALUE_LENGTH = 2, RDMC_HEADER_BYTES = 6 };
enum { RDMC_OFFER_RECORD_BYTES = 16, RDMC_OFFER_OFFSET = 20, RDMC_OFFER_FRAGMENT_BYTES = 24,
       RDMC_OFFER_KEY = 28, RDMC_OFFER_ADDRESS = 32, RDMC_OFFER_BYTES = 40 };

#define RDMC_MAX_NAME_BYTES 255u
#define RDMC_MAX_RECORD_BYTES (1u << 30)
#define RDMC_RECORD_OVERHEAD (RDMC_MAX_NAME_BYTES + RDMC_RECORD_BYTES + RDMC_ORIGIN_BYTES)
#define RDMC_NULL_LENGTH UINT32_MAX

static inline uint32_t rdmc_length_of(rdmc_bytes bytes) {
    return bytes.data == NULL ? RDMC_NULL_LENGTH : (uint32_t)bytes.size;
}

/* Adds a field's size to `total`. Returns false if it is too large, or has a size but no data. */
static inline bool rdmc_field_measure(rdmc_bytes field, uint64_t *total) {
    *total += field.size;
    return field.size <= (field.data == NULL ? 0 : RDMC_MAX_RECORD_BYTES);
}

/* Sets `total` to the size of key, value and headers together. Returns false if one is invalid. */
static inline bool rdmc_message_measure(const rdmc_message *message, uint64_t *total) {
    *total = 0;
    bool valid = rdmc_field_measure(message->key, total) &&
                 rdmc_field_measure(message->value, total) && message->header_count <= UINT16_MAX;
    for (size_t i = 0; valid && i < message->header_count; i++) {
        const rdmc_header *header = &message->headers[i];
        valid = header->name != NULL && strlen(header->name) <= UINT16_MAX &&
                rdmc_field_measure(header->value, total);
        *total += valid ? RDMC_HEADER_BYTES + strlen(header->name) : 0;
    }
    return valid;
}

/* Writes a record at offset `at`, and returns the offset after it and its padding. */
static inline uint64_t rdmc_record_write(rdmc_ring ring, uint64_t at, const rdmc_message *message,
                                         uint32_t length, int64_t position) {
    static const uint8_t padding[8] = {0};
    uint8_t start[RDMC_RECORD_BYTES] = {0};
    int64_t timestamp = message->timestamp_ns != 0 ? message->timestamp_ns : RDMC_NO_TIMESTAMP;
    rdmc_put32(start + RDMC_ENTRY_LENGTH, length);
    start[RDMC_ENTRY_KIND] = RDMC_KIND_RECORD;
    rdmc_put16(start + RDMC_RECORD_HEADER_COUNT, (uint16_t)message->header_count);
    rdmc_put64(start + RDMC_ENTRY_POSITION, (uint64_t)position);
    rdmc_put64(start + RDMC_RECORD_TIMESTAMP, (uint64_t)timestamp);
    rdmc_put32(start + RDMC_RECORD_KEY_LENGTH, rdmc_length_of(message->key));
    rdmc_put32(start + RDMC_RECORD_VALUE_LENGTH, rdmc_length_of(message->value));
    at = rdmc_ring_put(ring, at, start, sizeof start);
    at = rdmc_ring_put(ring, at, message->value.data, message->value.size);
    at = rdmc_ring_put(ring, at, message->key.data, message->key.size);
    for (size_t i = 0; i < message->header_count; i++) {
        const rdmc_header *header = &message->headers[i];
        uint8_t lengths[RDMC_HEADER_BYTES];
        rdmc_put16(lengths + RDMC_HEADER_NAME_LENGTH, (uint16_t)strlen(header->name));
        rdmc_put32(lengths + RDMC_HEADER_VALUE_LENGTH, rdmc_length_of(header->value));
        at = rdmc_ring_put(ring, at, lengths, sizeof lengths);
        at = rdmc_ring_put(ring, at, header->name, strlen(header->name));
        at = rdmc_ring_put(ring, at, header->value.data, header->value.size);
    }
    return rdmc_ring_put(ring, at, padding, rdmc_padded(length) - length);
}

/*
 * Takes a field from the front of `rest`, or returns false if `rest` is too short. Every field of
 * variable length is parsed here, so this is their one bounds check.
 */
static inline bool rdmc_cut(rdmc_bytes *rest, uint32_t length, rdmc_bytes *field) {
    if (length == RDMC_NULL_LENGTH) {
        *field = rdmc_bytes_at(NULL, 0);
        return true;
    }
    if (length > rest->size) {
        return false;
    }
    *field = rdmc_bytes_at(rest->data, length);
    *rest = rdmc_bytes_at((const uint8_t *)rest->data + length, rest->size - length);
    return true;
}

static inline bool rdmc_cut_header(rdmc_bytes *rest, rdmc_bytes *name, rdmc_bytes *value) {
    const uint8_t *start = (const uint8_t *)rest->data;
    rdmc_bytes lengths;
    return rdmc_cut(rest, RDMC_HEADER_BYTES, &lengths) &&
           rdmc_cut(rest, rdmc_get16(start + RDMC_HEADER_NAME_LENGTH), name) &&
           rdmc_cut(rest, rdmc_get32(start + RDMC_HEADER_VALUE_LENGTH), value);
}

/*
 * Parses the fields that a ring record and a table slot's copy share: the fixed ones from `start`,
 * then the value and the key from `rest`.
 */
static inline bool rdmc_fields_parse(const uint8_t *start, rdmc_bytes *rest, rdmc_record *record) {
    memset(record, 0, sizeof *record);
    record->position = (int64_t)rdmc_get64(start + RDMC_ENTRY_POSITION);
    record->timestamp_ns = (int64_t)rdmc_get64(start + RDMC_RECORD_TIMESTAMP);
    return rdmc_cut(rest, rdmc_get32(start + RDMC_RECORD_VALUE_LENGTH), &record->value) &&
           rdmc_cut(rest, rdmc_get32(start + RDMC_RECORD_KEY_LENGTH), &record->key);
}

/*
 * Parses a record, and returns false unless its fields fill `length` exactly. The caller has
 * checked that `length` is at least RDMC_RECORD_BYTES.
 */
static inline bool rdmc_record_parse(const uint8_t *bytes, uint32_t length, rdmc_record *record) {
    rdmc_bytes rest = rdmc_bytes_at(bytes + RDMC_RECORD_BYTES, length - RDMC_RECORD_BYTES);
    rdmc_bytes origin, name, value;
    uint8_t topic_length = bytes[RDMC_RECORD_TOPIC_LENGTH];
    if (rdmc_get32(bytes + RDMC_ENTRY_LENGTH) != length ||
        bytes[RDMC_ENTRY_KIND] != RDMC_KIND_RECORD ||
        (topic_length > 0 && !rdmc_cut(&rest, RDMC_ORIGIN_BYTES, &origin)) ||
        !rdmc_fields_parse(bytes, &rest, record) ||
        (topic_length > 0 && !rdmc_cut(&rest, topic_length, &record->topic))) {
        return false;
    }
    if (topic_length > 0) {
        record->offset = (int64_t)rdmc_get64(bytes + RDMC_RECORD_OFFSET);
        record->partition = (int32_t)rdmc_get32(bytes + RDMC_RECORD_PARTITION);
        record->description_id = rdmc_get32(bytes + RDMC_RECORD_DESCRIPTION);
    }
    record->headers = rest;
    for (unsigned left = rdmc_get16(bytes + RDMC_RECORD_HEADER_COUNT); left > 0; left--) {
        if (!rdmc_cut_header(&rest, &name, &value)) {
            return false;
        }
    }
    return rest.size == 0 && record->partition >= 0 && record->offset >= 0 &&
           record->offset < INT64_MAX;
}

static inline bool rdmc_find_header(const rdmc_record *record, const char *name,
                                    rdmc_bytes *value) {
    rdmc_bytes rest = record->headers, each_name, each_value;
    bool found = false;
    while (rdmc_cut_header(&rest, &each_name, &each_value)) {
        if (rdmc_bytes_equal(each_name, rdmc_bytes_at(name, strlen(name)))) {
            *value = each_value;
            found = true;
        }
    }
    return found;
}

#endif
