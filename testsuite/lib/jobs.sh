# shellcheck shell=bash
# What the tests of signals and job control share.  record/inputs/shell.c lists the steps that a
# user can take, and job.c the actions of the command.
ulimit -Sc 0
export TMPDIR=$PWD
read -ra instrument < <(hotline flags --cc "$GCC" instrument)
"$GCC" "$TESTSUITE/record/inputs/shell.c" -o shell
"$GCC" "${instrument[@]}" "$TESTSUITE/record/inputs/job.c" -o job

# Sets $SIGINT, $SIGTERM and so on to their numbers.
for name in HUP INT QUIT KILL SEGV USR1 USR2 TERM CONT STOP TSTP TTIN TTOU RTMIN; do
    declare "SIG$name=$(kill -l $name)"
done

# seen_by_shell 'STEP...' COMMAND...: on one line, with commas.
seen_by_shell() {
    local steps
    IFS=' ' read -rd '' -a steps < <(printf '%s\0' "$1")
    ./shell "${steps[@]}" -- "${@:2}" | paste -sd,
}

# expect_job NAME 'ACTION...' 'STEP...' EXPECTED: the shell sees that, with and without hotline.
expect_job() {
    local actions
    read -ra actions <<<"$2"
    expect_equal "$1" "plain: $4 recorded: $4" "plain: $(seen_by_shell "$3" ./job "${actions[@]}") \
recorded: $(seen_by_shell "$3" hotline record -o profile -- ./job "${actions[@]}")"
}
