# shellcheck shell=bash
# What the tests of sampling share.  Builds ./app, with probes, from record/inputs/sampled.c.
[[ $(uname -m) == x86_64 ]] || unsupported 'needs x86-64'
ulimit -c 0

cp "$TESTSUITE"/record/inputs/{sampled,library,without}.c .
read -ra PROBES < <(hotline flags --cc "$GCC" probes source-root=.)
"$GCC" -O2 -pthread "${PROBES[@]}" sampled.c -o app
"$GCC" without.c -o without

# sample OPTION... -- COMMAND...: writes `profile` at a high rate.  $UNDER is a wrapper for it.
sample() {
    rm -f profile
    ${UNDER:-} hotline record --overhead 30 -o profile "$@"
}

# The f_ functions that have samples, without that prefix.
sampled() {
    hotline merge --flatten -o - profile | sed -En 's/^(.*;)?f_([a-z]+):[1-9][0-9]*:[0-9]+$/\2/p' | sort | xargs
}

# expect_sampled NAME FUNCTIONS OPTION... -- COMMAND...: the command succeeds, and just those ran.
expect_sampled() {
    local status=0
    sample "${@:3}" 2>messages || status=$?
    cat messages >&2
    expect_equal "$1" "0 $2" "$status $(sampled)"
}

if sample -- ./app 2>&1 | grep 'ptrace is not allowed'; then
    unsupported 'needs ptrace'
fi
