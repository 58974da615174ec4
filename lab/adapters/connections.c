/* What rdma_cm reports on InfiniBand: partitions, LIDs, and paths from the subnet manager. */
#include <rdma/rdma_cma.h>

#include "rules.h"

/*
 * IPoIB has an interface, and so a subnet, for each partition. Here an IPv4 address's third byte
 * picks it, and other addresses are in the default partition.
 */
static uint16_t partition_of(struct rdma_cm_id *id) {
    const struct sockaddr_in *local = &id->route.addr.src_sin;
    return local->sin_family == AF_INET ? 0x8100 | (be32toh(local->sin_addr.s_addr) >> 8 & 0xff)
                                        : 0xffff;
}

/* An adapter drops a datagram from another partition. Soft-RoCE drops one with another Q_Key. */
static uint32_t qkey_of(struct rdma_cm_id *id) {
    return RDMA_UDP_QKEY ^ partition_of(id);
}

/* librdmacm/cma.c: ucma_query_route and ucma_convert_path fill these in. */
static void disguise_route(struct rdma_cm_id *id) {
    id->route.addr.addr.ibaddr.pkey = htobe16(partition_of(id));
    for (int i = 0; i < id->route.num_paths; i++) {
        id->route.path_rec[i].pkey = htobe16(partition_of(id));
        id->route.path_rec[i].mtu = INFINIBAND_PATH_MTU;
    }
}

static void disguise_event(struct rdma_cm_event *event) {
    disguise_route(event->id);
    /* linux/core/cma.c: cma_query_handler turns a query with no answer into ROUTE_ERROR. */
    if (event->event == RDMA_CM_EVENT_ROUTE_RESOLVED && adapter_suffers(NO_SUBNET_MANAGER)) {
        event->event = RDMA_CM_EVENT_ROUTE_ERROR;
        event->status = -ETIMEDOUT;
    }
    bool names_destination =
        event->event == RDMA_CM_EVENT_ESTABLISHED || event->event == RDMA_CM_EVENT_MULTICAST_JOIN;
    if (names_destination && event->id->qp_type == IBV_QPT_UD) {
        event->param.ud.qkey = qkey_of(event->id);
        event->param.ud.ah_attr.dlid = INFINIBAND_LID + adapter_suffers(NEW_LID);
    }
}

int rdma_get_cm_event(struct rdma_event_channel *channel, struct rdma_cm_event **event) {
    int result = REAL(rdma_get_cm_event)(channel, event);
    if (result == 0 && (*event)->id->verbs != NULL) {
        adapter_disguise((*event)->id->verbs->device);
        if (adapter()->infiniband) {
            disguise_event(*event);
        }
    }
    return result;
}

int rdma_bind_addr(struct rdma_cm_id *id, struct sockaddr *local) {
    int result = REAL(rdma_bind_addr)(id, local);
    if (result == 0 && id->verbs != NULL) {
        adapter_disguise(id->verbs->device);
    }
    return result;
}

/* librdmacm/cma.c: ucma_init_ud_qp gives a queue pair the partition of its id. */
int rdma_create_qp(struct rdma_cm_id *id, struct ibv_pd *domain, struct ibv_qp_init_attr *asked) {
    int result = REAL(rdma_create_qp)(id, domain, asked);
    if (result == 0 && adapter()->infiniband && id->qp_type == IBV_QPT_UD &&
        ibv_modify_qp(id->qp, &(struct ibv_qp_attr){.qkey = qkey_of(id)}, IBV_QP_QKEY) != 0) {
        adapter_abort("Soft-RoCE refuses a new Q_Key, which stands in for the partition.");
    }
    return result;
}
