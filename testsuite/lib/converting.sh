# shellcheck shell=bash
# Helpers for the tests of hotline convert.

INPUTS=$TESTSUITE/convert/inputs

# A profile has its binary's time, and these tests compare the profiles of copies.
export SOURCE_DATE_EPOCH=1000000000

# build_traced OUTPUT COMPILER ARGUMENT...: links with the tracer, and leaves a trace in OUTPUT.txt.
build_traced() {
    [[ -e tracer.o ]] || "$GCC" -O1 -fPIC -c "$INPUTS/tracer.c"
    "${@:2}" tracer.o -lZydis -o "$1"
    "./$1" >"$1.txt"
}

# The kernel is asked directly, so that a perf that is broken fails the test instead of skipping it.
require_perf() {
    require_tool perf
    "$GCC" "$INPUTS/open-timer.c" -o open-timer
    ./open-timer || unsupported "the kernel refuses perf_event_open"
}

# profile_of BINARY [ARGUMENT...]: converts BINARY.txt, or what the arguments say.
profile_of() {
    (($# > 1)) || set -- "$1" "$1.txt"
    hotline convert --binary "$1" -o - "${@:2}"
}

# A text profile as sorted lines of "context|offset: count targets", nested or not.
count_lines() {
    awk '/^ *[!#]/ { next }
        /^[^ ]/ { sub(/:[0-9]+:[0-9]+$/, ""); context[1] = $0; next }
        { match($0, /^ +/); depth = RLENGTH; $1 = $1 }
        $2 ~ /^[0-9]+$/ { print context[depth] "|" $0; next }
        { sub(/:[0-9]+$/, "", $2); sub(/:$/, "", $1)
          context[depth + 1] = context[depth] ":" $1 " @ " $2 }' | LC_ALL=C sort
}

# expect_counts NAME LINES EXPECTED...: each is one of the lines.
expect_counts() {
    expect_equal "$1" "" "$(printf '%s\n' "${@:3}" | grep -vxFf <(echo "$2") || true)"
}

# The addresses of the instructions in .text, less padding.
each_instruction() {
    objdump -d -j .text --no-show-raw-insn "$1" |
        awk '/^ +[0-9a-f]+:\t/ && !/nop|xchg +%ax,%ax/ { sub(":", "", $1); print $1 }'
}

# Makes each address a straight run of its own, as perf script would print it.
as_runs() {
    awk '{ printf " 0x%s/0x0/P/-/-/0 0x0/0x%s/P/-/-/0\n", $1, $1 }'
}
