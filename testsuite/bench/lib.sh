# What the benchmark's scripts share: the settings, the program's description and the cache.
#
# programs/NAME.sh describes a program.  It sets PACKAGE, BINARY (within the tree), EDITABLE and
# MAIN_LOOP (for modifiers/stale.sh), and defines these, of which the first two run in the tree:
#   prepare              configures it, once
#   build                builds it with $CC, $CXX and $FLAGS, and only relinks if BINARY is missing
#   inputs               optional: makes the workloads' data in the folder that becomes $INPUTS
#   train COMMAND...     runs the training workload; COMMAND is the binary, perhaps under a tool
#   measure COMMAND...   runs the measured workload
#   untrained COMMAND... runs a mode that training does not
#   result               optional: filters the output of those two down to what every build must print
#   own_tests            optional: runs its tests in the tree, whose verdict matches TESTS_SUMMARY
# Its own files are workloads/NAME-*.

set -euo pipefail
unset MAKEFLAGS MFLAGS MAKELEVEL CFLAGS CXXFLAGS CPPFLAGS LDFLAGS

BENCH=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
BUILD=$(realpath -m "${BUILD:-$BENCH/../../build}")
BENCH_DIR=$(realpath -m "${BENCH_DIR:-$BUILD/bench}")
: "${GCC:=gcc}" "${WRAPPER:=}"
export PLACEMENTS=8 # see linker/ld
export BENCH BUILD BENCH_DIR GCC WRAPPER WORKLOADS=$BENCH/workloads PATH=$BUILD/bin:$PATH LC_ALL=C
export CC=${WRAPPER:+$WRAPPER }$GCC CXX=${WRAPPER:+$WRAPPER }${GXX:-${GCC%gcc*}g++${GCC##*gcc}}

say() {
    echo "bench: $*" >&2
}

die() {
    say "$@"
    exit 1
}

# load KIND NAME: reads KINDs/NAME.sh.
load() {
    [[ -f $BENCH/$1s/$2.sh ]] ||
        die "no $1 '$2'; there are: $(basename -s .sh "$BENCH/$1s"/*.sh | xargs)"
    # shellcheck source=/dev/null
    source "$BENCH/$1s/$2.sh"
}

inputs() {
    :
}

result() {
    cat
}

# use_program NAME: afterwards $WORK is the folder of its steps.
use_program() {
    export PROGRAM=$1 WORK=$BENCH_DIR/$1 INPUTS=$BENCH_DIR/$1/inputs
    load program "$1"
}

binary_of() {
    echo "$WORK/$1/tree/$BINARY"
}

# For `inputs`: fetch PACKAGE DIRECTORY unpacks a source package, and baseline names the -O2 binary.
fetch() {
    mkdir -p "$BENCH_DIR/apt"
    APT_STATE=$BENCH_DIR/apt flock "$BENCH_DIR/apt" "$BENCH/get-source" "$1" "$2"
}

baseline() {
    "$BENCH/build" "$PROGRAM" o2 && binary_of o2
}

# step NAME KEY COMMAND...: runs the command in an empty $WORK/NAME, unless it has already
# finished there with the same KEY, a text that holds all that the outcome depends on.
step() {
    local name=$1 directory=$WORK/$1 key lock
    key=$(md5sum <<<"$2")
    mkdir -p "$directory"
    exec {lock}>"$directory.lock"
    flock "$lock"
    if [[ -f $directory/key && $name == training/* && ${KEEP_TRAINING:-} ]]; then
        say "$PROGRAM: keeping $name"
    elif [[ ! -f $directory/key || $(<"$directory/key") != "$key" ]]; then
        say "$PROGRAM: $name"
        rm -rf "$directory"
        mkdir "$directory"
        # In the background, since errexit would be off inside a command whose status is tested.
        (cd "$directory"; "${@:3}") >"$directory/log" 2>&1 {lock}>&- &
        wait $! || die "$PROGRAM: $name failed; $directory/log ends:"$'\n'"$(tail "$directory/log")"
        echo "$key" >"$directory/key"
    fi
    exec {lock}>&-
}

# key_of STEP: for the keys of the steps that use its outcome.
key_of() {
    cat "$WORK/$1/key"
}

digest() {
    cat "$@" | md5sum
}

# All that the program's workloads depend on: its description, its files and its data.
workloads_key() {
    find "$BENCH/programs/$PROGRAM.sh" "$WORKLOADS" -name "${PROGRAM}[-.]*" | sort | xargs -d '\n' cat | md5sum
}

make_inputs() {
    step inputs "$(workloads_key)" inputs
}

# at_most 'WHAT' FIGURE LIMIT, and at_least: reports a figure, of $SUBJECT if that is set, and notes
# a miss.
at_most() {
    judge "$@" '<=' 'at most'
}

at_least() {
    judge "$@" '>=' 'at least'
}

judge() {
    local figure="${SUBJECT:+$SUBJECT: }$1: $2"
    if awk "BEGIN { exit !($2 $4 $3) }"; then
        echo "$figure ($5 $3)"
    else
        echo "$figure, which MISSES the limit of $3" | tee -a "${SCRATCH:?}/misses"
    fi
}

fail_on_misses() {
    [[ ! -s ${SCRATCH:?}/misses ]] || die "$(<"$SCRATCH/misses")"
}
