/*
 * What Python calls, through ctypes and so without the GIL. No call waits longer than `wait_ms`.
 * Python keeps that short and calls again, which lets it handle Ctrl-C in between.
 */
#include "frames.h"
#include "stamps.h"

/* A large block makes a step after this much, so that the peer can work on it meanwhile. */
enum { STEP_BYTES = 32 << 10 };

size_t peer_bytes(void) {
    return sizeof(peer);
}

/*
 * Takes zeroed memory. If it fails, there is nothing to close. rdmc_options grows only at its end,
 * so the fields that Python does not know stay zero and take their defaults.
 */
int peer_open(peer *self, int role, const void *known, size_t known_bytes) {
    rdmc_options options;
    memset(&options, 0, sizeof options);
    memcpy(&options, known, known_bytes < sizeof options ? known_bytes : sizeof options);
    pthread_mutex_init(&self->lock, NULL);
    rdmc_result result = rdmc_open(&self->link, (rdmc_role)role, &options);
    self->open = result == RDMC_OK;
    if (self->open && !peer_start_keeper(self)) {
        self->open = false;
        rdmc_abort(&self->link);
        return peer_fail(self, RDMC_REFUSED,
                         "Cannot start the link's thread. Raise the limit on threads (ulimit -u).");
    }
    return peer_explain(self, result);
}

/* Gives no closing count: only peer_finish does. */
int peer_close(peer *self) {
    if (!peer_enter(self)) {
        return PEER_CLOSED;
    }
    self->open = false;
    pthread_cond_signal(&self->closing);
    peer_leave(self, RDMC_OK);
    pthread_join(self->keeper, NULL);
    rdmc_abort(&self->link);
    return RDMC_OK;
}

/* Frees the shape's texts, once Python can no longer read them. */
int peer_forget(peer *self) {
    free((void *)self->report.shape.key.data);
    free((void *)self->report.shape.format.data);
    free((void *)self->report.shape.signals.data);
    memset(&self->report.shape, 0, sizeof self->report.shape);
    return RDMC_OK;
}

int peer_connect(peer *self, int wait_ms) {
    return peer_enter(self) ? peer_leave(self, peer_explain(self, peer_tend(self, wait_ms)))
                            : PEER_CLOSED;
}

/* ---- Sending ---- */

/* The samples of one send. `done` counts those in the backlog, over all its calls. */
typedef struct {
    peer_stamps stamps;
    const uint8_t *values;
    size_t value_bytes;
    size_t count;
    size_t done;
    uint8_t *frame; /* Room for one. */
} peer_block;

static rdmc_result queue_block(peer *self, peer_block *block) {
    rdmc_message message = {.value = {block->frame, sizeof(frame_start) + block->value_bytes}};
    rdmc_result result = RDMC_OK;
    size_t at = block->done;
    const peer_stamps stamps = block->stamps;
    for (size_t waiting = 0; at < block->count; at++) {
        frame_start start = frame_start_of(sequence_at(&stamps, at), origin_at(&stamps, at));
        memcpy(block->frame, &start, sizeof start);
        memcpy(block->frame + sizeof start, block->values + at * block->value_bytes,
               block->value_bytes);
        if ((result = rdmc_queue(&self->link, &message)) != RDMC_OK) {
            break;
        }
        if ((waiting += message.value.size) >= STEP_BYTES) {
            waiting = 0;
            rdmc_step(&self->link);
        }
    }
    self->report.queued += (int64_t)(at - block->done);
    block->done = at;
    return result;
}

/* If the backlog is full, it waits once for room and returns RDMC_AGAIN or why the link is down. */
int peer_send(peer *self, peer_block *block, int wait_ms) {
    if (!peer_enter(self)) {
        return PEER_CLOSED;
    }
    rdmc_result result = queue_block(self, block);
    if (result == RDMC_OK) {
        rdmc_step(&self->link);
    } else if (result == RDMC_AGAIN) {
        int64_t held = rdmc_unacknowledged(&self->link);
        rdmc_result tended = peer_tend(self, wait_ms);
        if (tended != RDMC_OK) {
            result = tended;
        } else if (rdmc_unacknowledged(&self->link) == held) {
            rdmc_wait(&self->link, wait_ms);
        }
    }
    return peer_leave(self, peer_explain(self, result));
}

int peer_drop(peer *self, uint32_t samples) {
    if (!peer_enter(self)) {
        return PEER_CLOSED;
    }
    rdmc_drop(&self->link, samples);
    return peer_leave(self, RDMC_OK);
}

int peer_drain(peer *self, int wait_ms) {
    return peer_enter(self) ? peer_leave(self, peer_explain(self, rdmc_drain(&self->link, wait_ms)))
                            : PEER_CLOSED;
}

int peer_finish(peer *self, int wait_ms) {
    return peer_enter(self)
               ? peer_leave(self, peer_explain(self, rdmc_finish(&self->link, wait_ms)))
               : PEER_CLOSED;
}

/* Puts the source's reason for its latest rejection in the report's error. */
int peer_rejection(peer *self) {
    return peer_enter(self)
               ? peer_leave(self, peer_fail(self, RDMC_OK, rdmc_rejection_reason(&self->link)))
               : PEER_CLOSED;
}

