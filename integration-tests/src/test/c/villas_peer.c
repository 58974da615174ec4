/*
 * A peer that behaves on the wire as VILLASnode's infiniband node does: one SEND a sample, an
 * all-zero rdma_conn_param, receives posted late, no reading after a disconnect, and never a second
 * dial. It shares no code with the product.
 *
 *   villas_peer send    rc|ud HOST PORT COUNT RATE_HZ CONNECTIONS [FIRST_SEQUENCE]
 *   villas_peer receive rc|ud HOST PORT COUNT [OPTION...]
 *
 * A sender opens all its connections, then sends COUNT frames on each in turn, or fewer if it gets
 * SIGTERM. It prints how many that were. A receiver prints each frame as a line. Its options:
 *
 *   dial          Dial, as a node with out.address does. Otherwise it listens.
 *   loop          Send each frame back on the same connection, as a path from a node to itself does.
 *   stall=N,MS    After N frames, neither read nor post a receive for MS milliseconds.
 *   deregister    After COUNT frames, free the receives' memory and leave the queue pair up, as the
 *                 kernel does for a moment when a process dies.
 */
#define _POSIX_C_SOURCE 200809L

#include <inttypes.h>
#include <poll.h>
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

struct habits {
    int dials;
    int loops;
    int deregisters;
    long stall_after;
    long stall_ms;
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

static void prepare_to_send(struct connection *link, int is_ud)
{
    /* All-zero allows no retry, so one late ACK in a busy guest would break the link. Wait 9 min. */
    uint8_t ack_timeout = 27;

    require(is_ud || rdma_set_option(link->id, RDMA_OPTION_ID, RDMA_OPTION_ID_ACK_TIMEOUT,
                                     &ack_timeout, sizeof ack_timeout) == 0, "rdma_set_option");
    link->memory = rdma_reg_msgs(link->id, &link->frame, sizeof link->frame);
    require(link->memory != NULL, "rdma_reg_msgs");
}

static void dial(struct connection *link, int is_ud, const char *host, const char *port)
{
    struct rdma_conn_param all_zero = { 0 };

    link->id = open_endpoint(is_ud, host, port, 0);
    prepare_to_send(link, is_ud);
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

static void send_frame(struct connection *link, size_t length)
{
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
                       int connections, long first)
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
            fill(&links[i].frame, i, first + sent);
            send_frame(&links[i], offsetof(struct frame, values) + SENT_VALUES * sizeof(double));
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

static void accept_one(struct connection *link, int is_ud, const char *host, const char *port)
{
    struct rdma_cm_id *listener = open_endpoint(is_ud, host, port, RAI_PASSIVE);
    struct rdma_conn_param all_zero = { 0 };

    require(rdma_listen(listener, 1) == 0, "rdma_listen");
    fputs("Listening\n", stderr);
    require(rdma_get_request(listener, &link->id) == 0, "rdma_get_request");
    prepare_to_send(link, is_ud);
    require(rdma_accept(link->id, &all_zero) == 0, "rdma_accept");
}

static int disconnects_within(struct rdma_cm_id *id, int milliseconds)
{
    struct pollfd events = { .fd = id->channel->fd, .events = POLLIN };
    struct rdma_cm_event *event;
    int disconnected;

    if (poll(&events, 1, milliseconds) <= 0)
        return 0;
    require(rdma_get_cm_event(id->channel, &event) == 0, "rdma_get_cm_event");
    disconnected = event->event == RDMA_CM_EVENT_DISCONNECTED;
    rdma_ack_cm_event(event);
    return disconnected;
}

/* On a disconnect VILLASnode throws away the frames that it has not read yet. */
static struct ibv_wc await_frame(struct rdma_cm_id *id, long received)
{
    struct ibv_wc completion;

    for (int pause_ms = 0; !disconnects_within(id, pause_ms); pause_ms = 20) {
        int found = ibv_poll_cq(id->recv_cq, 1, &completion);

        require(found >= 0, "ibv_poll_cq");
        if (found) {
            require_success(&completion);
            return completion;
        }
    }
    fprintf(stderr, "Disconnected after %ld frames\n", received);
    exit(1);
}

static void run_receiver(int is_ud, const char *host, const char *port, long count,
                         struct habits habits)
{
    static char buffers[POSTED_RECEIVES][GRH_BYTES + sizeof(struct frame)];
    static struct connection link;
    size_t header = is_ud ? GRH_BYTES : 0, capacity = header + sizeof(struct frame);
    struct ibv_mr *memory;

    (habits.dials ? dial : accept_one)(&link, is_ud, host, port);
    fputs("Connected\n", stderr);
    memory = rdma_reg_msgs(link.id, buffers, sizeof buffers);
    require(memory != NULL, "rdma_reg_msgs");
    sleep_seconds(0.3);
    for (int i = 0; i < POSTED_RECEIVES; i++)
        require(rdma_post_recv(link.id, buffers[i], buffers[i], capacity, memory) == 0,
                "rdma_post_recv");

    for (long received = 0; received < count;) {
        struct ibv_wc completion = await_frame(link.id, received);
        char *buffer = (char *) (uintptr_t) completion.wr_id;
        size_t length = completion.byte_len - header;

        print_frame(buffer + header, length);
        if (habits.loops) {
            memcpy(&link.frame, buffer + header, length);
            send_frame(&link, length);
        }
        require(rdma_post_recv(link.id, buffer, buffer, capacity, memory) == 0, "rdma_post_recv");
        if (++received == habits.stall_after)
            sleep_seconds(habits.stall_ms / 1000.0);
    }
    if (habits.deregisters) {
        require(ibv_dereg_mr(memory) == 0, "ibv_dereg_mr");
        fputs("Deregistered\n", stderr);
        while (!disconnects_within(link.id, -1))
            continue;
    }
    if (!is_ud)
        rdma_disconnect(link.id);
}

static int parse_habits(char **options, struct habits *habits)
{
    for (; *options; options++) {
        if (strcmp(*options, "dial") == 0)
            habits->dials = 1;
        else if (strcmp(*options, "loop") == 0)
            habits->loops = 1;
        else if (strcmp(*options, "deregister") == 0)
            habits->deregisters = 1;
        else if (sscanf(*options, "stall=%ld,%ld", &habits->stall_after, &habits->stall_ms) != 2)
            return 0;
    }
    return 1;
}

int main(int argc, char **argv)
{
    struct habits habits = { 0 };

    /* Tests read the frames while they come. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    if ((argc == 8 || argc == 9) && strcmp(argv[1], "send") == 0) {
        run_sender(strcmp(argv[2], "ud") == 0, argv[3], argv[4], atol(argv[5]), atof(argv[6]),
                   atoi(argv[7]), argc == 9 ? atol(argv[8]) : 0);
    } else if (argc >= 6 && strcmp(argv[1], "receive") == 0 && parse_habits(argv + 6, &habits)) {
        run_receiver(strcmp(argv[2], "ud") == 0, argv[3], argv[4], atol(argv[5]), habits);
    } else {
        fputs("usage: villas_peer send rc|ud HOST PORT COUNT RATE_HZ CONNECTIONS [FIRST_SEQUENCE]\n"
              "       villas_peer receive rc|ud HOST PORT COUNT [dial] [loop] [stall=N,MS]"
              " [deregister]\n", stderr);
        return 2;
    }
    return 0;
}
