/*
 * A C99 peer for kafka-connect-rdma: it sends to a ring, receives from one, or reads a table.
 * The manual is docs/c-peer.md, and the bytes are in docs/ring-protocol.md.
 *
 * Include this header before any system header, or compile with -D_GNU_SOURCE. Link with
 * -lrdmacm -libverbs, or define RDMC_NO_VERBS for shared memory alone, which needs no library.
 *
 * SET-UP calls may allocate, and wait up to their timeout. STEP calls never do either, so a
 * real-time loop may make them. There is no thread: a link lives only while it is called, and one
 * thread at a time may call it. Only the names in this file are public.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef RDMC_H
#define RDMC_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef F_ADD_SEALS
#error "Include rdmc.h before any system header, or compile with -D_GNU_SOURCE."
#endif

typedef enum {
    RDMC_OK,
    RDMC_AGAIN,  /* Not now: no record waits, the backlog is full, or a read was overtaken. */
    RDMC_ABSENT, /* The table has no such entry. */
    RDMC_DOWN,   /* There is no peer. rdmc_error says why, and rdmc_connect finds one. */
    RDMC_REFUSED /* The call cannot succeed as it was made. rdmc_error says why. */
} rdmc_result;

typedef enum { RDMC_SENDER, RDMC_RECEIVER, RDMC_TABLE_READER } rdmc_role;

/* Zero it, then set `connect` or `listen`. A field that is left zero takes its default. */
typedef struct {
    /* An address is host:port or [IPv6]:port for verbs, or a path with a slash for shm. */
    const char *connect;       /* Addresses to dial in turn, with commas between them. */
    const char *listen;        /* The address at which to wait for one peer at a time. */
    const char *stream;        /* Sender: the stream's name. The source picks one by default. */
    size_t backlog_bytes;      /* Sender: room for unacknowledged records. 4 MiB. */
    uint32_t max_record_bytes; /* Ring: key, value and headers together. 64 KiB. */
    uint32_t ring_bytes;       /* Receiver: a power of two from 4 KiB to 256 MiB. 1 MiB. */
    uint32_t max_partitions;   /* Receiver: how many it can remember offsets for. 256. */
    uint32_t table_slots;      /* Table reader: how many keys it has room for. 1024. */
    uint32_t table_slot_bytes; /* Table reader: 32 + key + value, a multiple of 64. 1024. */
    uint32_t peer_timeout_ms;  /* How long a peer may be silent. 10 s. */
    uint32_t socket_mode;      /* The permissions of the socket that `listen` makes. 0600. */
} rdmc_options;

/* Kafka's null has no `data`. It is not the same as empty. */
typedef struct {
    const void *data;
    size_t size;
} rdmc_bytes;

typedef struct {
    const char *name;
    rdmc_bytes value;
} rdmc_header;

/* What a sender sends. Zero it, then set what you have. */
typedef struct {
    rdmc_bytes value;
    rdmc_bytes key;
    int64_t timestamp_ns; /* Since the epoch, or 0 for none. */
    const rdmc_header *headers;
    size_t header_count;
} rdmc_message;

#define RDMC_NO_TIMESTAMP INT64_MIN

/* What a receiver or table reader gets. Its bytes hold until the link's next read or close. */
typedef struct {
    rdmc_bytes value; /* Aligned to 8 bytes. */
    rdmc_bytes key;
    int64_t timestamp_ns;
    int64_t position; /* In the sender's run. In a table, the value's version. */
    rdmc_bytes topic; /* Null if it did not come from Kafka. The next two are then 0. */
    int32_t partition;
    int64_t offset;
    rdmc_bytes headers; /* As they are on the wire: see rdmc_find_header. */
} rdmc_record;

/* Declare one, and do not move or copy it while it is open. */
typedef struct rdmc_link rdmc_link;

/* ---- Set-up calls ---- */

/* Checks the options, allocates, and binds `listen`. If it fails, there is nothing to close. */
static inline rdmc_result rdmc_open(rdmc_link *link, rdmc_role role, const rdmc_options *options);

/*
 * Dials or accepts until the link is up (RDMC_OK) or the time has passed (RDMC_DOWN). The next
 * call goes on from there, so a loop can connect bit by bit with a timeout of 0.
 */
static inline rdmc_result rdmc_connect(rdmc_link *link, int timeout_ms);

/* Sleeps until there may be something to do. Nothing announces a change to a table. */
static inline void rdmc_wait(rdmc_link *link, int timeout_ms);

/* The same for several links. */
#define RDMC_MAX_WAIT_LINKS 16
static inline rdmc_result rdmc_wait_any(rdmc_link *const *links, size_t count, int timeout_ms);

/* Sender: waits, and reconnects, until all is acknowledged. Else RDMC_AGAIN or RDMC_DOWN. */
static inline rdmc_result rdmc_drain(rdmc_link *link, int timeout_ms);

/* Receiver, before it connects: where a sink with sink.resume=peer is to go on in a partition. */
static inline rdmc_result rdmc_resume_from(rdmc_link *link, const char *topic, int32_t partition,
                                           int64_t next_offset);

/* Says goodbye and frees all. A sender's unacknowledged records are given up: drain it first. */
static inline void rdmc_close(rdmc_link *link);

/* ---- Step calls ---- */

/* One bounded round of work: RDMC_OK or RDMC_DOWN. Make it several times a peer timeout. */
static inline rdmc_result rdmc_step(rdmc_link *link);

/* Copies a message into the backlog, even while the link is down. RDMC_AGAIN if that is full. */
static inline rdmc_result rdmc_queue(rdmc_link *link, const rdmc_message *message);

/* rdmc_queue and then a step, so that the message leaves at once. The result is the queue's. */
static inline rdmc_result rdmc_send(rdmc_link *link, const rdmc_message *message);

/* Sender: how many of its messages are not yet safe. */
static inline int64_t rdmc_unacknowledged(const rdmc_link *link);

/* Makes a step, and takes the next record. RDMC_AGAIN if none is there. */
static inline rdmc_result rdmc_receive(rdmc_link *link, rdmc_record *record);

/* Says that all records received so far are dealt with. Others come again after a reconnect. */
static inline void rdmc_acknowledge(rdmc_link *link);

/* Finds a record's last header of this name. */
static inline bool rdmc_find_header(const rdmc_record *record, const char *name, rdmc_bytes *value);

/*
 * Reads a key's newest whole value. It tries `*slot` first, and leaves the key's slot there: start
 * it at 0 and keep it, and a read takes constant time. It makes no step.
 */
static inline rdmc_result rdmc_table_find(rdmc_link *link, rdmc_bytes key, uint32_t *slot,
                                          rdmc_record *record);

/* Reads a slot. They fill from 0 up to the first RDMC_ABSENT. A cleared key's value is null. */
static inline rdmc_result rdmc_table_read(rdmc_link *link, uint32_t slot, rdmc_record *record);

/* The cause of the last RDMC_DOWN or RDMC_REFUSED, and its remedy. */
static inline const char *rdmc_error(const rdmc_link *link);

#include "rdmc/calls.h"

#endif
