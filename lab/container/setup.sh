# shellcheck shell=bash disable=SC2154
# Supplies the container test with an engine, Compose and a base image. Needs ../setup.sh.

need_base_image() {
    local version
    version=$(cat "$lab/container/build-base" "$JAVA_HOME/release" | sha256sum | cut -c1-12)
    export RDMA_LAB_BASE_IMAGE=$cache/base-$version.tar
    [[ ! -f $RDMA_LAB_BASE_IMAGE ]] || return 0
    say "Making a base image from this host's packages, in $RDMA_LAB_BASE_IMAGE"
    # Old package lists name versions that Debian no longer serves.
    "$lab/container/build-base" "$RDMA_LAB_BASE_IMAGE" >&2 ||
        { update_package_lists && "$lab/container/build-base" "$RDMA_LAB_BASE_IMAGE" >&2; } ||
        fail "Cannot make the base image. Check that apt-get can download packages."
}

# The test uses the engine in DOCKER_HOST, or else starts its own, which takes root.
need_containers() {
    if ! has apt-get || { [[ -z ${DOCKER_HOST:-} ]] && ((EUID != 0)); }; then
        say "The container test is left out. It needs apt, and either root or an engine in DOCKER_HOST."
        return
    fi
    if [[ -z ${DOCKER_HOST:-} ]]; then
        PATH=$PATH:/usr/sbin has dockerd || need_packages docker.io
        export DOCKER_HOST=unix://$cache/docker-$$.sock RDMA_LAB_START_ENGINE=1
    fi
    has docker || need_packages docker-cli
    if docker compose version &>/dev/null; then
        export RDMA_LAB_COMPOSE="docker compose"
    else
        has docker-compose || need_packages docker-compose
        export RDMA_LAB_COMPOSE=docker-compose
    fi
    need_base_image
    # Ryuk and the start-up checks would pull images.
    export TESTCONTAINERS_RYUK_DISABLED=true TESTCONTAINERS_CHECKS_DISABLE=true \
        TESTCONTAINERS_HOST_OVERRIDE=127.0.0.1
}
