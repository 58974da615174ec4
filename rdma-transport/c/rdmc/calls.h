/* The public calls, which rdmc.h describes. */
#ifndef RDMC_CALLS_H
#define RDMC_CALLS_H

#include "wait.h"

static inline bool rdmc_link_is(rdmc_link *link, rdmc_role role) {
    static const char *const names[] = {"RDMC_SENDER", "RDMC_RECEIVER", "RDMC_TABLE_READER"};
    return (link->phase != RDMC_LINK_CLOSED && link->role == role) ||
           rdmc_fail(rdmc_link_error(link), "This call needs a link open as %s.", names[role]);
}

static inline bool rdmc_link_configure(rdmc_link *link, const rdmc_options *options) {
    const char *fault = rdmc_options_fault(options, link->role);
    if (fault != NULL) {
        return rdmc_fail(&link->error, "%s", fault);
    }
    link->listens = options->listen != NULL;
    link->peer_timeout_ms = options->peer_timeout_ms;
    const char *addresses = link->listens ? options->listen : options->connect;
    if (!rdmc_addresses_parse(&link->addresses, addresses, &link->error) ||
        !rdmc_link_choose_wire(link)) {
        return false;
    }
    link->wire->role = link->role;
    link->wire->socket_mode = options->socket_mode;
    return rdmc_link_allocate(link, options) ||
           rdmc_fail(&link->error, "Out of memory. Lower backlog_bytes or max_record_bytes.");
}

static inline rdmc_result rdmc_open(rdmc_link *link, rdmc_role role, const rdmc_options *options) {
    rdmc_options complete = rdmc_options_complete(*options);
    memset(link, 0, sizeof *link);
    link->role = role;
    if (!rdmc_link_configure(link, &complete) ||
        (link->listens && !link->wire->calls->listen(link->wire, rdmc_link_address(link)) &&
         !rdmc_link_explain(link, link->wire->fault.text))) {
        rdmc_link_free(link);
        return RDMC_REFUSED;
    }
    link->phase = RDMC_LINK_IDLE;
    rdmc_link_explain(link, link->listens ? "No peer has dialled. Check its rdma.connect."
                                          : "No peer has answered. Check its rdma.listen.");
    return RDMC_OK;
}

static inline rdmc_result rdmc_connect(rdmc_link *link, int timeout_ms) {
    int64_t deadline = rdmc_deadline(timeout_ms);
    if (link->phase == RDMC_LINK_CLOSED) {
        rdmc_fail(rdmc_link_error(link), "The link is not open. Call rdmc_open first.");
        return RDMC_REFUSED;
    }
    while (link->phase != RDMC_LINK_UP) {
        if (link->phase == RDMC_LINK_BROKEN) {
            rdmc_link_recover(link, (int)rdmc_min(rdmc_ms_until(deadline), RDMC_LINGER_MS));
        }
        rdmc_link_approach(link);
        if (link->phase != RDMC_LINK_UP && link->phase != RDMC_LINK_BROKEN &&
            rdmc_now() < deadline) {
            rdmc_wait(link, rdmc_ms_until(deadline));
        } else if (link->phase != RDMC_LINK_UP && !link->refused && rdmc_now() >= deadline) {
            return RDMC_DOWN;
        }
        if (link->refused) {
            return RDMC_REFUSED;
        }
    }
    return RDMC_OK;
}

static inline bool rdmc_link_has_drained(const rdmc_link *link) {
    const rdmc_account *account = &link->sender.account;
    return rdmc_unacknowledged(link) == 0 &&
           (!account->finishing || !account->peer_wants_tally || account->end_confirmed);
}

static inline rdmc_result rdmc_drain(rdmc_link *link, int timeout_ms) {
    int64_t deadline = rdmc_deadline(timeout_ms);
    if (!rdmc_link_is(link, RDMC_SENDER)) {
        return RDMC_REFUSED;
    }
    while (!rdmc_link_has_drained(link)) {
        rdmc_result connected = rdmc_connect(link, rdmc_ms_until(deadline));
        if (connected == RDMC_REFUSED) {
            return RDMC_REFUSED;
        }
        if (connected == RDMC_OK && !rdmc_link_has_drained(link)) {
            rdmc_wait(link, rdmc_ms_until(deadline));
        }
        if (!rdmc_link_has_drained(link) && rdmc_now() >= deadline) {
            return link->phase == RDMC_LINK_UP ? RDMC_AGAIN : RDMC_DOWN;
        }
    }
    if (rdmc_rejected(link) > 0) {
        rdmc_fail(rdmc_link_error(link), "The receiver rejected %lld records, and says: %s",
                  (long long)rdmc_rejected(link), rdmc_rejection_reason(link));
        return RDMC_REFUSED;
    }
    return RDMC_OK;
}

static inline rdmc_result rdmc_finish(rdmc_link *link, int timeout_ms) {
    link->sender.account.finishing = true;
    return rdmc_drain(link, timeout_ms);
}

