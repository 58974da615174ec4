/*
 * Joins two of the C header's links in one process, and checks what no well-behaved connector can
 * show. Usage: peer_checks ADDRESS NOBODY, two free addresses of one transport.
 */
#include "two_links.h"

static volatile size_t allocations;

#ifdef __SANITIZE_ADDRESS__
/* The sanitizer calls it for each allocation, the C library's own too. */
void __sanitizer_malloc_hook(const volatile void *memory, size_t size) {
    (void)memory, (void)size;
    allocations++;
}
#endif

/* In a small ring and a backlog of an odd size, they wrap everywhere and run out of credit. */
static void every_length_arrives_intact_and_in_order_with_no_allocation(void) {
    enum { COUNT = 1400 };
    open_pair((rdmc_options){.listen = address, .backlog_bytes = 30011, .max_record_bytes = 20000},
              (rdmc_options){.ring_bytes = 4096});
    size_t sent = 0, received = 0;
    UNTIL(try_both()) {}
    size_t allocations_in_set_up = allocations;
    UNTIL(received == COUNT && rdmc_unacknowledged(&sender) == 0) {
        while (sent < COUNT && send_noise(sent) == RDMC_OK) {
            sent++;
        }
        for (rdmc_record record; rdmc_receive(&receiver, &record) == RDMC_OK; received++) {
            CHECK(record.position == (int64_t)received);
            CHECK(rdmc_bytes_equal(record.value, (rdmc_bytes){noise, received}));
            rdmc_acknowledge(&receiver);
        }
    }
#ifdef __SANITIZE_ADDRESS__
    CHECK(allocations_in_set_up > 0);
#endif
    CHECK(allocations == allocations_in_set_up);
}

static void null_is_not_empty_and_headers_arrive(void) {
    rdmc_header headers[] = {{"unit", {"kV", 2}}, {"none", {NULL, 0}}};
    rdmc_message message = {{NULL, 0}, {"", 0}, 7, headers, 2};
    rdmc_bytes value;
    open_pair((rdmc_options){0}, (rdmc_options){0});
    UNTIL(try_both()) {}
    CHECK(rdmc_send(&sender, &message) == RDMC_OK);
    rdmc_record record = next_record();
    CHECK(record.value.data == NULL && record.key.data != NULL && record.timestamp_ns == 7);
    CHECK(rdmc_find_header(&record, "unit", &value) && rdmc_bytes_equal(value, headers[0].value));
    CHECK(rdmc_find_header(&record, "none", &value) && value.data == NULL);
    CHECK(!rdmc_find_header(&record, "uni", &value));
}

static void only_what_the_caller_acknowledged_is_safe_and_the_rest_comes_again(void) {
    char list[600];
    snprintf(list, sizeof list, "%s, %s", nobody, address);
    open_pair((rdmc_options){.connect = list, .backlog_bytes = 3 * 40, .max_record_bytes = 8},
              (rdmc_options){.peer_timeout_ms = 1000});
    CHECK(send_noise(8) == RDMC_OK && send_noise(8) == RDMC_OK && send_noise(8) == RDMC_OK);
    CHECK(send_noise(8) == RDMC_AGAIN);
    UNTIL(try_both()) {}
    next_record();
    rdmc_acknowledge(&receiver);
    CHECK(next_record().position == 1);
    UNTIL(rdmc_unacknowledged(&sender) < 3) {}

    while (rdmc_step(&receiver) == RDMC_OK) { /* The sender is not called, so it falls silent. */
        rdmc_wait(&receiver, 100);
    }
    CHECK(says(&receiver, "silent for 1000 ms"));
    UNTIL(rdmc_step(&sender) == RDMC_DOWN) {}
    CHECK(rdmc_unacknowledged(&sender) == 2);
    UNTIL(try_both()) {}
    CHECK(next_record().position == 1 && next_record().position == 2);
}

static void a_record_past_either_limit_is_refused(void) {
    open_pair((rdmc_options){.max_record_bytes = 200}, (rdmc_options){.max_record_bytes = 100});
    CHECK(send_noise(201) == RDMC_REFUSED && says(&sender, "max_record_bytes of 200"));
    CHECK(send_noise(100) == RDMC_OK && send_noise(101) == RDMC_OK);
    UNTIL(try_both()) {}
    CHECK(send_noise(101) == RDMC_REFUSED && says(&sender, "rdma.max.record.bytes of 100"));
    CHECK(next_record().value.size == 100);
    rdmc_acknowledge(&receiver);
    UNTIL(rdmc_step(&receiver) == RDMC_DOWN) {}
    CHECK(says(&receiver, "A record of 101 bytes") && rdmc_unacknowledged(&sender) == 1);
}

