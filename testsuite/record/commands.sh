# shellcheck shell=bash
# How `record` and `trace` treat the command, their options and their output.
# shellcheck source=testsuite/lib/recorded.sh
. "$TESTSUITE/lib/recorded.sh"

cp "$SRCDIR/inputs/counted.c" .
read -ra instrument < <(hotline flags --cc "$GCC" instrument)
"$GCC" -pthread "${instrument[@]}" counted.c -o counted
mkdir temporary
export TMPDIR=$PWD/temporary
mkfifo ready

for command in record trace; do
    expect_equal "$command: input and output pass through" hello \
        "$(echo hello | hotline $command -o out -- sh -c './counted; cat')"
    expect_failure "$command: the status passes through" 7 "function" \
        hotline $command -o out ./counted plain 7

    cp out before
    expect_failure "$command: no such command" 127 "cannot run ./missing: No such file" \
        hotline $command -o out -- ./missing
    expect_failure "$command: not a program" 126 "cannot run ./counted.c" \
        hotline $command -o out -- ./counted.c
    expect_failure "$command: nothing recorded" 1 "hotline flags" hotline $command -o out -- true
    expect_failure "$command: another binary" 1 "no process ran this build" \
        hotline $command -o out --binary "$(command -v hotline)" -- ./counted
    expect_failure "$command: an empty run directory" 1 "no instrumented program" \
        hotline $command -o out --from temporary
    expect_same_file "$command: failures leave the old file" before out

    expect_failure "$command: a bad output" 1 "cannot write nowhere/out" \
        hotline $command -o nowhere/out -- touch ran
    expect_failure "$command: appending to a foreign file" 1 "^counted.c:" \
        hotline $command --append -o counted.c -- touch ran
    check_not "$command: both are found before the run" test -e ran
    expect_failure "$command: no output" 2 "no output file" hotline $command -- ./counted
    expect_failure "$command: no command" 2 "no command" hotline $command -o out

    rm out
    hotline $command -o out -- ./counted serve >ready &
    read -r <ready
    kill -TERM $!
    status=0
    wait $! || status=$?
    expect_equal "$command: SIGTERM is passed on" 143 $status
    expect_match "$command: and the result is kept" "counted.c;step" "$(cat out)"
done

echo 'int main(void) { return 0; }' >helper.c
"$GCC" "${instrument[@]}" helper.c -o helper
hotline record -o out -- sh -c './helper; ./counted' 2>messages
expect_match "the binaries are listed, the largest share first" '^9[0-9]\.[0-9] counted [0-9]\.[0-9] helper$' \
    "$(sed -En 's|.* ([0-9.]+)% of the profile is from .*/|\1 |p' messages | xargs)"

for _ in 1 2 3 4; do hotline record --append -o sum.prof -- ./counted & done
wait
expect_equal "appending, even at once, adds up" 32 "$(entries sum.prof 'counted.c;step')"

hotline trace --append -o sum.traces --weight 5 --label common -- ./counted
hotline trace --append -o sum.traces --label rare -- ./counted threads
expect_equal "weights" "1 main counted.c;threads,5 main work" \
    "$(traces sum.traces | cut -d' ' -f1-3 | paste -sd,)"
expect_equal "labels" "common rare" "$(sed -n 's/^# label: //p' sum.traces | xargs)"
expect_failure "a bad weight" 2 "weight '-1'" hotline trace --weight -1 -o out -- ./counted
expect_failure "a bad format" 2 "yaml" hotline record --to yaml -o out -- ./counted
expect_equal "no run directory is left" "" "$(ls temporary)"