static inline rdmc_result rdmc_resume_from(rdmc_link *link, const char *topic, int32_t partition,
                                           int64_t next_offset) {
    rdmc_bytes name = rdmc_bytes_at(topic, strlen(topic));
    if (!rdmc_link_is(link, RDMC_RECEIVER)) {
        return RDMC_REFUSED;
    }
    if (rdmc_link_is_talking(link) || name.size == 0 || name.size > RDMC_MAX_NAME_BYTES ||
        partition < 0 || next_offset < 0) {
        rdmc_fail(rdmc_link_error(link), "Call rdmc_resume_from before rdmc_connect, with a topic "
                                         "of 1 to 255 bytes and no negative number.");
        return RDMC_REFUSED;
    }
    rdmc_partition *found = rdmc_offsets_find(&link->receiver.offsets, name, partition, next_offset,
                                              rdmc_link_error(link));
    if (found == NULL) {
        return RDMC_REFUSED;
    }
    found->received = found->acknowledged = next_offset;
    return RDMC_OK;
}

static inline void rdmc_link_end(rdmc_link *link, bool with_closing_count) {
    if (link->phase != RDMC_LINK_CLOSED) {
        if (link->role == RDMC_SENDER && link->phase == RDMC_LINK_UP) {
            link->sender.account.next_tally = 0; /* Drops have no later chance to be reported. */
            rdmc_account_report(&link->sender.account, &link->control, link->sender.end.position,
                                with_closing_count);
        }
        rdmc_link_say_goodbye(link);
        link->wire->calls->hang_up(link->wire, RDMC_LINGER_MS);
        link->wire->calls->stop_listening(link->wire);
        rdmc_link_free(link);
    }
}

static inline void rdmc_close(rdmc_link *link) {
    rdmc_link_end(link, true);
}

static inline void rdmc_abort(rdmc_link *link) {
    rdmc_link_end(link, false);
}

static inline rdmc_result rdmc_step(rdmc_link *link) {
    if (link->phase == RDMC_LINK_UP) {
        rdmc_link_talk(link);
    }
    return link->phase == RDMC_LINK_UP ? RDMC_OK : RDMC_DOWN;
}

static inline rdmc_result rdmc_queue(rdmc_link *link, const rdmc_message *message) {
    if (link->sender.account.finishing) {
        rdmc_fail(rdmc_link_error(link), "The run has finished. Open a new link for the next.");
        return RDMC_REFUSED;
    }
    return rdmc_link_is(link, RDMC_SENDER)
               ? rdmc_sender_queue(&link->sender, message, rdmc_link_error(link))
               : RDMC_REFUSED;
}

static inline rdmc_result rdmc_send(rdmc_link *link, const rdmc_message *message) {
    rdmc_result result = rdmc_queue(link, message);
    if (result != RDMC_REFUSED) {
        rdmc_step(link);
    }
    return result;
}

static inline int64_t rdmc_unacknowledged(const rdmc_link *link) {
    return link->sender.end.position - link->sender.oldest.position;
}

static inline int64_t rdmc_rejected(const rdmc_link *link) {
    return link->sender.account.rejected;
}

static inline const char *rdmc_rejection_reason(const rdmc_link *link) {
    return link->sender.account.rejection_reason;
}

static inline void rdmc_drop(rdmc_link *link, uint32_t samples) {
    link->sender.account.dropped += samples;
    link->sender.account.dropped_at_end += samples;
}

static inline bool rdmc_describe(const rdmc_link *link, const rdmc_record *record,
                                 rdmc_description *description) {
    return link->phase == RDMC_LINK_UP &&
           rdmc_description_find(&link->peer_descriptions, record, description);
}

static inline rdmc_result rdmc_receive(rdmc_link *link, rdmc_record *record) {
    if (!rdmc_link_is(link, RDMC_RECEIVER)) {
        return RDMC_REFUSED;
    }
    if (rdmc_step(link) != RDMC_OK) {
        return RDMC_DOWN;
    }
    if (rdmc_receiver_take(&link->receiver, link->wire, record)) {
        return RDMC_OK;
    }
    rdmc_link_check(link);
    return link->phase == RDMC_LINK_UP ? RDMC_AGAIN : RDMC_DOWN;
}

static inline void rdmc_acknowledge(rdmc_link *link) {
    if (rdmc_link_is(link, RDMC_RECEIVER)) {
        link->receiver.acknowledged = link->receiver.received;
        rdmc_offsets_acknowledge(&link->receiver.offsets);
    }
}

static inline bool rdmc_table_ready(const rdmc_link *link) {
    return link->phase == RDMC_LINK_UP && link->table.ready;
}

static inline rdmc_result rdmc_table_find(rdmc_link *link, rdmc_bytes key, uint32_t *slot,
                                          rdmc_record *record) {
    if (!rdmc_link_is(link, RDMC_TABLE_READER)) {
        return RDMC_REFUSED;
    }
    return link->phase == RDMC_LINK_UP
               ? rdmc_table_search(&link->table, link->wire->connection.region.bytes, key, slot,
                                   record)
               : RDMC_DOWN;
}

static inline rdmc_result rdmc_table_read(rdmc_link *link, uint32_t slot, rdmc_record *record) {
    if (!rdmc_link_is(link, RDMC_TABLE_READER)) {
        return RDMC_REFUSED;
    }
    return link->phase == RDMC_LINK_UP
               ? rdmc_table_slot(&link->table, link->wire->connection.region.bytes, slot, record)
               : RDMC_DOWN;
}

static inline const char *rdmc_error(const rdmc_link *link) {
    return link->error.text;
}

#endif
