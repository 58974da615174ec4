/* The profiles, and which one is in force. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rules.h"

#define COUNT(array) (sizeof array / sizeof array[0])

static const adapter_profile PROFILES[] = {
    /* providers/mlx5/verbs.c: mlx5_calc_sq_size. */
    {.name = "mlx5", .mlx5_queues = true},

    /*
     * providers/bnxt_re/bnxt_re-abi.h: BNXT_RE_MAX_INLINE_SIZE. In providers/bnxt_re/verbs.c,
     * bnxt_re_alloc_qpslab drops the error, and bnxt_re_poll_err_rcqe skips a flushed receive.
     */
    {.name = "bnxt_re",
     .inline_bytes = 96,
     .refuses_without_errno = true,
     .loses_flushed_receives = true},

    /*
     * An E810. providers/irdma/uverbs.c holds a queue pair to IRDMA_MAX_INLINE_DATA_SIZE of
     * linux/hw/irdma/. providers/irdma/umain.c gives it no create_srq, though irdma_query_device in
     * a recent linux/hw/irdma/verbs.c reports max_srq_wr for every generation.
     */
    {.name = "irdma", .inline_bytes = 101, .lacks_shared_receives = true},

    /* providers/irdma/i40iw_hw.h: I40IW_MAX_INLINE_DATA_SIZE, of an X722. */
    {.name = "iwarp", .inline_bytes = 48, .iwarp = true},

    /* A ConnectX on InfiniBand. */
    {.name = "infiniband", .mlx5_queues = true, .infiniband = true}};

static const char *const FAULTS[] = {[NO_FAULT] = "",
                                     [REMOVED] = "removed",
                                     [CUT_FRAMES] = "cut-frames",
                                     [NO_SUBNET_MANAGER] = "no-subnet-manager",
                                     [NEW_LID] = "new-lid",
                                     [SMALL_PORT_MTU] = "small-port-mtu"};

static const adapter_profile *_Atomic profile;
static _Atomic adapter_fault fault;
static _Atomic int strikes;

void adapter_use(const char *words) {
    char profile_name[32] = "", fault_name[32] = "";
    size_t p = 0, f = 0;
    sscanf(words, "%31s %31s", profile_name, fault_name);
    while (p < COUNT(PROFILES) && strcmp(PROFILES[p].name, profile_name) != 0) {
        p++;
    }
    while (f < COUNT(FAULTS) && strcmp(FAULTS[f], fault_name) != 0) {
        f++;
    }
    if (p == COUNT(PROFILES) || f == COUNT(FAULTS)) {
        adapter_abort("'%s' is no profile and fault. See lab/adapters/profiles.c.", words);
    }
    strikes = 0;
    profile = &PROFILES[p];
    fault = (adapter_fault)f;
}

__attribute__((constructor)) static void use_the_environment(void) {
    const char *words = getenv("RDMA_TEST_ADAPTER");
    adapter_use(words != NULL ? words : PROFILES[0].name);
}

const adapter_profile *adapter(void) {
    return profile;
}

bool adapter_suffers(adapter_fault which) {
    bool suffers = fault == which;
    strikes += suffers;
    return suffers;
}

int adapter_strikes(void) {
    return strikes;
}

void adapter_abort(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("Adapter profile: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    abort();
}
