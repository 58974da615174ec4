/* Connects over a Unix socket. The receiver's greeting carries the shared file's descriptor. */
#ifndef RDMC_SHM_SETUP_H
#define RDMC_SHM_SETUP_H

#include <sys/mman.h>
#include <unistd.h>

#include "shm.h"

/* An ancillary-data buffer with room to pass one descriptor with SCM_RIGHTS. */
typedef union {
    size_t alignment;
    char bytes[CMSG_SPACE(sizeof(int))];
} rdmc_shm_rights;

static inline void rdmc_shm_close(int *descriptor) {
    if (*descriptor >= 0) {
        close(*descriptor);
        *descriptor = -1;
    }
}

static inline bool rdmc_shm_fail(rdmc_shm *shm, const char *action) {
    const char *remedy = "Check the path, and this process's limits on files and memory.";
    if (errno == ENOENT || errno == ECONNREFUSED) {
        remedy = "Check that the folder exists, and that one side listens at this path.";
    } else if (errno == EACCES) {
        remedy = "Check the folder's permissions, and the listener's rdma.shm.access.";
    } else if (errno == EADDRINUSE) {
        remedy = "Stop the program that has it, or choose another path.";
    } else if (errno == EAGAIN || errno == EPIPE || errno == ECONNRESET) {
        remedy = "The peer is busy or has gone: see its log.";
    }
    return rdmc_fail(&shm->wire.fault, "Cannot %s: %s. %s", action, strerror(errno), remedy);
}

static inline int rdmc_shm_socket(void) {
    return socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

static inline const struct sockaddr *rdmc_shm_name(rdmc_shm *shm, const char *path) {
    shm->path.sun_family = AF_UNIX;
    memcpy(shm->path.sun_path, path, strlen(path) + 1); /* rdmc_open has checked that it fits. */
    return (const struct sockaddr *)&shm->path;
}

/* Removes a socket that a crash left behind, and never any other file. */
static inline void rdmc_shm_remove_stale(rdmc_shm *shm, const char *path) {
    struct stat file;
    int probe = rdmc_shm_socket();
    if (lstat(path, &file) == 0 && S_ISSOCK(file.st_mode) &&
        connect(probe, rdmc_shm_name(shm, path), sizeof shm->path) != 0 && errno == ECONNREFUSED) {
        unlink(path);
    }
    rdmc_shm_close(&probe);
}

static inline bool rdmc_shm_listen(rdmc_wire *wire, const char *path) {
    rdmc_shm *shm = (rdmc_shm *)wire;
    if (shm->listener >= 0) {
        return true;
    }
    rdmc_shm_remove_stale(shm, path);
    shm->listener = rdmc_shm_socket();
    /* Nobody can connect before listen, so the mode is set in time. */
    if (shm->listener < 0 || bind(shm->listener, rdmc_shm_name(shm, path), sizeof shm->path) != 0 ||
        lstat(path, &shm->socket_file) != 0 || chmod(path, wire->socket_mode) != 0 ||
        listen(shm->listener, 4) != 0) {
        rdmc_shm_fail(shm, "listen");
        rdmc_shm_close(&shm->listener);
        return false;
    }
    return true;
}

static inline void rdmc_shm_stop_listening(rdmc_wire *wire) {
    rdmc_shm *shm = (rdmc_shm *)wire;
    struct stat file;
    if (shm->listener >= 0 && lstat(shm->path.sun_path, &file) == 0 &&
        file.st_dev == shm->socket_file.st_dev && file.st_ino == shm->socket_file.st_ino) {
        unlink(shm->path.sun_path);
    }
    rdmc_shm_close(&shm->listener);
}

/* Touching a file that the peer has shortened raises SIGBUS, so its size must be sealed. */
static inline bool rdmc_shm_map(rdmc_shm *shm, int file) {
    int seals = fcntl(file, F_GET_SEALS);
    off_t bytes = lseek(file, 0, SEEK_END);
    if (seals < 0 || !(seals & F_SEAL_SHRINK) || bytes <= RDMC_SHM_REGION ||
        bytes - RDMC_SHM_REGION > RDMC_MAX_REGION_BYTES) {
        return rdmc_violation(&shm->wire.fault, "no sealed shared memory of a possible size");
    }
    void *memory =
        mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file, 0);
    if (memory == MAP_FAILED) {
        return rdmc_shm_fail(shm, "map shared memory");
    }
    shm->file = (uint8_t *)memory;
    shm->file_bytes = (size_t)bytes;
    rdmc_region region = {shm->file + RDMC_SHM_REGION, RDMC_SHM_REGION, 0};
    rdmc_region read_region = {shm->file + RDMC_SHM_READ_REGION, RDMC_SHM_READ_REGION, 0};
    shm->wire.connection.region = region;
    shm->wire.connection.read_region = read_region;
    return true;
}

