# shellcheck shell=bash
# What the tests of tracing by patches share.  Builds ./app from record/inputs/first-calls.c.
[[ $(uname -m) == x86_64 ]] || unsupported 'needs x86-64'
ulimit -c 0

# build_app OUTPUT FLAG...
build_app() {
    "$GCC" -O1 -pthread "${@:2}" "$TESTSUITE/record/inputs/first-calls.c" -o "$1"
}

# called FILE: the f_ functions of each trace, without that prefix, as in "a b|c".
called() {
    awk -F , '/,$/ {
        line = ""
        for (i = 1; i < NF; i++)
            if (sub(/^(.*;)?f_/, "", $i))
                line = line (line ? " " : "") $i
        if (line)
            print line
    }' "$1" | LC_ALL=C sort | paste -sd '|'
}

# expect_calls NAME CALLS [TRACE-OPTION...] COMMAND...: the command succeeds, and calls just those.
expect_calls() {
    local status=0
    echo >traces
    hotline trace -o traces "${@:3}" >output 2>messages || status=$?
    cat messages >&2
    expect_equal "$1" "0 $2" "$status $(called traces)"
}

build_app app
if hotline trace -o traces ./app plain 2>&1 | grep 'ptrace is not allowed'; then
    unsupported 'needs ptrace'
fi
# shellcheck disable=SC2034 # for the tests
MANY=$(echo {1..4}{0..4}{0..9})
