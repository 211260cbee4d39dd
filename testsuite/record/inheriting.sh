# shellcheck shell=bash
# The command inherits just what hotline did, and hotline keeps none of its pipes open.
# shellcheck source=testsuite/lib/jobs.sh
. "$TESTSUITE/lib/jobs.sh"

# expect_inherited NAME 'SHELL COMMAND' COMMAND...: the first ends in an exec of the second.
expect_inherited() {
    bash -c "$2"' "$@"' - "${@:3}" >plain
    bash -c "$2"' "$@"' - hotline record -o profile -- "${@:3}" >recorded || true
    check "$1: there is something to compare" test -s plain
    expect_same_file "$1" plain recorded
}

# make leaves the C library's signal 33 ignored, and the agent has a handler for that.
signals=(sed -En 's/^(SigIgn:.0{7})1/\10/; /^(Sig(Pnd|Blk|Ign)|ShdPnd)/p' /proc/self/status)
expect_inherited "no signal blocked or ignored" 'exec env --default-signal' "${signals[@]}"
expect_inherited "some signals blocked and ignored" \
    'exec env --ignore-signal=CHLD,HUP,PIPE,TSTP --block-signal=TERM,CHLD,RTMIN' "${signals[@]}"
expect_inherited "limits" 'ulimit -Sn 40 -Ss 4096; exec' cat /proc/self/limits
expect_inherited "more descriptors" 'exec 5</dev/null 77>/dev/null' ls /proc/self/fd
expect_inherited "closed descriptors" 'exec <&- 2>&-' ls /proc/self/fd

expect_job "peers see the command close its pipes" 'ready close' 'line feed' \
    "no more output,broken pipe"
# shellcheck disable=SC2016 # for the inner shell
expect_equal "a writer sees it close its input" 141 "$(
    { env --default-signal yes || echo $? >status; } |
        hotline record -o profile sh -c \
            'exec <&-; for i in $(seq 100); do [ -s status ] || sleep 0.1; done
            ./job exit:0; cat status'
)"

for output in - /dev/stdout /dev/fd/5; do
    expect_match "-o $output stays open" '^main:' \
        "$(hotline record -o $output ./job exit:0 5>&1 | cat)"
done
