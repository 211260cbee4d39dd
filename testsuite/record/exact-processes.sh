# shellcheck shell=bash
# Exact counts and first-call order under threads, fork, exec and sudden death.
# shellcheck source=testsuite/lib/recorded.sh
. "$TESTSUITE/lib/recorded.sh"

cp "$SRCDIR/inputs/counted.c" .
read -ra instrument < <(hotline flags --cc "$GCC" instrument)
"$GCC" -O2 -pthread "${instrument[@]}" counted.c -o counted

# expect_work NAME TIMES: the loop in `work` ran so often.
expect_work() {
    expect_equal "$1: entries" "$2" "$(entries run.prof 'counted.c;step')"
    expect_equal "$1: calls" "counted.c;step:$2 left:$(($2 / 4)) right:$(($2 * 3 / 4))" \
        "$(calls run.prof work)"
}

hotline record -o run.prof -- ./counted
expect_work "one process" 8
expect_equal "a function that never ran has a record" 0 "$(entries run.prof never)"
expect_match "blocks that never ran have a zero" '^ [0-9]+: 0$' "$(record_of run.prof main)"

hotline record -o run.prof -- ./counted threads
expect_work threads 400000
hotline record -o run.prof -- ./counted fork
expect_work "fork and _exit" 444
expect_equal "what ran before a fork counts once" 1 "$(entries run.prof main)"
hotline record -o run.prof -- ./counted exec
expect_work exec 16
expect_failure "SIGKILL is reported" 137 "signal: Killed" hotline record -o run.prof -- ./counted kill
expect_work SIGKILL 8
hotline record -o run.prof -- sh -c 'for i in 1 2 3 4 5 6 7 8 9 10; do ./counted & done; wait'
expect_work "many at once" 80

work="work counted.c;step left right"
hotline trace -o run.traces -- ./counted fork
expect_equal "a child's trace starts with its parent's, up to the fork" \
    "1 main counted.c;forks $work after_fork
1 main counted.c;forks $work in_child
1 main counted.c;forks $work in_child in_grandchild" "$(traces run.traces)"
hotline trace -o run.traces -- ./counted exec
expect_equal "exec starts a new trace" "2 main $work" "$(traces run.traces)"

mkfifo ready
HOTLINE_RUN_DIR=live ./counted serve >ready &
server=$!
read -r <ready
hotline record -o run.prof --from live
hotline trace -o run.traces --from live
kill "$server"
expect_work "a program that is still running" 8
expect_equal "and its trace" "1 main $work" "$(traces run.traces)"

expect_failure "a full table of targets is reported" 0 "6 indirect calls .*HOTLINE_TARGET_SLOTS" \
    env HOTLINE_TARGET_SLOTS=1 hotline record -o run.prof -- ./counted
expect_failure "the program runs even if it cannot count" 0 "cannot keep counts in /dev/null/x" \
    env HOTLINE_RUN_DIR=/dev/null/x ./counted

# Without inlining, the files are those of version 1 but for that number.
"$GCC" -O0 -pthread "${instrument[@]}" counted.c -o unoptimised
HOTLINE_RUN_DIR=older ./unoptimised
for file in older/*.{counts,object,order}; do
    printf '\1' | dd of="$file" bs=1 seek=4 conv=notrunc status=none
done
hotline record -o run.prof --from older
expect_work "a run directory of version 1" 8

truncate --size=-1 live/*.counts
expect_failure "a damaged file is refused" 1 '\.counts: offset [0-9]+: ' \
    hotline record -o run.prof --from live
