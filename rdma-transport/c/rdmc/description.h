/*
 * Writes a sender's description, and keeps those that a receiver is sent. A description is fields
 * back to back, and travels in as many DESCRIPTION messages as it takes:
 *
 *     0      1        5
 *     | kind | length | text, or for the rate a 64-bit float |
 */
#ifndef RDMC_DESCRIPTION_H
#define RDMC_DESCRIPTION_H

#include "control.h"
#include "record.h"

enum { RDMC_FIELD_FORMAT = 1, RDMC_FIELD_SIGNALS = 3, RDMC_FIELD_RATE = 5, RDMC_FIELD_RUN_NAME = 6,
       RDMC_FIELD_TAG = 7, RDMC_FIELD_KEY = 8, RDMC_FIELD_HEADER_BYTES = 5 };
enum { RDMC_MAX_SIGNALS_BYTES = 8 << 20, RDMC_MAX_TAGS = 64, RDMC_MAX_TAG_VALUE_BYTES = 1024 };

/*
 * A sender has one description here. A receiver has all of its connection's, each after its id and
 * its length in four bytes.
 */
typedef struct {
    uint8_t *bytes;
    size_t capacity;
    size_t size;   /* Of those that are whole. */
    size_t filled; /* Of the one that is being sent or received. */
} rdmc_descriptions;

enum { RDMC_KEPT_ID = 0, RDMC_KEPT_LENGTH = 4, RDMC_KEPT_FIELDS = 8 };

/* Appends a field that is not empty. With no memory yet, it only measures. */
static inline void rdmc_field_put(rdmc_descriptions *own, uint8_t kind, const void *value,
                                  size_t size) {
    if (size > 0 && own->bytes != NULL) {
        own->bytes[own->size] = kind;
        rdmc_put32(own->bytes + own->size + 1, (uint32_t)size);
        memcpy(own->bytes + own->size + RDMC_FIELD_HEADER_BYTES, value, size);
    }
    own->size += size > 0 ? RDMC_FIELD_HEADER_BYTES + size : 0;
}

static inline size_t rdmc_text_length(const char *text) {
    return text == NULL ? 0 : strlen(text);
}

static inline void rdmc_description_write(rdmc_descriptions *own, const rdmc_options *options) {
    uint8_t rate[8];
    uint64_t bits;
    memcpy(&bits, &options->rate_hz, sizeof bits);
    rdmc_put64(rate, bits);
    own->size = 0;
    rdmc_field_put(own, RDMC_FIELD_FORMAT, options->format, rdmc_text_length(options->format));
    rdmc_field_put(own, RDMC_FIELD_SIGNALS, options->signals, rdmc_text_length(options->signals));
    rdmc_field_put(own, RDMC_FIELD_RATE, rate, options->rate_hz > 0 ? sizeof rate : 0);
    rdmc_field_put(own, RDMC_FIELD_RUN_NAME, options->run_name,
                   rdmc_text_length(options->run_name));
    for (const char *tag = options->tags; tag != NULL && *tag != '\0'; tag += *tag == ',') {
        size_t size = strcspn(tag, ",");
        rdmc_field_put(own, RDMC_FIELD_TAG, tag, size);
        tag += size;
    }
}

/* Returns what is wrong with the options that describe a sender, or NULL. */
static inline const char *rdmc_description_fault(const rdmc_options *options) {
    int tags = 0;
    for (const char *tag = options->tags; tag != NULL && *tag != '\0'; tag += *tag == ',') {
        size_t size = strcspn(tag, ","), name = strcspn(tag, ",=");
        if (++tags > RDMC_MAX_TAGS || name == 0 || name == size || name > RDMC_MAX_NAME_BYTES ||
            size - name - 1 > RDMC_MAX_TAG_VALUE_BYTES) {
            return "Write tags as KEY=VALUE,KEY=VALUE: at most 64, with keys of 255 bytes and "
                   "values of 1024.";
        }
        tag += size;
    }
    if (rdmc_text_length(options->run_name) > RDMC_MAX_NAME_BYTES ||
        rdmc_text_length(options->format) > RDMC_MAX_NAME_BYTES ||
        rdmc_text_length(options->signals) > RDMC_MAX_SIGNALS_BYTES) {
        return "Give run_name and format at most 255 bytes, and signals at most 8 MiB.";
    }
    return options->rate_hz >= 0 && options->rate_hz <= 1e12
               ? NULL
               : "Set rate_hz to the samples a second, or leave it 0.";
}

