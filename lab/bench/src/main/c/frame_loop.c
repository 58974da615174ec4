/*
 * Sends bursts of frames through memory_verbs.c and receives them, as FrameCost.java does, with
 * nothing but verbs. It prints the processor's nanoseconds to send a frame, and to receive one.
 */
#define _GNU_SOURCE
#include <infiniband/verbs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BURST = 64, RECEIVES = 512, BUFFER_BYTES = 128 };

typedef struct {
    uint64_t sequence;
    int64_t origin[2];
    double values[10];
} frame;

typedef union {
    frame frame;
    uint8_t bytes[BUFFER_BYTES];
} __attribute__((aligned(64))) buffer;

static buffer outgoing[BURST], incoming[RECEIVES];
static struct ibv_sge send_elements[BURST], receive_elements[RECEIVES];
static struct ibv_send_wr sends[BURST];
static struct ibv_recv_wr receives[RECEIVES];
static frame sample;

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "Cannot %s.\n", what);
        exit(1);
    }
}

static double nanoseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static struct ibv_qp *make_queue_pair(struct ibv_pd *pd) {
    struct ibv_cq *cq = ibv_create_cq(pd->context, RECEIVES, NULL, NULL, 0);
    return ibv_create_qp(pd, &(struct ibv_qp_init_attr){.send_cq = cq, .recv_cq = cq});
}

/* The requests are written once, since every frame has the same length. */
static void prepare(struct ibv_qp *receiver) {
    struct ibv_recv_wr *bad;
    for (int i = 0; i < BURST; i++) {
        send_elements[i] = (struct ibv_sge){(uintptr_t)&outgoing[i], sizeof(frame), 0};
        sends[i] = (struct ibv_send_wr){.next = i + 1 < BURST ? &sends[i + 1] : NULL,
                                        .sg_list = &send_elements[i],
                                        .num_sge = 1,
                                        .opcode = IBV_WR_SEND,
                                        .send_flags = i + 1 < BURST ? 0 : IBV_SEND_SIGNALED};
    }
    for (int i = 0; i < RECEIVES; i++) {
        receive_elements[i] = (struct ibv_sge){(uintptr_t)&incoming[i], BUFFER_BYTES, 0};
        receives[i] = (struct ibv_recv_wr){(uint64_t)i, NULL, &receive_elements[i], 1};
        require(ibv_post_recv(receiver, &receives[i], &bad) == 0, "post a receive");
    }
}

static void send_burst(struct ibv_qp *qp, uint64_t first) {
    struct ibv_send_wr *bad;
    struct ibv_wc done;
    for (int i = 0; i < BURST; i++) {
        outgoing[i].frame = sample;
        outgoing[i].frame.sequence = first + (uint64_t)i;
        outgoing[i].frame.values[9] = (double)(int64_t)(first + (uint64_t)i);
    }
    require(ibv_post_send(qp, sends, &bad) == 0, "post the sends");
    require(ibv_poll_cq(qp->send_cq, 1, &done) == 1 && done.status == IBV_WC_SUCCESS, "send");
}

static void receive_burst(struct ibv_qp *qp, uint64_t first) {
    struct ibv_wc done[BURST];
    struct ibv_recv_wr *used = NULL, *bad;
    require(ibv_poll_cq(qp->recv_cq, BURST, done) == BURST, "receive a whole burst");
    for (int i = 0; i < BURST; i++) {
        const frame *in = &incoming[done[i].wr_id].frame;
        require(done[i].status == IBV_WC_SUCCESS && done[i].byte_len == sizeof(frame) &&
                    in->sequence == first + (uint64_t)i &&
                    in->values[9] == (double)(int64_t)in->sequence,
                "find the next frame");
        receives[done[i].wr_id].next = used;
        used = &receives[done[i].wr_id];
    }
    require(ibv_post_recv(qp, used, &bad) == 0, "post the receives");
}

int main(int argc, char **argv) {
    require(argc == 2, "run without MILLISECONDS");
    for (int i = 0; i < 10; i++) {
        sample.values[i] = argc + i;
    }
    struct ibv_pd *pd = ibv_alloc_pd(ibv_open_device(NULL));
    struct ibv_qp *sender = make_queue_pair(pd), *receiver = make_queue_pair(pd);
    ibv_modify_qp(sender, &(struct ibv_qp_attr){.dest_qp_num = receiver->qp_num}, IBV_QP_DEST_QPN);
    prepare(receiver);

    uint64_t frames = 0;
    double sending = 0, receiving = 0, length = 1e6 * atof(argv[1]);
    double processor = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    for (double start = nanoseconds(CLOCK_MONOTONIC); sending + receiving < length; frames += BURST) {
        send_burst(sender, frames);
        double sent = nanoseconds(CLOCK_MONOTONIC);
        receive_burst(receiver, frames);
        double received = nanoseconds(CLOCK_MONOTONIC);
        sending += sent - start;
        receiving += received - sent;
        start = received;
    }
    processor = nanoseconds(CLOCK_THREAD_CPUTIME_ID) - processor;
    double each = processor / (sending + receiving) / (double)frames;
    printf("%.3f\n%.3f\n", each * sending, each * receiving);
    return 0;
}
