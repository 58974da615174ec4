# shellcheck shell=bash disable=SC2154
# Supplies what builds, lints and tests the Python package.
# Needs ../setup.sh and ../registry/setup.sh.

ruff_version=0.16
given_python=${RDMA_LAB_PYTHON:-}

# Usage: need_python [PACKAGE...]
# Debian's packages serve only Debian's interpreter, which need not be the first on the PATH.
need_python() {
    if [[ -z $given_python ]]; then
        need_packages python3-numpy python3-pip python3-setuptools python3-wheel "$@"
        if has apt-get; then RDMA_LAB_PYTHON=/usr/bin/python3; else RDMA_LAB_PYTHON=python3; fi
    fi
    export RDMA_LAB_PYTHON
    need_packages gcc libc6-dev
}

# Debian 12 has no ruff. The version is fixed, since a newer one may find new faults.
need_ruff() {
    local prefix=$cache/ruff-$ruff_version
    ruff=$prefix/bin/ruff
    [[ ! -x $ruff ]] || return 0
    rm -rf "$prefix"
    if ! conda_create "$prefix" "ruff=$ruff_version"; then
        say "Installing ruff with pip, into $prefix"
        need_packages python3-venv
        { "$RDMA_LAB_PYTHON" -m venv --clear "$prefix" &&
            "$prefix/bin/pip" install --quiet "ruff==$ruff_version.*" >&2; } ||
            fail "Cannot install ruff. Install micromamba, then run this again."
    fi
}

lint_python() {
    need_python mypy
    need_ruff
    say "Linting the Python package"
    (
        cd "$root/rdma-transport/python" || exit
        local folders=(. "$root/lab/bench/src/main/python")
        "$ruff" check --no-cache --config pyproject.toml "${folders[@]}"
        "$ruff" format --no-cache --config pyproject.toml --diff --quiet "${folders[@]}"
        "$RDMA_LAB_PYTHON" -m mypy --cache-dir "$root/target/python/mypy"
    )
}

# Usage: test_python [PYTEST_ARG...]
# The tests run the package as pip installs it, against the command from the newest build.
test_python() {
    need_python python3-pytest
    need_packages unzip
    say "Testing the Python package"
    local work=$root/target/python package=$root/rdma-transport/python zip each
    for each in "$root"/target/dist/rdma-connect-cli-*.zip; do
        [[ ${zip:-} -nt $each ]] || zip=$each
    done
    rm -rf "$work/site" "$work/cli"
    mkdir -p "$work"
    unzip -q "$zip" -d "$work/cli"
    CFLAGS="-Wall -Wextra -Werror" "$lab/python/install" "$package" "$work/site"
    (
        cd "$package" || exit
        PATH=$(echo "$work"/cli/*/bin):$PATH PYTHONPATH=$work/site PYTHONDONTWRITEBYTECODE=1 \
            "$RDMA_LAB_PYTHON" -m pytest -p no:cacheprovider "$@"
    )
}
