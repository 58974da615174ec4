# shellcheck shell=bash
# Finds or installs what ./run needs: Debian packages, JDK 25 and a place with an RDMA device.

lab=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/kafka-connect-rdma

say() {
    echo "run: $*" >&2
}

fail() {
    say "$@"
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

apt_get() {
    local sudo=()
    if ((EUID != 0)); then
        has sudo || fail "This needs root, and there is no sudo. Run as root: apt-get $*"
        sudo=(sudo)
    fi
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@" >&2
}

update_package_lists() {
    [[ ${lists_updated:-} ]] || apt_get update || say "Some package lists could not be updated."
    lists_updated=1
}

need_packages() {
    if ! has apt-get; then
        say "This system has no apt. Make sure that it has what Debian calls: $*"
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    say "Installing Debian packages: ${missing[*]}"
    update_package_lists
    apt_get install -y --no-install-recommends "${missing[@]}" ||
        fail "Cannot install ${missing[*]}. Install them by hand, then run this again."
}

find_jdk() {
    local home on_path=
    has javac && on_path=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
    for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* "$cache/jdk/lib/jvm"; do
        if [[ -x $home/bin/javac ]] && grep -qs '^JAVA_VERSION="25[".-]' "$home/release"; then
            export JAVA_HOME=$home RDMA_LAB_JDK=$home PATH=$home/bin:$PATH
            return
        fi
    done
    return 1
}

install_jdk() {
    local conda
    if has apt-get; then
        update_package_lists
        if [[ $(apt-cache search --names-only '^openjdk-25-jdk-headless$') ]]; then
            need_packages openjdk-25-jdk-headless
            return
        fi
    fi
    for conda in micromamba mamba conda; do
        if has $conda; then
            say "Installing JDK 25 from conda-forge into $cache/jdk"
            $conda create --yes --quiet --prefix "$cache/jdk" --override-channels \
                --channel conda-forge 'openjdk=25' >&2
            return
        fi
    done
}

need_build_tools() {
    find_jdk || { install_jdk && find_jdk; } ||
        fail "There is no JDK 25 here, and neither apt nor conda-forge could supply one." \
            "Install one, such as Eclipse Temurin 25, and set JAVA_HOME to it."
    has mvn || need_packages maven
}

# Prints the IPv4 address of the first active RDMA port that has one.
device_address() {
    local port interface
    for port in /sys/class/infiniband/*/ports/*; do
        grep -qs ACTIVE "$port/state" || continue
        # RoCE names its interface in the GID table; IPoIB's hangs on the adapter.
        for interface in $(cat "$port/gid_attrs/ndevs/0" 2>/dev/null ||
            ls "$port/../../device/net" 2>/dev/null); do
            ip -4 -o address show dev "$interface" up |
                awk '{sub("/.*", "", $4); print $4; found = 1; exit} END {exit !found}' && return
        done
    done
    return 1
}

# Succeeds if this host has a device to use. RDMA_LAB_ADDRESS chooses among several.
use_device() {
    if [[ -z ${RDMA_LAB_ADDRESS:-} ]]; then
        grep -qs ACTIVE /sys/class/infiniband/*/ports/*/state || return 1
        need_packages iproute2
        RDMA_LAB_ADDRESS=$(device_address) || {
            say "This host's active RDMA ports have no IPv4 address, so they are not used."
            return 1
        }
    fi
    export RDMA_LAB_ADDRESS
    need_packages libibverbs1 librdmacm1 ibverbs-providers
    say "Verbs run on this host's device at $RDMA_LAB_ADDRESS"
}

use_guest() {
    [[ $(uname -m) == x86_64 ]] ||
        fail "The Soft-RoCE guest runs this host's programs on x86-64, and this is $(uname -m)." \
            "Give the host a device: sudo rdma link add rxe0 type rxe netdev INTERFACE"
    need_packages qemu-system-x86 busybox-static kmod cpio xz-utils iproute2 \
        rdma-core libibverbs1 librdmacm1 ibverbs-providers
    local version
    version=$(cat "$lab/guest/build-image" "$lab/guest/init" | sha256sum | cut -c1-12)
    unset RDMA_LAB_ADDRESS
    export RDMA_LAB_GUEST_IMAGE=$cache/guest-$version
    if [[ ! -d $RDMA_LAB_GUEST_IMAGE ]]; then
        say "Building the Soft-RoCE guest from Debian's kernel, in $RDMA_LAB_GUEST_IMAGE"
        # Old package lists name a kernel that Debian no longer serves.
        "$lab/guest/build-image" "$RDMA_LAB_GUEST_IMAGE" ||
            { update_package_lists && "$lab/guest/build-image" "$RDMA_LAB_GUEST_IMAGE"; } ||
            fail "Cannot build the guest, which needs Debian's linux-image-amd64. Elsewhere, give" \
                "the host a device: sudo rdma link add rxe0 type rxe netdev INTERFACE"
    fi
    say "Verbs run on Soft-RoCE, in an emulated guest"
}
