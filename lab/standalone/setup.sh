# shellcheck shell=bash
# Runs the standalone zip from a checkout.

# Usage: start_standalone [ARG...]
start_standalone() {
    local target=${lab:?}/../target zips unpacked
    mapfile -t zips < <(ls -t "$target"/dist/rdma-connect-standalone-*.zip)
    # Unpacked aside first, so that a copy which still runs never sees half a folder.
    unpacked=$(mktemp -d "$target/standalone.XXXXXX")
    unzip -q "${zips[0]}" -d "$unpacked"
    rm -rf "$target/standalone"
    mv "$unpacked"/* "$target/standalone"
    rmdir "$unpacked"
    exec "$target/standalone/bin/rdma-connect" up "$@"
}
