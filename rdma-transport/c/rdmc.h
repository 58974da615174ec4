/*
 * A C99 peer for kafka-connect-rdma: it sends to a ring, receives from one, or reads a table. The
 * manual is docs/c-peer.md, and the byte layouts are in docs/ring-protocol.md.
 *
 * Include this header before any system header, or compile with -D_GNU_SOURCE. Link with -lrdmacm
 * -libverbs, or define RDMC_NO_VERBS for shared memory alone, which needs no library.
 *
 * SET-UP calls may allocate, and wait up to their timeout. STEP calls never do either, so a
 * real-time loop may make them. There is no background thread: a link sends, receives and keeps its
 * connection alive only during your calls, and only one thread at a time may make them. Only the
 * names in this file are public.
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
    RDMC_AGAIN,  /* Try later: no record yet, a full backlog, or a torn table read. */
    RDMC_ABSENT, /* The table has no such entry. */
    RDMC_DOWN,   /* There is no peer. rdmc_error says why, and rdmc_connect finds one. */
    RDMC_REFUSED /* The call cannot succeed as it was made. rdmc_error says why. */
} rdmc_result;

typedef enum { RDMC_SENDER, RDMC_RECEIVER, RDMC_TABLE_READER } rdmc_role;

/*
 * Zero the struct, then set `connect` or `listen`. A field that is left zero takes its default,
 * which ends its comment.
 */
typedef struct {
    /* An address is host:port or [IPv6]:port for verbs, or a path with a slash for shm. */
    const char *connect;       /* Addresses to dial in turn, with commas between them. */
    const char *listen;        /* The address at which to wait for one peer at a time. */
    const char *stream;        /* Sender: the stream's name. The source picks one by default. */
    size_t backlog_bytes;      /* Sender: room for unacknowledged records. 4 MiB. */
    uint32_t max_record_bytes; /* Ring: key, value and headers together. 64 KiB. */
    uint32_t ring_bytes;       /* Receiver: a power of two from 4 KiB to 256 MiB. 1 MiB. */
    uint32_t max_partitions;   /* Receiver: Kafka partitions whose offsets it tracks. 256. */
    uint32_t table_slots;      /* Table reader: how many keys it has room for. 1024. */
    uint32_t table_slot_bytes; /* Table reader: 32 + key + value, a multiple of 64. 1024. */
    uint32_t peer_timeout_ms;  /* How long a peer may be silent. 10 s. */
    uint32_t socket_mode;      /* The permissions of the socket that `listen` makes. 0600. */

    /* A sender's description of itself. With these, a source needs no list of signals. */
    const char *signals;  /* Such as "u:float:V,closed:boolean", or "3f1b". */
    const char *format;   /* The format of its messages. The source's own by default. */
    const char *run_name; /* Runs of several streams with one name are one experiment. */
    const char *tags;     /* Such as "bay=4,operator=night shift". */
    double rate_hz;       /* The nominal samples a second. */

    uint32_t description_bytes; /* Receiver, table reader: room for the sender's. 256 KiB. */
} rdmc_options;

/* A NULL `data` stands for Kafka's null, which is not the same as an empty value. */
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

/* What a receiver or table reader gets. Its pointers are valid until the next read or close. */
typedef struct {
    rdmc_bytes value; /* Aligned to 8 bytes. */
    rdmc_bytes key;
    int64_t timestamp_ns;
    int64_t position; /* Its number in the sender's run. In a table, the value's version. */
    rdmc_bytes topic; /* Null if it did not come from Kafka; partition and offset are then 0. */
    int32_t partition;
    int64_t offset;
    rdmc_bytes headers; /* Still encoded: read them with rdmc_find_header. */
    uint32_t description_id; /* While this and the key stay the same, so does rdmc_describe. */
} rdmc_record;

/* What a sender says of its records. Its texts have no terminator, and are null if not given. */
typedef struct {
    rdmc_bytes format;
    rdmc_bytes signals;
    rdmc_bytes run_name;
    double rate_hz;
} rdmc_description;

/* Declare one, and do not move or copy it while it is open. */
typedef struct rdmc_link rdmc_link;

/* ---- Set-up calls ---- */

/* Checks the options, allocates, and binds `listen`. If it fails, there is nothing to close. */
static inline rdmc_result rdmc_open(rdmc_link *link, rdmc_role role, const rdmc_options *options);

/*
 * Dials or accepts until the link is up (RDMC_OK) or the timeout has passed (RDMC_DOWN). The next
 * call continues the same attempt, so a loop can connect gradually with a timeout of 0. It returns
 * RDMC_REFUSED when a source refuses this sender's name or description. The next call tries again.
 */
static inline rdmc_result rdmc_connect(rdmc_link *link, int timeout_ms);

