# shellcheck shell=bash
# What the benchmarks of a fleet's profile share: versions of Redis, and recordings of them.

# shellcheck source=lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
export PROGRAM=redis WORK=$BENCH_DIR/redis
load server redis
MAKEFLAGS=-j${JOBS:-$(nproc)}
export MAKEFLAGS
SCRATCH=$(mktemp -d)
trap 'rm -r "$SCRATCH"' EXIT

TOOLS=$($GCC --version; digest "$BUILD/bin/hotline" "$BUILD"/lib/hotline/*/*.so)
VERSION_TOOLS=$TOOLS
[[ ! ${KEEP_TRAINING:-} ]] || VERSION_TOOLS=''

# build_tree PLUGIN_OPTION...: in ./tree.  The flags are the same in a copy, so that make does not
# start afresh there.
build_tree() (
    cd tree
    FLAGS=$(hotline flags --cc "$GCC" --relative "$@" source-root=..) build
)

first_version() {
    fetch "$PACKAGE" tree
    build_tree probes
    strip -o stripped "tree/$BINARY"
}

# Adds a branch at the top of every tenth hot function, each time of others, and of the two that
# every command passes through.  The counts of the first version say what is hot.
next_version() {
    local file
    cp -a "$WORK/version-$(($1 - 1))/tree" tree
    awk -f "$BENCH/hot-functions.awk" "$WORK/training/1-1/profile" |
        awk -v version="$1" 'NR % 10 == version; END { print "call\nprocessCommand" }' >chosen
    for file in tree/src/*.c; do
        awk -f "$BENCH/add-branches.awk" chosen "$file" >edited.c 2>names
        [[ ! -s names ]] || mv edited.c "$file"
        cat names >>edited
    done
    grep -qx call edited
    build_tree probes
    strip -o stripped "tree/$BINARY"
}

# version N: leaves it in $WORK/version-N, built with probes.
version() {
    if (($1 == 1)); then
        step version-1 "$VERSION_TOOLS $(declare -f build first_version)" first_version
    else
        recording 1 1 30
        step "version-$1" "$(key_of "version-$(($1 - 1))"; key_of training/1-1; declare -f next_version)" \
            next_version "$1"
    fi
}

# requests SEED: prints the file's name.
requests() {
    local generator=$BENCH/servers/redis-requests.awk
    step "requests-$1" "$(digest "$generator")" \
        sh -c "awk -v seed=$1 -v requests=500000 -f '$generator' >requests"
    echo "$WORK/requests-$1/requests"
}

# record_running STEP SEED OPTION...: the stripped server of that step, into ./profile.
record_running() {
    "$BENCH/servers/redis-replay" "$WORK/$1/stripped" "$(requests "$2")" \
        --binary "$WORK/$1/tree/$BINARY" -o profile "${@:3}"
}

# recording VERSION SEED SECONDS: leaves $WORK/training/VERSION-SEED/profile.  Each recording has a
# process and requests of its own.
recording() {
    step "training/$1-$2" "$(key_of "version-$1") $3" \
        record_running "version-$1" "$2" --overhead 10 --duration "$3"
}