/* ---- Receiving ---- */

/* Room for rows of the shape with this serial. Python gives a serial only for whole frames. */
typedef struct {
    uint64_t serial;
    uint8_t *rows;
    size_t capacity;
    size_t filled;
} peer_room;

static bool same_text(rdmc_bytes a, rdmc_bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static bool keep_text(rdmc_bytes *kept, rdmc_bytes text) {
    void *copy = realloc((void *)kept->data, text.size + 1);
    if (copy != NULL) {
        *kept = (rdmc_bytes){text.size > 0 ? memcpy(copy, text.data, text.size) : copy, text.size};
    }
    return copy != NULL;
}

/* Makes the report's shape that of `record`. Returns false if there is no memory for it. */
static bool note_shape(peer *self) {
    peer_shape *shape = &self->report.shape;
    const rdmc_record *record = &self->record;
    if (self->shape_is_known && record->description_id == self->description_id &&
        record->value.size == shape->value_bytes && same_text(record->key, shape->key)) {
        return true;
    }
    rdmc_description said;
    if (!rdmc_describe(&self->link, record, &said)) {
        memset(&said, 0, sizeof said);
    }
    shape->serial++;
    shape->value_bytes = record->value.size;
    self->description_id = record->description_id;
    self->shape_is_known = keep_text(&shape->key, record->key) &&
                           keep_text(&shape->format, said.format) &&
                           keep_text(&shape->signals, said.signals);
    return self->shape_is_known;
}

static int put_row(peer *self, peer_room *room) {
    if (!note_shape(self)) {
        return peer_fail(self, RDMC_REFUSED, "Out of memory. Receive smaller blocks.");
    }
    if (room->serial != self->report.shape.serial) {
        return PEER_NEW_SHAPE;
    }
    rdmc_bytes frame = self->record.value;
    if (!frame_to_row(frame, room->rows + room->filled * row_bytes(frame.size))) {
        return peer_fail(self, RDMC_REFUSED,
                         "A sample's time is none between the years 1678 and 2262. Check that the "
                         "peer writes villas.infiniband.");
    }
    room->filled++;
    return RDMC_OK;
}

static int fill_room(peer *self, peer_room *room) {
    /* Tombstones count against the capacity, so that a flood of them cannot hold up Ctrl-C. */
    for (size_t left = room->capacity - room->filled; left > 0; left--) {
        if (!self->holds_record) {
            rdmc_bytes expected;
            rdmc_result result = rdmc_receive(&self->link, &self->record);
            if (result != RDMC_OK) {
                return peer_explain(self, result);
            }
            self->owes_acknowledgement = true;
            self->report.skips += rdmc_find_header(&self->record, "rdma.expected.offset", &expected);
        }
        bool is_tombstone = self->record.value.data == NULL;
        int result = is_tombstone ? RDMC_OK : put_row(self, room);
        self->report.tombstones += is_tombstone;
        self->holds_record = result != RDMC_OK;
        if (self->holds_record) {
            return result;
        }
    }
    return RDMC_AGAIN;
}

/* The header acknowledges all that was received, so that must wait while a record is held. */
static void acknowledge(peer *self) {
    if (self->owes_acknowledgement && !self->holds_record) {
        self->owes_acknowledgement = false;
        rdmc_acknowledge(&self->link);
    }
}

int peer_acknowledge(peer *self) {
    if (!peer_enter(self)) {
        return PEER_CLOSED;
    }
    acknowledge(self);
    rdmc_step(&self->link);
    return peer_leave(self, RDMC_OK);
}

/* Acknowledges the last block, and fills an empty room with what has come. */
int peer_receive(peer *self, peer_room *room, int wait_ms) {
    if (!peer_enter(self)) {
        return PEER_CLOSED;
    }
    acknowledge(self);
    int result = peer_explain(self, peer_tend(self, wait_ms));
    if (result == RDMC_OK) {
        result = fill_room(self, room);
    }
    if (result == RDMC_AGAIN && room->filled == 0) {
        rdmc_wait(&self->link, wait_ms);
    }
    return peer_leave(self, room->filled > 0 ? RDMC_OK : result);
}

/* Reads a key's value into an empty room. A key is absent only once the table has been filled. */
int peer_find(peer *self, const char *key, size_t key_bytes, uint32_t *slot, peer_room *room,
              int wait_ms) {
    if (!peer_enter(self)) {
        return PEER_CLOSED;
    }
    int result = peer_explain(self, peer_tend(self, wait_ms));
    if (result == RDMC_OK) {
        bool ready = rdmc_table_ready(&self->link);
        result = peer_explain(
            self, rdmc_table_find(&self->link, (rdmc_bytes){key, key_bytes}, slot, &self->record));
        if (result == RDMC_OK) {
            result = put_row(self, room);
        } else if (result == RDMC_ABSENT && !ready) {
            rdmc_wait(&self->link, wait_ms);
            result = RDMC_AGAIN;
        }
    }
    return peer_leave(self, result);
}
