# shellcheck shell=bash disable=SC2154 # lab/setup.sh defines lab and cache.
# Builds the last release from the git history, once.

released_commit=b5b94a6

need_released_zips() {
    export RDMA_LAB_RELEASED_ZIPS=$cache/release-$released_commit
    [[ -d $RDMA_LAB_RELEASED_ZIPS ]] && return
    git -C "$lab" cat-file -e "$released_commit^{commit}" 2>/dev/null ||
        fail "This checkout lacks the released commit $released_commit. Run: git fetch --unshallow"
    say "Building the release $released_commit, into $RDMA_LAB_RELEASED_ZIPS"
    local source
    mkdir -p "$cache"
    source=$(mktemp -d "$cache/source.XXXXXX")
    git -C "$lab/.." archive "$released_commit" | tar -x -C "$source"
    "$source/run" package >&2
    mv "$source/target/dist" "$RDMA_LAB_RELEASED_ZIPS"
    rm -r "$source"
}