/* Sleeps until there may be something to do. A change to a table does not wake it. */
static inline void rdmc_wait(rdmc_link *link, int timeout_ms);

/* Like rdmc_wait, but wakes when any of these links may have something to do. */
#define RDMC_MAX_WAIT_LINKS 16
static inline rdmc_result rdmc_wait_any(rdmc_link *const *links, size_t count, int timeout_ms);

/*
 * Sender: waits until every record is acknowledged, and reconnects if it must. At the timeout it
 * returns RDMC_AGAIN if the link is up, and RDMC_DOWN if it is not. It returns RDMC_REFUSED if the
 * receiver has rejected any record of this run, and rdmc_error then gives the count and the reason.
 */
static inline rdmc_result rdmc_drain(rdmc_link *link, int timeout_ms);

/*
 * Sender: ends the run. It is rdmc_drain, and also waits until a source that records runs has put
 * this one's end in Kafka. rdmc_close alone tells the source too, but only once.
 */
static inline rdmc_result rdmc_finish(rdmc_link *link, int timeout_ms);

/*
 * Receiver: sets the offset at which a sink with sink.resume=peer starts in one partition. Call it
 * before rdmc_connect.
 */
static inline rdmc_result rdmc_resume_from(rdmc_link *link, const char *topic, int32_t partition,
                                           int64_t next_offset);

/*
 * Tells the peer that the link is closing, and frees its resources. A sender's unacknowledged
 * records are discarded, so call rdmc_drain first.
 */
static inline void rdmc_close(rdmc_link *link);

/*
 * Like rdmc_close, but a sender gives no closing count, so its run cannot be recorded as complete.
 * It is for a simulation that has failed.
 */
static inline void rdmc_abort(rdmc_link *link);

/* ---- Step calls ---- */

/*
 * Does one bounded round of work, and returns RDMC_OK or RDMC_DOWN. Call it several times within
 * each peer timeout, since heartbeats are sent only during calls.
 */
static inline rdmc_result rdmc_step(rdmc_link *link);

/* Copies a message into the backlog, even while the link is down. RDMC_AGAIN if that is full. */
static inline rdmc_result rdmc_queue(rdmc_link *link, const rdmc_message *message);

/* Calls rdmc_queue and then rdmc_step, to send at once. Returns rdmc_queue's result. */
static inline rdmc_result rdmc_send(rdmc_link *link, const rdmc_message *message);

/* Sender: counts samples that it had to drop, as when the backlog was full. The source is told. */
static inline void rdmc_drop(rdmc_link *link, uint32_t samples);

/* Sender: returns how many of its messages the receiver has not yet acknowledged. */
static inline int64_t rdmc_unacknowledged(const rdmc_link *link);

/* Sender: returns how many acknowledged messages the receiver did not keep. */
static inline int64_t rdmc_rejected(const rdmc_link *link);

/* Sender: the receiver's reason for the latest of those, or "" if there is none. */
static inline const char *rdmc_rejection_reason(const rdmc_link *link);

/* Makes a step, and takes the next record. RDMC_AGAIN if none is there. */
static inline rdmc_result rdmc_receive(rdmc_link *link, rdmc_record *record);

/* Acknowledges every record received so far. Unacknowledged ones come again after a reconnect. */
static inline void rdmc_acknowledge(rdmc_link *link);

/*
 * Finds a record's description, or with NULL the one from the handshake. It is valid until the
 * connection ends. Returns false if the sender gave none, or description_bytes had no room for it.
 */
static inline bool rdmc_describe(const rdmc_link *link, const rdmc_record *record,
                                 rdmc_description *description);

/* Finds a record's last header of this name. */
static inline bool rdmc_find_header(const rdmc_record *record, const char *name, rdmc_bytes *value);

/*
 * Whether the sink has filled the table on this connection, so that a key which is absent has no
 * value in Kafka. A sink of version 0.1.0 never says so.
 */
static inline bool rdmc_table_ready(const rdmc_link *link);

/*
 * Reads a key's newest complete value. It tries `*slot` first, and stores the key's slot there.
 * Start it at 0 and keep it between calls, so that later reads take constant time. It does not call
 * rdmc_step.
 */
static inline rdmc_result rdmc_table_find(rdmc_link *link, rdmc_bytes key, uint32_t *slot,
                                          rdmc_record *record);

/*
 * Reads one slot. Slots fill from 0 upwards, so the first RDMC_ABSENT marks the end of the keys. A
 * key that a tombstone has cleared has a null value.
 */
static inline rdmc_result rdmc_table_read(rdmc_link *link, uint32_t slot, rdmc_record *record);

/* The cause of the last RDMC_DOWN or RDMC_REFUSED, and its remedy. */
static inline const char *rdmc_error(const rdmc_link *link);

#include "rdmc/calls.h"

#endif
