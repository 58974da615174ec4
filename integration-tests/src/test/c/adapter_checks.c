/*
 * Checks the C header's verbs under the adapter profiles of lab/adapters, in the guest. Build it
 * with -fPIC -Wl,--wrap=rdma_connect,--wrap=rdma_accept. Usage: adapter_checks ADDRESS NOBODY
 */
#include "two_links.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <malloc.h>

#include "adapters.h"

/* It is linked with the real libraries, as any program is, and finds these in the wrappers. */
#pragma weak adapter_use
#pragma weak adapter_strikes

static bool ask_for_no_retries;

int __real_rdma_connect(struct rdma_cm_id *id, struct rdma_conn_param *terms);
int __real_rdma_accept(struct rdma_cm_id *id, struct rdma_conn_param *terms);

/* Each side then tells the other what VILLASnode does. */
static struct rdma_conn_param *as_asked(struct rdma_conn_param *terms) {
    if (ask_for_no_retries) {
        terms->retry_count = terms->rnr_retry_count = 0;
    }
    return terms;
}

int __wrap_rdma_connect(struct rdma_cm_id *id, struct rdma_conn_param *terms) {
    return __real_rdma_connect(id, as_asked(terms));
}

int __wrap_rdma_accept(struct rdma_cm_id *id, struct rdma_conn_param *terms) {
    return __real_rdma_accept(id, as_asked(terms));
}

static struct ibv_qp_attr live(rdmc_link *link) {
    struct ibv_qp_attr attributes;
    struct ibv_qp_init_attr initial;
    int mask = IBV_QP_AV | IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY;
    CHECK(ibv_query_qp(rdmc_queues_of(link->wire)->pair, &attributes, mask, &initial) == 0);
    return attributes;
}

static size_t open_descriptors(void) {
    size_t count = 0;
    DIR *descriptors = opendir("/proc/self/fd");
    while (readdir(descriptors) != NULL) {
        count++;
    }
    closedir(descriptors);
    return count;
}

static void stream(size_t step) {
    for (size_t size = 0; size <= sizeof noise; size += step) {
        CHECK(send_noise(size) == RDMC_OK);
        CHECK(rdmc_bytes_equal(next_record().value, (rdmc_bytes){noise, size}));
        rdmc_acknowledge(&receiver);
    }
    UNTIL(rdmc_unacknowledged(&sender) == 0) {}
}

static void default_peers_stream_under_each_profile(void) {
    const char *profiles[] = {"mlx5", "bnxt_re", "irdma", "infiniband"};
    for (size_t i = 0; i < sizeof profiles / sizeof *profiles; i++) {
        adapter_use(profiles[i]);
        open_pair((rdmc_options){0}, (rdmc_options){0});
        UNTIL(try_both()) {}
        stream(100);
        close_pair();
        /* In this ring most records are fetched with READ. */
        open_pair((rdmc_options){.listen = address}, (rdmc_options){.ring_bytes = 4096});
        UNTIL(try_both()) {}
        stream(1000);
        close_pair();
    }
}

static void iwarp_is_refused_by_a_listener_and_a_dialler(void) {
    adapter_use("iwarp");
    CHECK(rdmc_open(&receiver, RDMC_RECEIVER, &(rdmc_options){.listen = address}) == RDMC_REFUSED);
    CHECK(says(&receiver, "iWARP") && says(&receiver, "RoCE"));
    CHECK(rdmc_open(&sender, RDMC_SENDER, &(rdmc_options){.connect = address}) == RDMC_OK);
    CHECK(rdmc_connect(&sender, 60000) == RDMC_REFUSED && says(&sender, "iWARP"));
}

static void a_wildcard_listener_tells_a_peer_that_came_through_iwarp(void) {
    char wildcard[32];
    snprintf(wildcard, sizeof wildcard, "0.0.0.0%s", strrchr(address, ':'));
    CHECK(rdmc_open(&receiver, RDMC_RECEIVER, &(rdmc_options){.listen = wildcard}) == RDMC_OK);
    CHECK(rdmc_open(&sender, RDMC_SENDER, &(rdmc_options){.connect = address}) == RDMC_OK);
    /* Only the listener is to see iWARP, so the links take turns. */
    for (int64_t end = rdmc_deadline(60000); !says(&sender, "iWARP"); poll(NULL, 0, 1)) {
        adapter_use("mlx5");
        CHECK(rdmc_connect(&sender, 0) == RDMC_DOWN && rdmc_now() < end);
        adapter_use("iwarp");
        CHECK(rdmc_connect(&receiver, 0) == RDMC_DOWN);
    }
    CHECK(says(&sender, "The peer refuses") && says(&sender, "shared memory."));
}

