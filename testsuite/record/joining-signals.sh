# shellcheck shell=bash
# A signal that comes while a waiting thread is joined does to its wait what it always does.  It is
# sent at each step of the join in turn.  Signals at random moments would prove less, and now and
# then hit the gap before a resumed call that the kernel itself has.
# shellcheck source=../lib/sampling.sh
source "$TESTSUITE/lib/sampling.sh"

"$GCC" -O2 "${PROBES[@]}" "$SRCDIR/inputs/sleeper.c" -o sleeper
"$GCC" -shared -fPIC "$SRCDIR/inputs/single-step.c" -o single-step.so

# await_state PROCESS LETTERS: also returns once it has gone.
await_state() {
    while grep -qs "^State:.[^$2]" "/proc/$1/status"; do sleep 0.001; done
}

# start KIND: leaves the ids in $sleeper and $child.
start() {
    rm -f said go paused
    mkfifo said go paused
    exec 3<>said 4<>go 5<>paused
    ./sleeper "$1" >&3 &
    read -r sleeper child <&3
    await_state "$sleeper" S
}

end_sleeper() {
    kill -KILL "$sleeper" || :
    wait "$sleeper" || :
}

# What the sleeper says, until its wait has ended.
outcome() {
    local line=caught
    while [[ $line == caught ]]; do
        read -r -t 10 line <&3 || line=overslept
        echo "$line"
    done | xargs
}

# Differs with each join.
channel() {
    grep hotline-channel "/proc/$sleeper/maps" || :
}

# advance STEPS: leaves `more` or `last` in $reached.
advance() {
    echo "$1" >&4
    read -r -t 10 reached <&5 || reached=last
}

end_recorder() {
    echo 0 >&4
    kill -TERM "$recorder"
    wait "$recorder" || :
}

# at_each_step KIND ACTION...: the action is done after each step of a join, with a new sleeper each
# time.  Prints what it prints, and `joined` if the last join was whole.
at_each_step() {
    local step=0 is_last='' old
    until [[ $is_last ]]; do
        start "$1"
        while [[ ${JOINED_BEFORE-} && ! $(channel) ]]; do
            hotline record --pid "$sleeper" --duration 0.05 -o profile || :
        done
        old=$(channel)
        LD_PRELOAD=./single-step.so hotline record --pid "$sleeper" -o profile &
        recorder=$!
        advance $((++step))
        if [[ $reached == last ]]; then
            is_last=yes
            for _ in {1..1000}; do [[ $(channel) == "$old" ]] || break; sleep 0.001; done
        fi
        "${@:2}"
        [[ ! $is_last || $(channel) == "$old" ]] || echo joined
        end_sleeper
    done
}

outcomes() {
    at_each_step "$@" | uniq | xargs
}

# ---- Actions ----

send() {
    kill -"$1" "$sleeper"
    end_recorder
    outcome
}

end_child() {
    kill -KILL "$child"
    await_state "$child" Z
    end_recorder
    outcome
}

# The wait is to go on after the signal, until the child ends.
send_and_end_child() {
    kill -"$1" "$sleeper"
    end_recorder
    await_state "$sleeper" S
    kill -KILL "$child"
    outcome
}

stop_and_continue() {
    kill -STOP "$sleeper"
    await_state "$sleeper" tT
    send_and_end_child CONT
}

# A wait can then miss the signal, but its handler has to run.
send_and_kill_recorder() {
    local line
    kill -"$1" "$sleeper"
    [[ $reached == last ]] || advance 2
    kill -KILL "$recorder"
    wait "$recorder" || :
    read -r -t 10 line <&3 || line=lost
    echo "$line"
}

# ---- Tests ----

start child
: <"/proc/$sleeper/mem" && is_allowed=yes
end_sleeper
[[ ${is_allowed-} ]] || unsupported 'needs to read a process that is no descendant'

woken='caught interrupted joined'
for kind in deadline duration semaphore input child; do
    expect_equal "a signal ends a wait: $kind" "$woken" "$(outcomes $kind send USR1)"
done
expect_equal 'also in a second join' "$woken" "$(JOINED_BEFORE=yes outcomes deadline send USR1)"
expect_equal 'SA_RESTART resumes no sleep' "$woken" "$(outcomes deadline send USR2)"
expect_equal 'but a wait for a child' 'caught caught finished joined' "$(outcomes child send_and_end_child USR2)"
expect_equal "a child's end does not interrupt the wait for it" 'caught finished joined' "$(outcomes child end_child)"
expect_equal 'but another wait' "$woken" "$(outcomes semaphore end_child)"
expect_equal 'an ignored signal interrupts nothing' "$woken" "$(outcomes input send_and_end_child WINCH)"
expect_equal 'nor does job control' "$woken" "$(outcomes duration stop_and_continue)"
expect_equal 'no signal is lost with the recorder' 'caught joined' "$(outcomes deadline send_and_kill_recorder USR1)"

start signal
kill -TERM "$sleeper"
hotline record --pid "$sleeper" --duration 0.3 -o profile || :
expect_match "a signal that only the wait's mask blocks stays pending" '^State:.S' "$(cat "/proc/$sleeper/status")"
end_sleeper
