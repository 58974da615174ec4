# shellcheck shell=bash disable=SC2154
# Supplies the tests with Prometheus's promtool. Needs ../setup.sh.

# It unpacks Debian's package, since installing that would start a Prometheus server.
need_promtool() {
    has promtool && return
    local home=$cache/promtool package=prometheus
    export RDMA_LAB_PROMTOOL=$home/usr/bin/promtool
    [[ ! -x $RDMA_LAB_PROMTOOL ]] || return 0
    has apt-get || fail "The tests need Prometheus's promtool on the PATH."
    say "Unpacking promtool into $home"
    update_package_lists
    [[ ! $(apt-cache search --names-only '^promtool$') ]] || package=promtool
    mkdir -p "$home"
    (cd "$home" && apt-get -qq download "$package" >&2 && dpkg-deb --extract ./*.deb . && rm ./*.deb) ||
        fail "Cannot fetch the package $package. Put promtool on the PATH, then run this again."
}
