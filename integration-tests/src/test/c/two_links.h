/* A sender and a receiver in one process, for the programs that check the C header. */
#ifndef TWO_LINKS_H
#define TWO_LINKS_H

#include "rdmc.h"

#define CHECK(condition) check(condition, #condition, __LINE__)
#define UNTIL(condition) for (int64_t end = rdmc_deadline(60000); !(condition); idle(end, __LINE__))
#define RUN(test) (test(), close_pair(), puts(#test))

static rdmc_link sender, receiver;
static const char *address, *nobody;
static uint8_t noise[20000];

static void check(bool holds, const char *text, int line) {
    if (!holds) {
        fprintf(stderr, "Line %d: %s\nSender: %s\nReceiver: %s\n", line, text, rdmc_error(&sender),
                rdmc_error(&receiver));
        exit(1);
    }
}

static void idle(int64_t deadline, int line) {
    rdmc_link *both[] = {&sender, &receiver};
    check(rdmc_now() < deadline, "timed out", line);
    rdmc_wait_any(both, 2, 1);
}

static bool says(rdmc_link *link, const char *words) {
    return strstr(rdmc_error(link), words) != NULL;
}

static bool try_both(void) {
    bool sender_is_up = rdmc_connect(&sender, 0) == RDMC_OK;
    return rdmc_connect(&receiver, 0) == RDMC_OK && sender_is_up;
}

static void open_pair(rdmc_options sending, rdmc_options receiving) {
    if (sending.listen != NULL) {
        receiving.connect = address;
    } else {
        sending.connect = sending.connect != NULL ? sending.connect : address;
        receiving.listen = address;
    }
    CHECK(rdmc_open(&sender, RDMC_SENDER, &sending) == RDMC_OK);
    CHECK(rdmc_open(&receiver, RDMC_RECEIVER, &receiving) == RDMC_OK);
}

static rdmc_result send_noise(size_t size) {
    return rdmc_send(&sender, &(rdmc_message){.value = {noise, size}});
}

static rdmc_record next_record(void) {
    rdmc_record record;
    UNTIL(rdmc_receive(&receiver, &record) == RDMC_OK) {}
    return record;
}

static void close_pair(void) {
    rdmc_close(&sender);
    rdmc_close(&receiver);
}

/* Takes the command line: two free addresses of one transport. */
static void start(int argc, char **argv) {
    CHECK(argc == 3);
    address = argv[1];
    nobody = argv[2];
    for (size_t i = 0; i < sizeof noise; i++) {
        noise[i] = (uint8_t)(i * 2654435761u >> 13);
    }
}

#endif
