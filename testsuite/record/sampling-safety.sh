# shellcheck shell=bash
# A sampled program computes the same, ends the same, and is never left stopped.
# shellcheck source=../lib/sampling.sh
source "$TESTSUITE/lib/sampling.sh"

start_afresh() {
    rm -f go heard profile said
    mkfifo said
}

# Leaves the ids in $recorder and $server, and the server's output on descriptor 3.
start_server() {
    start_afresh
    $UNDER hotline record --overhead 100 -o profile -- ./app serves >said &
    recorder=$!
    exec 3<said
    read -r server <&3
}

last_words() {
    local words=stuck
    touch go
    read -r -t 20 words <&3 || kill -KILL "$server"
    echo "$words"
}

# is_idle PROCESS: it uses no CPU time for a while.
is_idle() {
    local before
    before=$(sleep 0.2 && cut -d ' ' -f 14 "/proc/$1/stat")
    [[ $(sleep 0.2 && cut -d ' ' -f 14 "/proc/$1/stat") == "$before" ]]
}

for UNDER in env './without perf_event_open'; do
    expect_sampled "$UNDER: no write and no system call happens twice" a -- ./app has_effects
    expect_sampled "$UNDER: faults end a burst and reach the program" a -- ./app faults
    expect_sampled "$UNDER: waits and writes are not cut short" a -- ./app waits
    expect_failure "$UNDER: a crash is the exit status" 139 'ended by a signal' sample -- ./app crashes
    expect_equal "$UNDER: and what came before is saved" a "$(sampled)"

    for _ in {1..6}; do
        start_server
        kill -KILL $recorder
        last_words
    done >survivors
    expect_equal "$UNDER: the program outlives a killed recorder" 6 "$(grep -c survived survivors)"

    start_server
    kill -STOP "$server"
    check "$UNDER: job control stops it" is_idle "$server"
    kill -CONT "$server"
    expect_equal "$UNDER: and continues it" survived "$(last_words)"
    wait $recorder

    start_afresh
    sample -- sh -c './app serves >said & until [ -e heard ]; do sleep 0.1; done' &
    exec 3<said
    read -r server <&3
    touch heard
    wait $!
    expect_equal "$UNDER: a child that outlives the command runs on" survived "$(last_words)"
done

# A terminal sends Ctrl-C to the whole foreground group.
set -m
start_server
kill -INT -- -$recorder
status=0
wait $recorder || status=$?
expect_equal 'Ctrl-C ends the program' 130 $status
expect_match 'and keeps what was recorded' '^a' "$(sampled)"