static void a_peer_of_the_wrong_kind_is_told_why(void) {
    CHECK(rdmc_open(&receiver, RDMC_TABLE_READER, &(rdmc_options){.listen = address}) == RDMC_OK);
    CHECK(rdmc_open(&sender, RDMC_SENDER, &(rdmc_options){.connect = address}) == RDMC_OK);
    UNTIL(!try_both() && says(&sender, "Give both the same rdma.protocol")) {}
}

static void bad_options_name_their_remedy(void) {
    const struct {
        rdmc_options options;
        const char *words;
    } cases[] = {{{0}, "either connect or listen"},
                 {{.connect = "localhost"}, "is no address"},
                 {{.connect = "/a,"}, "is no address"},
                 {{.connect = "/a,localhost:1"}, "mix paths and hosts"},
                 {{.connect = address, .ring_bytes = 5000}, "power of two"},
                 {{.connect = address, .backlog_bytes = 100}, "backlog_bytes"},
                 {{.connect = address, .tos = 256}, "tos to at most 255"},
                 {{.connect = address, .ack_timeout = 32}, "ack_timeout to at most 31"},
                 {{.listen = nobody, .source_address = "192.0.2.1"}, "is for connect"},
                 {{.listen = address}, "Stop the program that has"}};
    CHECK(rdmc_open(&receiver, RDMC_RECEIVER, &(rdmc_options){.listen = address}) == RDMC_OK);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        CHECK(rdmc_open(&sender, RDMC_SENDER, &cases[i].options) == RDMC_REFUSED);
        CHECK(says(&sender, cases[i].words));
    }
}

/* Each spoils one byte of an entry that waits in the ring: a record's, or a large one's offer. */
static void a_corrupt_entry_ends_the_connection(void) {
    const size_t cases[][2] = {{8, 0},    {8, 3},     {8, 4},     {8, 5},     {8, 6},
                               {8, 8},    {8, 24},    {8, 28},    {2000, 0},  {2000, 4},
                               {2000, 16}, {2000, 19}, {2000, 20}, {2000, 27}, {2000, 39}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rdmc_record record;
        rdmc_result result;
        close_pair();
        open_pair((rdmc_options){0}, (rdmc_options){.ring_bytes = 4096});
        UNTIL(try_both()) {}
        CHECK(send_noise(0) == RDMC_OK && send_noise(cases[i][0]) == RDMC_OK);
        next_record();
        UNTIL(receiver.receiver.flow.written == RDMC_RECORD_BYTES + 40) {}
        receiver.wire->connection.region.bytes[RDMC_RECORD_BYTES + cases[i][1]] ^= 0x40;
        UNTIL((result = rdmc_receive(&receiver, &record)) != RDMC_AGAIN) {}
        CHECK(result == RDMC_DOWN && says(&receiver, " broke"));
    }
}

static void write_copy(uint8_t *copy, uint64_t version) {
    rdmc_put64(copy + RDMC_COPY_VERSION, version);
    rdmc_put32(copy + RDMC_RECORD_KEY_LENGTH, 8);
    rdmc_put32(copy + RDMC_RECORD_VALUE_LENGTH, 24);
    memcpy(copy + RDMC_RECORD_BYTES, noise + version, 32);
    rdmc_put64(copy + RDMC_COPY_CHECKSUM, rdmc_table_checksum(copy, 64));
}

static void a_torn_copy_is_never_taken_nor_an_older_one_after_a_newer(void) {
    uint8_t region[128] = {0}, copy[64];
    uint64_t seen = 0;
    rdmc_table table = {.slots = 1, .copy_bytes = 64, .copy = copy, .versions = &seen};
    rdmc_record record;
    CHECK(rdmc_table_slot(&table, region, 0, &record) == RDMC_ABSENT);
    write_copy(region, 1);
    write_copy(region + 64, 2);
    for (size_t byte = 64; byte < sizeof region; byte++) {
        region[byte] ^= 0x81;
        CHECK(rdmc_table_slot(&table, region, 0, &record) == RDMC_OK && record.position == 1);
        region[byte] ^= 0x81;
    }
    CHECK(rdmc_table_slot(&table, region, 0, &record) == RDMC_OK && record.position == 2);
    region[100] ^= 1;
    CHECK(rdmc_table_slot(&table, region, 0, &record) == RDMC_AGAIN);
}

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(every_length_arrives_intact_and_in_order_with_no_allocation);
    RUN(null_is_not_empty_and_headers_arrive);
    RUN(only_what_the_caller_acknowledged_is_safe_and_the_rest_comes_again);
    RUN(a_record_past_either_limit_is_refused);
    RUN(a_peer_of_the_wrong_kind_is_told_why);
    RUN(bad_options_name_their_remedy);
    RUN(a_corrupt_entry_ends_the_connection);
    RUN(a_torn_copy_is_never_taken_nor_an_older_one_after_a_newer);
    return 0;
}
