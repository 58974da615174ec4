/*
 * Raises IBV_EVENT_QP_LAST_WQE_REACHED when a profile says, as libibverbs/man/ibv_get_async_event.3
 * has it for a queue pair on a shared receive queue. A context's descriptor becomes an epoll set of
 * the real one and a timer, so that a program that sleeps on it wakes for either.
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "rules.h"

typedef struct stream {
    struct stream *next;
    struct ibv_context *context;
    int real;
    int timer;
} stream;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static stream *streams;

/* Hold the lock. */
static stream **link_to(struct ibv_context *context) {
    stream **link = &streams;
    while ((*link)->context != context) {
        link = &(*link)->next;
    }
    return link;
}

void adapter_take_events(struct ibv_context *context) {
    stream *made = malloc(sizeof *made);
    int both = epoll_create1(EPOLL_CLOEXEC), timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    struct epoll_event readable = {.events = EPOLLIN};
    if (made == NULL || fcntl(context->async_fd, F_SETFL, O_NONBLOCK) != 0 ||
        epoll_ctl(both, EPOLL_CTL_ADD, context->async_fd, &readable) != 0 ||
        epoll_ctl(both, EPOLL_CTL_ADD, timer, &readable) != 0) {
        adapter_abort("Cannot watch a device's events: %m.");
    }
    pthread_mutex_lock(&lock);
    *made = (stream){streams, context, context->async_fd, timer};
    streams = made;
    context->async_fd = both;
    pthread_mutex_unlock(&lock);
}

int ibv_close_device(struct ibv_context *context) {
    pthread_mutex_lock(&lock);
    stream **link = link_to(context), *gone = *link;
    *link = gone->next;
    pthread_mutex_unlock(&lock);
    close(gone->timer);
    close(context->async_fd);
    context->async_fd = gone->real;
    free(gone);
    return REAL(ibv_close_device)(context);
}

void adapter_schedule_events(struct ibv_context *context) {
    pthread_mutex_lock(&lock);
    int64_t due_ms = adapter_next_flush_ms(context);
    struct itimerspec due = {.it_value = {due_ms / 1000, due_ms % 1000 * 1000000}};
    timerfd_settime((*link_to(context))->timer, TFD_TIMER_ABSTIME, &due, NULL);
    pthread_mutex_unlock(&lock);
}

/* It never waits. */
int ibv_get_async_event(struct ibv_context *context, struct ibv_async_event *event) {
    event->element.qp = adapter_take_flushed(context);
    adapter_schedule_events(context);
    if (event->element.qp != NULL) {
        event->event_type = IBV_EVENT_QP_LAST_WQE_REACHED;
        return 0;
    }
    struct verbs_context real = *verbs_get_ctx(context);
    pthread_mutex_lock(&lock);
    real.context.async_fd = (*link_to(context))->real;
    pthread_mutex_unlock(&lock);
    int result = REAL(ibv_get_async_event)(&real.context, event);
    /* Soft-RoCE's own would come before the profile's flush. */
    if (result == 0 && event->event_type == IBV_EVENT_QP_LAST_WQE_REACHED) {
        REAL(ibv_ack_async_event)(event);
        return -1;
    }
    return result;
}

void ibv_ack_async_event(struct ibv_async_event *event) {
    if (event->event_type != IBV_EVENT_QP_LAST_WQE_REACHED) {
        REAL(ibv_ack_async_event)(event);
    }
}