/* Sends as much of the sender's description as the credit allows. Returns whether all is sent. */
static inline bool rdmc_description_send(rdmc_descriptions *own, rdmc_control *control) {
    while (own->filled < own->size && rdmc_control_can_send(control)) {
        size_t part = rdmc_min(own->size - own->filled, RDMC_CONTROL_BYTES - RDMC_DESCRIPTION_PART);
        uint8_t *message = rdmc_control_begin(control, RDMC_DESCRIPTION);
        rdmc_put32(message + RDMC_DESCRIPTION_LENGTH, (uint32_t)own->size);
        rdmc_put32(message + RDMC_DESCRIPTION_OFFSET, (uint32_t)own->filled);
        memcpy(message + RDMC_DESCRIPTION_PART, own->bytes + own->filled, part);
        rdmc_control_send_after(control, RDMC_DESCRIPTION_PART + part, "");
        own->filled += part;
    }
    return own->filled == own->size;
}

/* Takes a DESCRIPTION message. A description that there is no room for is passed over. */
static inline void rdmc_description_take(rdmc_descriptions *kept, rdmc_control *control) {
    const uint8_t *message = control->incoming;
    uint64_t whole = rdmc_get32(message + RDMC_DESCRIPTION_LENGTH);
    uint64_t offset = rdmc_get32(message + RDMC_DESCRIPTION_OFFSET);
    size_t part = control->incoming_bytes - RDMC_DESCRIPTION_PART;
    if (offset != kept->filled || offset + part > whole) {
        rdmc_violation(&control->wire->fault, "a DESCRIPTION out of turn");
        return;
    }
    bool fits = kept->size + RDMC_KEPT_FIELDS + whole <= kept->capacity;
    uint8_t *start = kept->bytes + kept->size;
    if (fits) {
        memcpy(start + RDMC_KEPT_FIELDS + offset, message + RDMC_DESCRIPTION_PART, part);
    }
    kept->filled = offset + part == whole ? 0 : offset + part;
    if (fits && kept->filled == 0) {
        rdmc_put32(start + RDMC_KEPT_ID, rdmc_get32(message + RDMC_DESCRIPTION_ID));
        rdmc_put32(start + RDMC_KEPT_LENGTH, (uint32_t)whole);
        kept->size += RDMC_KEPT_FIELDS + whole;
    }
}

/* Reads the fields that it knows, as far as they are whole, and returns the described key. */
static inline rdmc_bytes rdmc_description_parse(rdmc_bytes fields, rdmc_description *description) {
    rdmc_bytes header, value, key = {NULL, 0};
    memset(description, 0, sizeof *description);
    while (rdmc_cut(&fields, RDMC_FIELD_HEADER_BYTES, &header) &&
           rdmc_cut(&fields, rdmc_get32((const uint8_t *)header.data + 1), &value)) {
        uint8_t kind = *(const uint8_t *)header.data;
        description->format = kind == RDMC_FIELD_FORMAT ? value : description->format;
        description->signals = kind == RDMC_FIELD_SIGNALS ? value : description->signals;
        description->run_name = kind == RDMC_FIELD_RUN_NAME ? value : description->run_name;
        key = kind == RDMC_FIELD_KEY ? value : key;
        if (kind == RDMC_FIELD_RATE && value.size == sizeof description->rate_hz) {
            uint64_t bits = rdmc_get64((const uint8_t *)value.data);
            memcpy(&description->rate_hz, &bits, sizeof bits);
        }
    }
    return key;
}

/* Finds the description that a record names, or else the one for its key, or else the first. */
static inline bool rdmc_description_find(const rdmc_descriptions *kept, const rdmc_record *record,
                                         rdmc_description *description) {
    uint32_t wanted = record == NULL ? 0 : record->description_id;
    bool found = false;
    for (size_t at = 0; at < kept->size;) {
        const uint8_t *start = kept->bytes + at;
        rdmc_bytes fields = {start + RDMC_KEPT_FIELDS, rdmc_get32(start + RDMC_KEPT_LENGTH)};
        rdmc_description each;
        rdmc_bytes key = rdmc_description_parse(fields, &each);
        bool by_key = record != NULL && wanted == 0 && key.size > 0 &&
                      rdmc_bytes_equal(key, record->key);
        if (by_key || (!found && rdmc_get32(start + RDMC_KEPT_ID) == wanted)) {
            *description = each;
            found = true;
        }
        at += RDMC_KEPT_FIELDS + fields.size;
    }
    return found;
}

#endif
