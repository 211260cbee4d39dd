# shellcheck shell=bash
# However a signal is sent to a recorded job, the command gets it once.
# shellcheck source=testsuite/lib/jobs.sh
. "$TESTSUITE/lib/jobs.sh"

# All but SIGKILL, SIGSTOP, the C library's two, and the fence.
catchable=$(seq $(($(kill -l RTMAX) - 1)) | grep -vxE "$SIGKILL|$SIGSTOP|32|33")
for target in job group all named; do
    steps='' expected=''
    for number in $catchable; do
        # Only a request to end waits to see whether the other processes get it too.
        [[ $target != all || $number =~ ^($SIGHUP|$SIGINT|$SIGQUIT|$SIGTERM)$ ]] || continue
        steps+="$target:$number fence " expected+=",got $number"
    done
    expect_job "every signal, sent to $target" 'catch ready' "$steps" "${expected#,}"
done

term="got $SIGTERM" queued="got $SIGRTMIN"
expect_job "to the group and to the job by turns" 'catch ready' \
    "group:$SIGTERM fence job:$SIGTERM fence group:$SIGTERM fence job:$SIGTERM fence" \
    "$term,$term,$term,$term"
expect_job "queued signals are counted" 'catch ready' \
    "group:$SIGRTMIN job:$SIGRTMIN group:$SIGRTMIN group:$SIGRTMIN job:$SIGRTMIN fence" \
    "$queued,$queued,$queued,$queued,$queued"
expect_job "a value is kept" 'catch ready' "queue:$SIGUSR1 queue:$SIGRTMIN fence" \
    "got $SIGUSR1 with $((1000 + SIGUSR1)),$queued with $((1000 + SIGRTMIN))"
expect_job "the terminal's keys" 'catch ready' $'type:\003 line fence type:\034 line fence' \
    "got $SIGINT,got $SIGQUIT"
expect_equal "to the job and at once to its group, as timeout does" "$term" \
    "$(seen_by_shell "job:$SIGTERM group:$SIGTERM fence" \
        hotline record -o profile ./job catch ready)"
expect_job "from the command to its group" "catch ready group:$SIGUSR1" 'line fence' "got $SIGUSR1"

expect_job "a command with its own group" 'catch own-group ready' \
    "group:$SIGTERM fence job:$SIGTERM fence all:$SIGTERM fence "$'type:\003 line fence' \
    "$term,$term,$term,got $SIGINT"
expect_job "a command that left another's group" 'catch own-group ready' \
    "member group:$SIGUSR1 fence job:$SIGUSR1 fence" "got $SIGUSR1"
expect_job "a signal for the command's parent" "catch parent:$SIGUSR2 ready" fence \
    "the shell got a signal"

for name in INT TERM SEGV KILL PIPE; do
    rm -f profile
    expect_job "death by SIG$name" "ready raise:$(kill -l $name)" wait "killed by $name"
    check "the profile is saved before SIG$name" test -s profile
done
expect_job "an exit status that looks like a signal" 'ready exit:139' wait 'exited with 139'
expect_equal "hotline dumps no core" "killed by SEGV" "$(
    ulimit -Sc hard
    seen_by_shell wait hotline record -o profile \
        sh -c "ulimit -c 0; exec ./job ready raise:$SIGSEGV"
)"

expect_equal "the command outlives hotline, and nothing else does" \
    "killed by KILL,vanished,got $SIGUSR1" \
    "$(seen_by_shell "remember job:$SIGKILL wait vanished worker:$SIGUSR1 line" \
        hotline record -o profile ./job catch ready)"
