/*
 * A sender's account of its run: the receiver's newest receipt, which it hands to the next one, and
 * its own tally of what it had to drop.
 */
#ifndef RDMC_ACCOUNT_H
#define RDMC_ACCOUNT_H

#include "control.h"

enum { RDMC_TALLY_EVERY_MS = 100 };

typedef struct {
    uint8_t receipt[RDMC_CONTROL_BYTES];
    size_t receipt_bytes;
    int64_t rejected;
    char rejection_reason[RDMC_PEER_TEXT_BYTES];
    int64_t dropped;
    int64_t dropped_at_end;
    bool finishing;
    bool end_confirmed;
    /* These are about the newest connection. */
    bool peer_wants_tally;
    bool last_tally_sent;
    int64_t reported_dropped;
    int64_t next_tally;
} rdmc_account;

static inline void rdmc_account_on_welcome(rdmc_account *account, const uint8_t *welcome) {
    account->peer_wants_tally = welcome[RDMC_CONTROL_FLAGS] & RDMC_WELCOME_WANTS_TALLY;
    account->last_tally_sent = false;
    account->reported_dropped = 0;
}

static inline void rdmc_account_on_receipt(rdmc_account *account, rdmc_control *control) {
    const uint8_t *message = control->incoming;
    size_t reason = RDMC_RECEIPT_NOTE + message[RDMC_RECEIPT_NOTE_LENGTH];
    int64_t rejected = (int64_t)rdmc_get64(message + RDMC_RECEIPT_REJECTED);
    if (reason > control->incoming_bytes || rejected < 0) {
        rdmc_violation(&control->wire->fault, "a RECEIPT with a number out of range");
        return;
    }
    if (rejected > account->rejected) {
        account->rejected = rejected;
        rdmc_peer_text(account->rejection_reason, message + reason,
                       control->incoming_bytes - reason);
    }
    account->receipt_bytes = control->incoming_bytes;
    memcpy(account->receipt, message, account->receipt_bytes);
    rdmc_put64(account->receipt + RDMC_RECEIPT_REJECTED, (uint64_t)account->rejected);
}

/* Sends the newest receipt, if there is one. Returns false if that must wait for credit. */
static inline bool rdmc_account_hand_back(const rdmc_account *account, rdmc_control *control) {
    if (account->receipt_bytes == 0 || !rdmc_control_can_send(control)) {
        return account->receipt_bytes == 0;
    }
    memcpy(rdmc_control_begin(control, RDMC_RECEIPT), account->receipt, account->receipt_bytes);
    rdmc_control_send_after(control, account->receipt_bytes, "");
    return true;
}

/* Sends TALLY if the receiver wants it, and it is the last or there are new drops to report. */
static inline void rdmc_account_report(rdmc_account *account, rdmc_control *control,
                                       int64_t records, bool is_last) {
    bool due = is_last || (account->dropped > account->reported_dropped &&
                           control->now >= account->next_tally);
    if (due && account->peer_wants_tally && !account->last_tally_sent &&
        rdmc_control_can_send(control)) {
        uint8_t *message = rdmc_control_begin(control, RDMC_TALLY);
        message[RDMC_CONTROL_FLAGS] = is_last ? RDMC_TALLY_IS_LAST : 0;
        rdmc_put64(message + RDMC_TALLY_RECORDS, (uint64_t)records);
        rdmc_put64(message + RDMC_TALLY_DROPPED, (uint64_t)account->dropped);
        rdmc_put64(message + RDMC_TALLY_DROPPED_AT_END, (uint64_t)account->dropped_at_end);
        rdmc_control_send(control, "");
        account->last_tally_sent = is_last;
        account->reported_dropped = account->dropped;
        account->next_tally = control->now + RDMC_TALLY_EVERY_MS * RDMC_MILLISECOND;
    }
}

#endif