static void a_removed_adapter_leaks_no_descriptor(void) {
    open_pair((rdmc_options){0}, (rdmc_options){0});
    UNTIL(try_both()) {} /* librdmacm keeps the device open from now on. */
    close_pair();
    size_t before = open_descriptors();
    open_pair((rdmc_options){0}, (rdmc_options){0});
    UNTIL(try_both()) {}
    adapter_use("mlx5 removed");
    close_pair();
    CHECK(adapter_strikes() > 0 && open_descriptors() == before);
}

static void a_path_above_the_listeners_mtu_is_refused_with_the_reason(void) {
    adapter_use("mlx5 small-port-mtu");
    open_pair((rdmc_options){0}, (rdmc_options){0});
    UNTIL(try_both() || says(&sender, "The peer refuses")) {}
    CHECK(says(&sender, "MTU of 4096") && says(&sender, "1024") && says(&sender, "same MTU."));
}

static void retry_counts_hold_whatever_the_peer_asks(void) {
    ask_for_no_retries = true;
    open_pair((rdmc_options){0}, (rdmc_options){0});
    UNTIL(try_both()) {}
    ask_for_no_retries = false;
    CHECK(live(&receiver).retry_cnt == 7 && live(&receiver).rnr_retry == 7);
    CHECK(live(&sender).retry_cnt == 7 && live(&sender).rnr_retry == 7);
}

static void a_diallers_class_and_ack_timeout_serve_both_directions(void) {
    open_pair((rdmc_options){.tos = 104, .ack_timeout = 14}, (rdmc_options){0});
    UNTIL(try_both()) {}
    CHECK(live(&sender).ah_attr.grh.traffic_class == 104 && live(&sender).timeout == 14);
    /* The request adds the device's own delay, which is 15 on Soft-RoCE. */
    CHECK(live(&receiver).ah_attr.grh.traffic_class == 104 && live(&receiver).timeout <= 16);
}

static void a_listeners_class_and_ack_timeout_serve_its_own_direction(void) {
    open_pair((rdmc_options){0}, (rdmc_options){.tos = 72, .ack_timeout = 15});
    UNTIL(try_both()) {}
    CHECK(live(&receiver).ah_attr.grh.traffic_class == 72 && live(&receiver).timeout == 15);
    CHECK(live(&sender).ah_attr.grh.traffic_class == 0 && live(&sender).timeout > 16);
    stream(5000);
}

static void a_dialler_comes_from_its_source_address(void) {
    CHECK(system("ip address add 192.0.2.77/24 dev fabric0") == 0);
    open_pair((rdmc_options){.source_address = "192.0.2.77"}, (rdmc_options){0});
    UNTIL(try_both()) {}
    struct in_addr from = rdmc_queues_of(receiver.wire)->id->route.addr.dst_sin.sin_addr;
    close_pair();
    CHECK(system("ip address delete 192.0.2.77/24 dev fabric0") == 0);
    CHECK(from.s_addr == inet_addr("192.0.2.77"));

    open_pair((rdmc_options){.source_address = "192.0.2.78"}, (rdmc_options){0});
    UNTIL(try_both() || says(&sender, "source_address")) {}
    CHECK(says(&sender, "source_address") && says(&sender, "192.0.2.78"));
}

/* With RDMAV_FORK_SAFE a child lacks each registered page, so nothing else may lie in one. */
static void registered_memory_has_its_pages_to_itself(void) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    open_pair((rdmc_options){0}, (rdmc_options){0});
    UNTIL(try_both()) {}
    struct ibv_mr *fragments = rdmc_queues_of(receiver.wire)->fragments;
    CHECK(fragments->length % page != 0 && (uintptr_t)fragments->addr % page == 0);
    CHECK(malloc_usable_size(fragments->addr) >= (fragments->length / page + 1) * page);
}

#define RUN_AS_MLX5(test) (adapter_use("mlx5"), RUN(test))

int main(int argc, char **argv) {
    start(argc, argv);
    RUN(default_peers_stream_under_each_profile);
    RUN(iwarp_is_refused_by_a_listener_and_a_dialler);
    RUN(a_path_above_the_listeners_mtu_is_refused_with_the_reason);
    RUN_AS_MLX5(a_wildcard_listener_tells_a_peer_that_came_through_iwarp);
    RUN_AS_MLX5(a_removed_adapter_leaks_no_descriptor);
    RUN_AS_MLX5(retry_counts_hold_whatever_the_peer_asks);
    RUN_AS_MLX5(a_diallers_class_and_ack_timeout_serve_both_directions);
    RUN_AS_MLX5(a_listeners_class_and_ack_timeout_serve_its_own_direction);
    RUN_AS_MLX5(a_dialler_comes_from_its_source_address);
    RUN_AS_MLX5(registered_memory_has_its_pages_to_itself);
    return 0;
}
