/* Reads and writes little-endian numbers and circular buffers. */
#ifndef RDMC_BYTES_H
#define RDMC_BYTES_H

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static inline uint16_t rdmc_get16(const uint8_t *at) {
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return le16toh(value);
}

static inline uint32_t rdmc_get32(const uint8_t *at) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return le32toh(value);
}

static inline uint64_t rdmc_get64(const uint8_t *at) {
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return le64toh(value);
}

static inline void rdmc_put16(uint8_t *at, uint16_t value) {
    value = htole16(value);
    memcpy(at, &value, sizeof value);
}

static inline void rdmc_put32(uint8_t *at, uint32_t value) {
    value = htole32(value);
    memcpy(at, &value, sizeof value);
}

static inline void rdmc_put64(uint8_t *at, uint64_t value) {
    value = htole64(value);
    memcpy(at, &value, sizeof value);
}

static inline uint64_t rdmc_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t rdmc_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t rdmc_padded(uint64_t bytes) {
    return (bytes + 7) & ~(uint64_t)7;
}

static inline rdmc_bytes rdmc_bytes_at(const void *data, size_t size) {
    rdmc_bytes bytes = {data, size};
    return bytes;
}

static inline bool rdmc_bytes_equal(rdmc_bytes a, rdmc_bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/*
 * Allocates page-aligned memory and zeroes it, which touches each page so that no step takes a page
 * fault. Release it with free.
 */
static inline uint8_t *rdmc_allocate(size_t bytes) {
    void *memory;
    return posix_memalign(&memory, 4096, bytes) == 0 ? (uint8_t *)memset(memory, 0, bytes) : NULL;
}

/*
 * The same in whole pages, for memory that is registered. With RDMAV_FORK_SAFE a child process
 * lacks every registered page, so no other allocation may share one.
 */
static inline uint8_t *rdmc_allocate_pages(size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), whole = (bytes + page - 1) / page * page;
    void *memory;
    return posix_memalign(&memory, page, whole) == 0 ? (uint8_t *)memset(memory, 0, whole) : NULL;
}

/* A circular buffer. Offsets into it only grow, and offset n is stored at n mod size. */
typedef struct {
    uint8_t *bytes;
    size_t size;
} rdmc_ring;

/* Copies bytes in at offset `at`, and returns the offset after them. */
static inline uint64_t rdmc_ring_put(rdmc_ring ring, uint64_t at, const void *from, size_t size) {
    if (size > 0) {
        size_t first = rdmc_min(size, ring.size - at % ring.size);
        memcpy(ring.bytes + at % ring.size, from, first);
        memcpy(ring.bytes, (const uint8_t *)from + first, size - first);
    }
    return at + size;
}

static inline void rdmc_ring_get(rdmc_ring ring, uint64_t at, uint8_t *to, size_t size) {
    size_t first = rdmc_min(size, ring.size - at % ring.size);
    memcpy(to, ring.bytes + at % ring.size, first);
    memcpy(to + first, ring.bytes, size - first);
}

static inline void rdmc_ring_copy(rdmc_ring to, uint64_t to_at, rdmc_ring from, uint64_t from_at,
                                  size_t size) {
    size_t first = rdmc_min(size, to.size - to_at % to.size);
    rdmc_ring_get(from, from_at, to.bytes + to_at % to.size, first);
    rdmc_ring_get(from, from_at + first, to.bytes, size - first);
}

#endif
