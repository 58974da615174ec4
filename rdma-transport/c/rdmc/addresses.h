/* A list of addresses, to be tried in turn. */
#ifndef RDMC_ADDRESSES_H
#define RDMC_ADDRESSES_H

#include "fault.h"

enum { RDMC_MAX_ADDRESSES = 16, RDMC_ADDRESS_BYTES = 256, RDMC_MAX_PATH_BYTES = 107 };

typedef struct {
    char each[RDMC_MAX_ADDRESSES][RDMC_ADDRESS_BYTES];
    size_t count;
    size_t current;
} rdmc_addresses;

static inline bool rdmc_address_is_path(const char *address) {
    return strchr(address, '/') != NULL;
}

/* Copies out the host and returns the port, or NULL if this is not host:port or [host]:port. */
static inline const char *rdmc_address_split(const char *address, char *host) {
    const char *colon = strrchr(address, ':');
    if (colon == NULL || colon == address) {
        return NULL;
    }
    size_t brackets = address[0] == '[' && colon[-1] == ']';
    size_t size = (size_t)(colon - address) - 2 * brackets;
    memcpy(host, address + brackets, size);
    host[size] = '\0';
    char *end;
    long port = strtol(colon + 1, &end, 10);
    bool valid = *end == '\0' && port >= 1 && port <= 65535 && (brackets || !strchr(host, ':'));
    return valid ? colon + 1 : NULL;
}

static inline bool rdmc_address_check(const char *address, rdmc_fault *fault) {
    char host[RDMC_ADDRESS_BYTES];
    if (rdmc_address_is_path(address)) {
        return strlen(address) <= RDMC_MAX_PATH_BYTES ||
               rdmc_fail(fault, "A socket's path has at most %d bytes. Shorten '%s'.",
                         RDMC_MAX_PATH_BYTES, address);
    }
    return rdmc_address_split(address, host) != NULL ||
           rdmc_fail(fault, "'%s' is no address. Give host:port, [IPv6]:port, or a path with a /.",
                     address);
}

static inline bool rdmc_addresses_parse(rdmc_addresses *list, const char *text, rdmc_fault *fault) {
    do {
        text += strspn(text, " ");
        size_t size = strcspn(text, ",");
        if (list->count == RDMC_MAX_ADDRESSES || size >= RDMC_ADDRESS_BYTES) {
            return rdmc_fail(fault, "Give at most %d addresses, each shorter than %d bytes.",
                             RDMC_MAX_ADDRESSES, RDMC_ADDRESS_BYTES);
        }
        char *address = (char *)memcpy(list->each[list->count++], text, size);
        address[size] = '\0';
        if (!rdmc_address_check(address, fault)) {
            return false;
        }
        if (rdmc_address_is_path(address) != rdmc_address_is_path(list->each[0])) {
            return rdmc_fail(fault, "The addresses mix paths and hosts. Give one kind.");
        }
        text += size;
    } while (*text++ == ',');
    return true;
}

#endif
