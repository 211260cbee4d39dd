# shellcheck shell=bash
# A signal that comes while a waiting thread is joined does to its wait what it always does.  It is
# sent at each step of the join in turn.  Signals at random moments would prove less, and now and
# then hit the gap before a resumed call that the kernel itself has.
# shellcheck source=../lib/sampling.sh
source "$TESTSUITE/lib/sampling.sh"

"$GCC" -O2 "${PROBES[@]}" "$SRCDIR/inputs/sleeper.c" -o sleeper
"$GCC" -shared -fPIC "$SRCDIR/inputs/signal-at-step.c" -o signal-at-step.so
mkfifo said
exec 3<>said

start() {
    ./sleeper "$1" >&3 &
    read -r sleeper child <&3
    until grep -q '^State:.S' "/proc/$sleeper/status"; do sleep 0.01; done
}

has_agent() {
    grep -q hotline-channel "/proc/$sleeper/maps"
}

# outcome STEP SIGNAL TARGET: prints how the wait ended.  TARGET is `sleeper` or `child`.
outcome() {
    local result
    LD_PRELOAD=./signal-at-step.so TRACEE=$sleeper STEP=$1 SIGNAL=$(kill -l "$2") TARGET=${!3} \
        hotline record --pid "$sleeper" -o profile &
    read -r -t 10 result <&3 || result=overslept
    kill -TERM $!
    wait $! || :
    echo "$result"
}

# outcomes JOINS KIND SIGNAL TARGET: prints each different one, when the signal comes in the first
# join or the second.  They end with `joined` if the last step was that of a whole join.
outcomes() {
    rm -f last-step
    for ((step = 1; step < 100; step++)); do
        start "$2"
        if (($1 == 2)); then
            until has_agent; do hotline record --pid "$sleeper" --duration 0.05 -o profile || :; done
        fi
        outcome $step "$3" "$4"
        [[ -e last-step ]] && has_agent && echo joined
        kill -KILL "$sleeper"
        wait "$sleeper" || :
        [[ ! -e last-step ]] || break
    done | uniq | xargs
}

start child
: <"/proc/$sleeper/mem" && is_allowed=yes
kill -KILL "$sleeper"
[[ ${is_allowed-} ]] || unsupported 'needs to read a process that is no descendant'

for kind in deadline duration semaphore child; do
    expect_equal "a signal ends a wait for a $kind" 'interrupted joined' "$(outcomes 1 $kind USR1 sleeper)"
done
expect_equal 'also in a second join' 'interrupted joined' "$(outcomes 2 deadline USR1 sleeper)"
expect_equal 'SA_RESTART resumes no sleep' 'interrupted joined' "$(outcomes 1 deadline USR2 sleeper)"
expect_equal 'but a wait for a child' 'finished joined' "$(outcomes 1 child USR2 sleeper)"
expect_equal "a child's end does not interrupt the wait for it" 'finished joined' "$(outcomes 1 child KILL child)"
expect_equal 'but another wait' 'interrupted joined' "$(outcomes 1 semaphore KILL child)"
