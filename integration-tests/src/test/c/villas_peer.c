/*
 * A peer that behaves on the wire as VILLASnode's infiniband node does: one SEND a sample, an
 * all-zero rdma_conn_param, and receives posted late. It shares no code with the product.
 *
 *   villas_peer send    rc|ud HOST PORT COUNT RATE_HZ CONNECTIONS
 *   villas_peer receive rc|ud HOST PORT COUNT
 *
 * A sender opens all its connections, then sends COUNT frames on each in turn, or fewer if it gets
 * SIGTERM. It prints how many that were. A receiver prints each frame as a line.
 */
#define _POSIX_C_SOURCE 200809L

#include <inttypes.h>
#include <rdma/rdma_cma.h>
#include <rdma/rdma_verbs.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SENT_VALUES = 10, MAX_VALUES = 64, QUEUE_DEPTH = 128, POSTED_RECEIVES = 112, GRH_BYTES = 40 };

struct frame {
    uint64_t sequence;
    int64_t seconds;
    int64_t nanoseconds;
    double values[MAX_VALUES];
};

struct connection {
    struct rdma_cm_id *id;
    struct ibv_mr *memory;
    struct ibv_ah *route; /* UD only */
    uint32_t remote_qp;   /* UD only */
    struct frame frame;
};

static volatile sig_atomic_t stopping;

static void stop(int signal_number)
{
    (void) signal_number;
    stopping = 1;
}

static void require(int succeeded, const char *what)
{
    if (!succeeded) {
        perror(what);
        exit(1);
    }
}

static void require_success(const struct ibv_wc *completion)
{
    if (completion->status != IBV_WC_SUCCESS) {
        fprintf(stderr, "completion: %s\n", ibv_wc_status_str(completion->status));
        exit(1);
    }
}

static void sleep_seconds(double seconds)
{
    struct timespec pause = { (time_t) seconds, (long) ((seconds - (time_t) seconds) * 1e9) };
    nanosleep(&pause, NULL);
}

static struct rdma_cm_id *open_endpoint(int is_ud, const char *host, const char *port, int flags)
{
    struct rdma_addrinfo hints = {
        .ai_flags = flags,
        .ai_port_space = is_ud ? RDMA_PS_UDP : RDMA_PS_TCP,
        .ai_qp_type = is_ud ? IBV_QPT_UD : IBV_QPT_RC,
    };
    struct ibv_qp_init_attr queues = {
        .cap = { .max_send_wr = QUEUE_DEPTH, .max_recv_wr = QUEUE_DEPTH,
                 .max_send_sge = 1, .max_recv_sge = 1 },
        .qp_type = hints.ai_qp_type,
        .sq_sig_all = 1,
    };
    struct rdma_addrinfo *address;
    struct rdma_cm_id *id;

    require(rdma_getaddrinfo(host, port, &hints, &address) == 0, "rdma_getaddrinfo");
    require(rdma_create_ep(&id, address, NULL, &queues) == 0, "rdma_create_ep");
    rdma_freeaddrinfo(address);
    return id;
}

static void dial(struct connection *link, int is_ud, const char *host, const char *port)
{
    struct rdma_conn_param all_zero = { 0 };
    /* All-zero allows no retry, so one late ACK in a busy guest would break the link. Wait 9 min. */
    uint8_t ack_timeout = 27;

    link->id = open_endpoint(is_ud, host, port, 0);
    require(is_ud || rdma_set_option(link->id, RDMA_OPTION_ID, RDMA_OPTION_ID_ACK_TIMEOUT,
                                     &ack_timeout, sizeof ack_timeout) == 0, "rdma_set_option");
    link->memory = rdma_reg_msgs(link->id, &link->frame, sizeof link->frame);
    require(link->memory != NULL, "rdma_reg_msgs");
    require(rdma_connect(link->id, &all_zero) == 0, "rdma_connect");
    if (is_ud) {
        link->remote_qp = link->id->event->param.ud.qp_num;
        link->route = ibv_create_ah(link->id->pd, &link->id->event->param.ud.ah_attr);
        require(link->route != NULL, "ibv_create_ah");
    }
}

/* VillasPeer.java expects these values. */
static void fill(struct frame *frame, int connection, uint64_t sequence)
{
    frame->sequence = sequence;
    frame->seconds = 1700000000 + (int64_t) sequence;
    frame->nanoseconds = (int64_t) (sequence % 1000) * 1000003 % 1000000000;
    frame->values[0] = connection;
    for (int i = 1; i < SENT_VALUES; i++)
        frame->values[i] = (double) (sequence + 1) / (i % 2 ? -(i + 2) : i + 2);
}

