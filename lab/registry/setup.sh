# shellcheck shell=bash disable=SC2154
# Supplies the tests with a real schema registry and Confluent's Python client. Needs ../setup.sh.

confluent_version=2.14.0

# Fails if there is no conda here.
conda_create() {
    local conda prefix=$1
    shift
    for conda in micromamba mamba conda; do
        if has $conda; then
            say "Installing from conda-forge into $prefix: $*"
            $conda create --yes --quiet --prefix "$prefix" --override-channels \
                --channel conda-forge "$@" >&2
            return
        fi
    done
    return 1
}

find_registry_jdk() {
    local home
    for home in /usr/lib/jvm/* "$cache/jdk-17/lib/jvm"; do
        if [[ -x $home/bin/javac ]] && grep -qs '^JAVA_VERSION="17[".-]' "$home/release"; then
            export RDMA_LAB_REGISTRY_JDK=$home
            return
        fi
    done
    return 1
}

need_jdk_17() {
    if ! find_registry_jdk; then
        conda_create "$cache/jdk-17" openjdk=17 || need_packages openjdk-17-jdk-headless
        find_registry_jdk || fail "The tests need JDK 17 too. Install one under /usr/lib/jvm."
    fi
}

need_registry_server() {
    need_jdk_17
    local version build
    version=$(find "$lab/registry/pom.xml" "$lab/registry/src" -type f -print0 | sort -z |
        xargs -0 cat | sha256sum | cut -c1-12)
    export RDMA_LAB_REGISTRY_JAR=$cache/registry-$version/registry-runner.jar
    [[ ! -f $RDMA_LAB_REGISTRY_JAR ]] || return 0
    say "Building Apicurio Registry, in $cache/registry-$version"
    mkdir -p "$cache"
    build=$(mktemp -d "$cache/registry-build.XXXXXX")
    # A copy, as the checkout's .mvn holds options for JDK 25.
    cp -r "$lab/registry/pom.xml" "$lab/registry/src" "$build"
    (cd "$build" && JAVA_HOME=$RDMA_LAB_REGISTRY_JDK mvn --batch-mode --no-transfer-progress \
        package >build.log 2>&1) || fail "Cannot build the registry. See $build/build.log."
    mv --no-target-directory "$build/target" "$cache/registry-$version"
    rm -r "$build"
}

need_confluent_client() {
    local prefix=$cache/confluent-$confluent_version
    export RDMA_LAB_CONFLUENT_PYTHON=$prefix/bin/python
    [[ ! -f $prefix/complete ]] || return 0
    rm -rf "$prefix"
    if ! conda_create "$prefix" "python-confluent-kafka=$confluent_version" \
        fastavro httpx attrs cachetools authlib certifi; then
        say "Installing Confluent's Python client with pip, into $prefix"
        need_packages python3-venv
        { python3 -m venv --clear "$prefix" &&
            "$prefix/bin/pip" install --quiet "confluent-kafka[avro]==$confluent_version" >&2; } ||
            fail "Cannot install Confluent's Python client. Install micromamba, then run this again."
    fi
    touch "$prefix/complete"
}

need_registry() {
    need_registry_server
    need_confluent_client
}
