/*
 * The rules that the wrappers make Soft-RoCE keep. A path in these files is in rdma-core, unless it
 * starts with linux/, which stands for the kernel's drivers/infiniband/.
 */
#ifndef RULES_H
#define RULES_H

#include <dlfcn.h>
#include <errno.h>
#include <infiniband/verbs.h>
#include <stdbool.h>

#include "adapters.h"

typedef struct {
    const char *name;
    uint32_t inline_bytes;       /* The most that a queue pair gets, unless mlx5_queues is set. */
    bool mlx5_queues;            /* The inline size and the depth limit each other. */
    bool refuses_without_errno;  /* ibv_create_qp leaves errno as it was. */
    bool lacks_shared_receives;  /* It reports max_srq_wr all the same. */
    bool loses_flushed_receives; /* Those of a shared receive queue. */
    bool iwarp;
    bool infiniband;
} adapter_profile;

typedef enum {
    NO_FAULT,
    REMOVED,           /* The device has been taken from under its open objects. */
    CUT_FRAMES,        /* Each frame takes a shared receive, and its last packet never comes. */
    NO_SUBNET_MANAGER, /* Nobody answers a query for a route. */
    NEW_LID,           /* The peers have come back with other LIDs. */
    SMALL_PORT_MTU     /* The port's MTU is 1,024, which is less than that of a dialler's path. */
} adapter_fault;

/* On InfiniBand a switch may have a smaller MTU than both ports, and Soft-RoCE's port has 4,096. */
enum { INFINIBAND_PATH_MTU = IBV_MTU_2048, INFINIBAND_LID = 7 };

const adapter_profile *adapter(void);

/* Whether this fault is on. If so, it counts as having struck. */
bool adapter_suffers(adapter_fault fault);

/* Ends the program for something that an adapter would not forgive. */
__attribute__((noreturn, format(printf, 1, 2))) void adapter_abort(const char *format, ...);

/* Makes the device show the profile's transport. It outlives a change of profile. */
void adapter_disguise(struct ibv_device *device);

/* Routes a context's posts and polls through the rules. */
void adapter_take_fast_path(struct ibv_context *context);

/* What a destroy returns, given the real one's result. */
int adapter_destroyed(int result);

/* The wrapped function. It leaves a stale EAGAIN in errno, as a drained event channel does. */
#define REAL(function) ((__typeof__(&function))real_function(#function))

static inline void *real_function(const char *name) {
    void *library = dlopen(REAL_LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
    void *function = library != NULL ? dlsym(library, name) : NULL;
    if (function == NULL) {
        adapter_abort("%s lacks %s. Build the wrappers again.", REAL_LIBRARY, name);
    }
    errno = EAGAIN;
    return function;
}

#endif
