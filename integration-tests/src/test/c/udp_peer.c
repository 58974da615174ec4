/*
 * A plain UDP socket on loopback that speaks villas.binary, as VILLASnode's socket node does. It
 * shares no code with the product.
 *
 *   udp_peer send   OWN_PORT PORT FIRST COUNT RATE_HZ
 *   udp_peer expect OWN_PORT COUNT
 *
 * A rate of 0 sends without a pause. "expect" exits 0 once it has received, byte for byte and in
 * order, the first COUNT datagrams that "send" makes.
 */
#define _POSIX_C_SOURCE 200809L

#include <arpa/inet.h>
#include <netinet/in.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

enum { HEADER_WORDS = 4, FLOATS = 3, VALUES = FLOATS + 1, WORDS = HEADER_WORDS + VALUES };

static const int64_t NANOS_PER_SECOND = 1000000000;

static void check(int ok, const char *what) {
    if (!ok) {
        perror(what);
        exit(1);
    }
}

static struct sockaddr_in loopback(const char *port) {
    struct sockaddr_in address = {.sin_family = AF_INET};
    address.sin_port = htons((uint16_t)atoi(port));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return address;
}

static void make_datagram(uint32_t sequence, uint32_t words[WORDS]) {
    words[0] = 0x20u << 24 | VALUES; /* Version 2, data, source index 0. */
    words[1] = sequence;
    words[2] = 1700000000 + sequence / 10000;
    words[3] = sequence % 10000 * 100000 + 7;
    for (int i = 0; i < FLOATS; i++) {
        float value = (float)(sequence + 1) / (float)(3 - 10 * i);
        memcpy(&words[HEADER_WORDS + i], &value, sizeof value);
    }
    words[HEADER_WORDS + FLOATS] = 0u - sequence;
    for (int i = 0; i < WORDS; i++) {
        words[i] = htonl(words[i]);
    }
}

static void send_all(int fd, struct sockaddr_in to, long first, long count, long rate) {
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (long i = 0; i < count; i++) {
        if (rate > 0) {
            int64_t nanos = start.tv_nsec + i * NANOS_PER_SECOND / rate;
            struct timespec due = {start.tv_sec + nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND};
            clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
        }
        uint32_t words[WORDS];
        make_datagram((uint32_t)(first + i), words);
        ssize_t sent = sendto(fd, words, sizeof words, 0, (struct sockaddr *)&to, sizeof to);
        check(sent == (ssize_t)sizeof words, "sendto");
    }
}

static int expect_all(int fd, long count) {
    int bytes = 1 << 20;
    check(setsockopt(fd, SOL_SOCKET, SO_RCVBUF, &bytes, sizeof bytes) == 0, "setsockopt");
    fprintf(stderr, "listening\n");
    for (long i = 0; i < count; i++) {
        uint32_t expected[WORDS], got[WORDS + 1];
        make_datagram((uint32_t)i, expected);
        ssize_t length = recv(fd, got, sizeof got, 0);
        check(length >= 0, "recv");
        if (length != (ssize_t)sizeof expected || memcmp(got, expected, sizeof expected) != 0) {
            fprintf(stderr, "Datagram %ld differs:", i);
            for (ssize_t at = 0; at < length; at++) {
                fprintf(stderr, " %02x", ((unsigned char *)got)[at]);
            }
            fprintf(stderr, "\n");
            return 1;
        }
    }
    return 0;
}

int main(int argc, char **argv) {
    int sends = argc == 7 && strcmp(argv[1], "send") == 0;
    if (!sends && !(argc == 4 && strcmp(argv[1], "expect") == 0)) {
        fprintf(stderr, "usage: udp_peer send OWN_PORT PORT FIRST COUNT RATE_HZ | expect OWN_PORT COUNT\n");
        return 2;
    }
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    check(fd >= 0, "socket");
    struct sockaddr_in own = loopback(argv[2]);
    check(bind(fd, (struct sockaddr *)&own, sizeof own) == 0, "bind");
    if (!sends) {
        return expect_all(fd, atol(argv[3]));
    }
    send_all(fd, loopback(argv[3]), atol(argv[4]), atol(argv[5]), atol(argv[6]));
    return 0;
}