static void send_frame(struct connection *link)
{
    size_t length = offsetof(struct frame, values) + SENT_VALUES * sizeof(double);
    struct ibv_wc completion;

    if (link->route)
        require(rdma_post_ud_send(link->id, NULL, &link->frame, length, link->memory, 0,
                                  link->route, link->remote_qp) == 0, "rdma_post_ud_send");
    else
        require(rdma_post_send(link->id, NULL, &link->frame, length, link->memory, 0) == 0,
                "rdma_post_send");
    require(rdma_get_send_comp(link->id, &completion) == 1, "rdma_get_send_comp");
    require_success(&completion);
}

static void run_sender(int is_ud, const char *host, const char *port, long count, double rate,
                       int connections)
{
    struct sigaction on_term = { .sa_handler = stop, .sa_flags = SA_RESTART };
    struct connection *links = calloc(connections, sizeof *links);
    long sent;

    require(links != NULL, "calloc");
    require(sigaction(SIGTERM, &on_term, NULL) == 0, "sigaction");
    for (int i = 0; i < connections; i++)
        dial(&links[i], is_ud, host, port);
    for (sent = 0; sent < count && !stopping; sent++) {
        for (int i = 0; i < connections; i++) {
            fill(&links[i].frame, i, sent);
            send_frame(&links[i]);
        }
        sleep_seconds(1 / rate);
    }
    for (int i = 0; i < connections && !is_ud; i++)
        rdma_disconnect(links[i].id);
    printf("%ld\n", sent);
}

static void print_frame(const char *bytes, size_t length)
{
    struct frame frame;

    require(length >= offsetof(struct frame, values) && length <= sizeof frame &&
            length % sizeof(double) == 0, "the frame's length");
    memcpy(&frame, bytes, length);
    printf("%" PRIu64 " %" PRId64 " %" PRId64, frame.sequence, frame.seconds, frame.nanoseconds);
    for (size_t i = 0; i < (length - offsetof(struct frame, values)) / sizeof(double); i++)
        printf(" %a", frame.values[i]);
    putchar('\n');
}

static void run_receiver(int is_ud, const char *host, const char *port, long count)
{
    static char buffers[POSTED_RECEIVES][GRH_BYTES + sizeof(struct frame)];
    struct rdma_cm_id *listener = open_endpoint(is_ud, host, port, RAI_PASSIVE), *id;
    struct rdma_conn_param all_zero = { 0 };
    size_t header = is_ud ? GRH_BYTES : 0, capacity = header + sizeof(struct frame);
    struct ibv_mr *memory;

    require(rdma_listen(listener, 1) == 0, "rdma_listen");
    fputs("Listening\n", stderr);
    require(rdma_get_request(listener, &id) == 0, "rdma_get_request");
    memory = rdma_reg_msgs(id, buffers, sizeof buffers);
    require(memory != NULL, "rdma_reg_msgs");

    /* The sender gets no retries, so a frame that comes before the receives breaks the link. */
    require(rdma_accept(id, &all_zero) == 0, "rdma_accept");
    sleep_seconds(0.3);
    for (int i = 0; i < POSTED_RECEIVES; i++)
        require(rdma_post_recv(id, buffers[i], buffers[i], capacity, memory) == 0, "rdma_post_recv");

    for (long received = 0; received < count; received++) {
        struct ibv_wc completion;
        char *buffer;

        require(rdma_get_recv_comp(id, &completion) == 1, "rdma_get_recv_comp");
        require_success(&completion);
        buffer = (char *) (uintptr_t) completion.wr_id;
        print_frame(buffer + header, completion.byte_len - header);
        require(rdma_post_recv(id, buffer, buffer, capacity, memory) == 0, "rdma_post_recv");
    }
    if (!is_ud)
        rdma_disconnect(id);
}

int main(int argc, char **argv)
{
    if (argc == 8 && strcmp(argv[1], "send") == 0) {
        run_sender(strcmp(argv[2], "ud") == 0, argv[3], argv[4], atol(argv[5]), atof(argv[6]),
                   atoi(argv[7]));
    } else if (argc == 6 && strcmp(argv[1], "receive") == 0) {
        run_receiver(strcmp(argv[2], "ud") == 0, argv[3], argv[4], atol(argv[5]));
    } else {
        fputs("usage: villas_peer send rc|ud HOST PORT COUNT RATE_HZ CONNECTIONS\n"
              "       villas_peer receive rc|ud HOST PORT COUNT\n", stderr);
        return 2;
    }
    return 0;
}
