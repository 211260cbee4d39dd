# shellcheck shell=bash
# Patches change nothing that a program computes, whatever it does with signals or with its code, and
# whenever hotline leaves.
# shellcheck source=../lib/tracing.sh
source "$TESTSUITE/lib/tracing.sh"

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
expect_equal 'a child that is left among patches runs on' 200 "$(grep -c survived survivors)"

mkfifo go said
hotline trace -o traces sh -c './app waits go >said & exec sleep 20' 2>messages &
exec 3<said
read -r _ <&3
kill -TERM $!
wait $! || :
echo >go
expect_equal 'one that is left waiting runs on' survived "$(cat <&3)"
expect_equal 'and has a trace up to then' a "$(called traces)"

hotline trace -o traces ./app waits go >said &
exec 3<said
read -r _ <&3
kill -KILL $!
echo >go
expect_equal 'the program outlives a hotline that is killed' survived "$(cat <&3)"

expect_calls 'a program that protects its code again' 'a b' ./app protects
expect_calls 'each patch goes by a change to one aligned word' "$MANY" ./app watches

"$GCC" -Wa,--noexecstack "$SRCDIR/inputs/odd-entries.s" -o odd
expect_calls 'code with side entries, and with no room' 'into tiny straddles whole' ./odd
expect_match 'what cannot be traced is counted' 'left out [1-9] functions? of .*odd: too short' "$(<messages)"

"$GCC" -static -Wa,--noexecstack "$SRCDIR/inputs/hooked-entry.s" -o hooked
expect_calls "a function that starts with a hook" forks ./hooked

"$GCC" -Wa,--noexecstack "$SRCDIR/inputs/odd-calls.s" -o calls
expect_calls 'calls of such code, wherever they lie' '0 1 2 3 4 5 6 7 prefixed tail' ./calls

echo 'int entry(int x) { return x; }' | "$GCC" -shared -fPIC -xc - -o again.so
# shellcheck disable=SC2016 # for the program's shell
echo 'int entry(int x) { return system("grep VmSize /proc/$PPID/status >&2"); }' |
    "$GCC" -shared -fPIC -include stdlib.h -xc - -o size.so
size_after() {
    # shellcheck disable=SC2046 # that many words
    hotline trace -o traces ./app loads $(yes ./again.so | head -n "$1") ./size.so 2>&1 | awk '/VmSize/ { print $2 }'
}
check 'a library that is loaded again and again takes no more room' \
    test "$(size_after 200)" -lt $(($(size_after 2) + 40))

awk 'BEGIN { for (i = 0; i < 40000; i++) printf ".type f_%d, @function; f_%d: nopl 1(%%rax,%%rax); ret\n", i, i
    print ".globl main; .type main, @function; main:"
    for (i = 0; i < 40000; i++) printf "call f_%d\n", i
    print "xor %eax, %eax; ret" }' | sed 's/^.type f/.balign 8; &/' | "$GCC" -Wa,--noexecstack -xassembler - -o large
hotline trace -o traces ./large
check 'more first calls than the log holds at once' test "$(called traces)" = "$(echo {0..39999})"
