# shellcheck shell=bash
# Breakpoints change nothing that a program can see, whatever it does with SIGTRAP and whenever the
# tracer leaves.
# shellcheck source=../lib/breakpoints.sh
source "$TESTSUITE/lib/breakpoints.sh"

build_app static -static -DSTATIC
for program in app static; do
    expect_calls "$program: its own traps reach its handler" 'a d b' ./$program handles
    expect_calls "$program: a blocked SIGTRAP stays blocked, pending and handled" 'a b d c' ./$program blocks
    expect_calls "$program: also in racing threads" "$MANY" ./$program threads_block
    expect_calls "$program: an ignored one stays ignored" "a $MANY" sh -c "trap '' TRAP; ./$program ignores"
done
expect_failure 'an unhandled trap is fatal' 133 'ended by a signal' hotline trace -o traces ./app crashes
expect_equal 'and what came before is saved' a "$(called traces)"

for _ in {1..200}; do
    hotline trace -o traces ./app abandons
done | cat >survivors
expect_equal 'a child that is left among breakpoints runs on' 200 "$(grep -c survived survivors)"

mkfifo go said
hotline trace -o traces sh -c './app waits go >said & exec sleep 20' 2>messages &
exec 3<said
read -r _ <&3
kill -TERM $!
wait $! || :
echo >go
expect_equal 'one that is left waiting gets its code back' survived "$(cat <&3)"
expect_equal 'and has a trace up to then' a "$(called traces)"

# Its next new function would be a stray trap, which a handler could turn into wrong results.
hotline trace -o traces ./app waits go >said &
exec 3<said
read -r _ <&3
kill -KILL $!
check_not 'a tracer that is killed takes the program along' read -r -t 10 -u 3 _
