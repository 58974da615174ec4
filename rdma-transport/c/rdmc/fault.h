/* Holds the error text that says why a connection ended or never began. */
#ifndef RDMC_FAULT_H
#define RDMC_FAULT_H

#include <stdarg.h>
#include <stdio.h>

#include "bytes.h"

typedef struct {
    bool raised;
    char text[640];
} rdmc_fault;

/*
 * Keeps only the first fault, since later ones follow from it. It always returns false, so that a
 * caller can write `return rdmc_fail(...)`.
 */
__attribute__((format(printf, 2, 3)))
static inline bool rdmc_fail(rdmc_fault *fault, const char *format, ...) {
    if (!fault->raised) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(fault->text, sizeof fault->text, format, arguments);
        va_end(arguments);
        fault->raised = true;
    }
    return false;
}

static inline bool rdmc_violation(rdmc_fault *fault, const char *what) {
    return rdmc_fail(fault,
                     "The peer broke the protocol: it sent %s. Check its program against "
                     "docs/ring-protocol.md.",
                     what);
}

enum { RDMC_PEER_TEXT_BYTES = 512 };

/* Copies the peer's own text, replacing control characters that a terminal would obey. */
static inline void rdmc_peer_text(char text[RDMC_PEER_TEXT_BYTES], const uint8_t *words,
                                  size_t size) {
    size_t i = 0;
    for (; i < rdmc_min(size, RDMC_PEER_TEXT_BYTES - 1) && words[i] != 0; i++) {
        text[i] = words[i] < ' ' || words[i] == 0x7f ? '?' : (char)words[i];
    }
    text[i] = '\0';
}

static inline bool rdmc_fail_quoting(rdmc_fault *fault, const char *lead, const uint8_t *words,
                                     size_t size) {
    char text[RDMC_PEER_TEXT_BYTES];
    rdmc_peer_text(text, words, size);
    return rdmc_fail(fault, "%s: %s", lead, text);
}

#endif
