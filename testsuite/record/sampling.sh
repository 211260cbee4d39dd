# shellcheck shell=bash
# What a recording holds, for each kind of build and of process.
# shellcheck source=../lib/sampling.sh
source "$TESTSUITE/lib/sampling.sh"

# How many calls of f_often there are for each ten of f_seldom.
call_ratio() {
    hotline merge --flatten -o - profile |
        awk -F '[ :]+' '$4 == "f_often" && $6 == "f_seldom" { printf "%.0f", 10 * $5 / $7 }'
}

"$GCC" -O2 -shared -fPIC -DNAME=f "${PROBES[@]}" library.c -o libf.so
for UNDER in env './without perf_event_open'; do
    expect_sampled "$UNDER: one thread" 'often seldom' -- ./app plain
    expect_equal "$UNDER: an indirect call's targets are in ratio" 30 "$(call_ratio)"
    expect_sampled "$UNDER: threads that block all signals" 'a b' -- ./app threads
    expect_sampled "$UNDER: a child, before and after exec" 'a often seldom' -- sh -c './app forks; :'
    expect_sampled "$UNDER: a library that is loaded later" 'c entry inner' -- ./app loads
done
UNDER=

expect_equal 'the files that went in are listed' 'app libf.so' \
    "$(sed -En 's|.* [0-9.]+% of the profile is from .*/||p' messages | sort | xargs)"
expect_match 'the cost is given' 'sampling cost [0-9.]+% of .* held a thread for' "$(<messages)"
expect_match 'before the number of samples' ' [0-9]+ samples' "$(tail -n 1 messages)"

strip -o stripped app
expect_failure 'a stripped program' 1 'left out .*/stripped .*: stripped, and no debug file' \
    sample -- ./stripped plain
expect_sampled '--binary can stand in for it' 'often seldom' --binary app -- ./stripped plain
sample --to addresses -- ./stripped plain
mv profile addresses
hotline convert --binary app -o profile addresses
expect_equal 'or it can be converted later' 'often seldom' "$(sampled)"
expect_match 'the profile says where it is from' "$(readelf -n app | awk '/Build ID/ { print $3 }')" "$(hotline show profile)"
strip -g -o with-symbols app
expect_failure 'one that kept its symbols' 1 'left out .*/with-symbols .*stripped, no debug file' \
    sample -- ./with-symbols plain
echo 'int main(void) { return 0; }' >counted.c
read -ra instrument < <(hotline flags --cc "$GCC" instrument)
"$GCC" "${instrument[@]}" counted.c -o counted
expect_failure 'a program with probes gives way to an instrumented one' 0 'left out .*/app: it is not instrumented' \
    sample -- sh -c './app plain; ./counted'
objcopy --only-keep-debug app app.debug
objcopy --add-gnu-debuglink=app.debug stripped
expect_sampled 'and so can its debug file' 'often seldom' -- ./stripped plain

expect_sampled '--binary narrows the choice' 'entry inner' --binary libf.so -- ./app loads
expect_match 'and says what was left out' 'left out .*/app .*not named by --binary' "$(<messages)"
expect_sampled 'a first run' 'often seldom' -- ./app plain
expect_match 'callers are unwound' '^\[.*spin:[0-9]+ @ choose:[0-9]+ @ f_often\]:' "$(<profile)"
hotline record --append --overhead 30 -o profile -- ./app threads
expect_equal '--append adds another' 'a b often seldom' "$(sampled)"

read -ra use < <(hotline flags --cc "$GCC" profile=profile probes source-root=.)
sed -i 's/__attribute__((noipa)) void f_/void f_/' sampled.c
"$GCC" -O2 -pthread -Werror "${use[@]}" sampled.c -o optimised
expect_match 'the profile promotes and inlines the hot target' 'lea .*<f_often>' \
    "$(objdump -d --disassemble=choose optimised)"
expect_sampled 'the optimised program can be sampled again' 'often seldom' -- ./optimised plain

cp "$SRCDIR/inputs/sampled.c" .
for options in -gdwarf-4 '-gdwarf-5 -no-pie'; do
    # shellcheck disable=SC2086 # a list of words
    "$GCC" -O2 -pthread $options sampled.c -o described
    expect_sampled "$options: debug info alone" 'often seldom' -- ./described plain
    expect_equal "$options: also has targets in ratio" 30 "$(call_ratio)"
done

echo '#ident "a secret"' | cat - sampled.c | "$GCC" -O2 -pthread -g -xc - -o signed
sample -- ./signed plain
expect_match 'the profile names the compiler, and no other comment' 'binary [0-9a-f ]* GCC: [^;]*$' "$(<profile)"

sample --to fdata -- ./app plain
expect_match 'branches for BOLT' '^1 choose [0-9a-f]+ 1 f_seldom 0 0 [1-9]' "$(<profile)"

"$GCC" -O2 -pthread sampled.c -o bare
expect_failure 'a build that cannot be profiled' 1 'samples taken, 0 mapped: .*flags probes' \
    sample -- ./bare plain
expect_failure 'no ptrace' 1 'ptrace is not allowed.*flags instrument' \
    ./without ptrace hotline record -o profile -- ./app plain
expect_failure 'a bad rate' 2 "percentage .* not '0'" hotline record --overhead 0 -o profile -- ./app

# For a moment after each exec there is no agent, which must not be taken for a reason to join.
"$GCC" -O2 "${PROBES[@]}" "$SRCDIR/inputs/execs.c" -o execs
check 'programs that live for less than a kernel tick are sampled' sample -- ./execs 400 2>messages
expect_no_match 'and none is stopped to be joined' 'could not follow' "$(<messages)"