/*
 * Creates the shared file. Its blocks are reserved now, so that a lack of memory is an error here
 * and not a SIGBUS later.
 */
static inline bool rdmc_shm_create(rdmc_shm *shm, int *file) {
    *file = memfd_create("rdmc", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (*file < 0 || fallocate(*file, 0, 0, RDMC_SHM_REGION + (off_t)shm->wire.region_bytes) != 0 ||
        fcntl(*file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
        return rdmc_shm_fail(shm, "make shared memory");
    }
    return rdmc_shm_map(shm, *file);
}

static inline struct msghdr rdmc_shm_packet(struct iovec *content, rdmc_shm_rights *rights) {
    struct msghdr packet;
    memset(&packet, 0, sizeof packet);
    packet.msg_iov = content;
    packet.msg_iovlen = 1;
    if (rights != NULL) {
        packet.msg_control = memset(rights, 0, sizeof *rights);
        packet.msg_controllen = CMSG_LEN(sizeof(int)); /* The kernel drops further descriptors. */
    }
    return packet;
}

static inline bool rdmc_shm_send_packet(rdmc_shm *shm, uint8_t *bytes, size_t size, int file) {
    rdmc_shm_rights rights;
    struct iovec content = {bytes, size};
    struct msghdr packet = rdmc_shm_packet(&content, file >= 0 ? &rights : NULL);
    struct cmsghdr *header = CMSG_FIRSTHDR(&packet);
    if (header != NULL) {
        header->cmsg_level = SOL_SOCKET;
        header->cmsg_type = SCM_RIGHTS;
        header->cmsg_len = CMSG_LEN(sizeof file);
        memcpy(CMSG_DATA(header), &file, sizeof file);
    }
    return sendmsg(shm->socket, &packet, MSG_NOSIGNAL) >= 0 || rdmc_shm_fail(shm, "greet the peer");
}

static inline ssize_t rdmc_shm_take_packet(rdmc_shm *shm, uint8_t *bytes, size_t size, int *file) {
    rdmc_shm_rights rights;
    struct iovec content = {bytes, size};
    struct msghdr packet = rdmc_shm_packet(&content, &rights);
    ssize_t got = recvmsg(shm->socket, &packet, MSG_CMSG_CLOEXEC);
    struct cmsghdr *header = got < 0 ? NULL : CMSG_FIRSTHDR(&packet);
    if (header != NULL && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS) {
        memcpy(file, CMSG_DATA(header), sizeof *file);
    }
    return got;
}

static inline bool rdmc_shm_greet(rdmc_shm *shm) {
    uint8_t greeting[RDMC_GREETING_BYTES];
    int file = -1;
    rdmc_greeting_write(greeting, shm->wire.role);
    bool greeted = (shm->wire.role == RDMC_SENDER || rdmc_shm_create(shm, &file)) &&
                   rdmc_shm_send_packet(shm, greeting, sizeof greeting, file);
    rdmc_shm_close(&file);
    return greeted;
}

static inline bool rdmc_shm_dial(rdmc_wire *wire, const char *path) {
    rdmc_shm *shm = (rdmc_shm *)wire;
    wire->connection.begun = true;
    shm->socket = rdmc_shm_socket();
    if (shm->socket < 0 || connect(shm->socket, rdmc_shm_name(shm, path), sizeof shm->path) != 0) {
        return rdmc_shm_fail(shm, "connect");
    }
    return rdmc_shm_greet(shm);
}

static inline bool rdmc_shm_accept(rdmc_shm *shm) {
    shm->socket = accept4(shm->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (shm->socket < 0) {
        return errno != EAGAIN && errno != EINTR && rdmc_shm_fail(shm, "accept a peer");
    }
    shm->wire.connection.begun = true;
    return true;
}

static inline bool rdmc_shm_meet(rdmc_wire *wire) {
    rdmc_shm *shm = (rdmc_shm *)wire;
    uint8_t packet[RDMC_REFUSAL_BYTES];
    int file = -1;
    if (shm->socket < 0 && !rdmc_shm_accept(shm)) {
        return false;
    }
    ssize_t size = rdmc_shm_take_packet(shm, packet, sizeof packet, &file);
    if (size < 0) {
        return errno != EAGAIN && errno != EINTR && rdmc_shm_fail(shm, "read the peer's greeting");
    }
    if (size == 0) {
        rdmc_fail(&wire->fault, "The peer hung up before it greeted. See its log.");
    }
    bool met = rdmc_greeting_check(&wire->fault, wire->role, packet, (size_t)size) &&
               (wire->role != RDMC_SENDER || rdmc_shm_map(shm, file)) &&
               (shm->listener < 0 || rdmc_shm_greet(shm));
    rdmc_shm_close(&file);
    if (!met && shm->listener >= 0) {
        size_t refusal_bytes = rdmc_refusal_write(packet, wire->role, wire->fault.text);
        rdmc_shm_send_packet(shm, packet, refusal_bytes, -1);
    }
    return met;
}

static inline bool rdmc_shm_attach(rdmc_wire *wire, uint64_t address, uint32_t key, uint32_t bytes,
                                   bool needs_reads) {
    (void)key, (void)needs_reads;
    return (address == RDMC_SHM_REGION && bytes <= ((rdmc_shm *)wire)->file_bytes - address) ||
           rdmc_violation(&wire->fault, "a region outside its shared memory");
}

static inline void rdmc_shm_hang_up(rdmc_wire *wire, int linger_ms) {
    rdmc_shm *shm = (rdmc_shm *)wire;
    (void)linger_ms; /* No need to wait: what was sent stays in the peer's mapping. */
    if (shm->file != NULL) {
        munmap(shm->file, shm->file_bytes);
        shm->file = NULL;
    }
    rdmc_shm_close(&shm->socket);
    shm->messages_sent = shm->messages_taken = shm->taken_at_check = 0;
}

static inline rdmc_wire *rdmc_shm_init(rdmc_shm *shm, rdmc_role role) {
    static const rdmc_wire_calls calls = {
        rdmc_shm_listen,     rdmc_shm_dial,        rdmc_shm_meet,
        rdmc_shm_attach,     rdmc_shm_hang_up,     rdmc_shm_stop_listening,
        rdmc_shm_receive,    rdmc_shm_has_room,    rdmc_shm_send,
        rdmc_shm_announce,   rdmc_shm_start_read,  rdmc_shm_read_result,
        rdmc_shm_check_peer, rdmc_shm_arm,         rdmc_shm_descriptors,
        rdmc_shm_disarm};
    const rdmc_shm_side sender = {128, 384, 4096}, receiver = {256, 512, 8192};
    shm->wire.calls = &calls;
    shm->listener = shm->socket = -1;
    shm->ours = role == RDMC_SENDER ? sender : receiver;
    shm->theirs = role == RDMC_SENDER ? receiver : sender;
    return &shm->wire;
}

#endif
