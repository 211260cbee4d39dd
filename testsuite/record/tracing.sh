# shellcheck shell=bash
# hotline trace on programs that were not built for it: what is traced, and what is said.
# shellcheck source=../lib/tracing.sh
source "$TESTSUITE/lib/tracing.sh"

build_app fixed -no-pie
build_app static -static -DSTATIC
for program in app fixed static; do
    expect_calls "$program: first calls, in order" 'c a b' ./$program plain
    expect_calls "$program: a child starts from its parent's calls" 'a b c|a c d' ./$program forks
    expect_calls "$program: threads race for the same functions" "$MANY" ./$program threads
done
expect_calls 'a spawned program has its own trace' 'c a b|d' ./app spawns
expect_calls 'so has one that a thread runs' 'c a b|d' ./app thread_execs
expect_calls 'a wrapper is looked through' 'c a b' --weight 3 --label start sh -c './app plain; ./app plain'
expect_match 'equal traces add their weights' '^# label: start # Weight: 6 ' "$(grep -A 3 label traces | xargs)"
expect_match 'a static function has its file' ',first-calls\.c;f_c,' "$(<traces)"
expect_match 'stripped files are named' 'left out .*: no symbol table' "$(<messages)"
expect_failure "the status is the command's" 42 'called in 1 process' hotline trace -o traces ./app

for library in one:2 two:3; do
    echo "__attribute__((noipa)) static int f_${library%:*}(int x) { return x * ${library#*:}; }
          __attribute__((constructor)) static void f_init_${library%:*}(void) { __asm__(\"\"); }
          int entry(int x) { return f_${library%:*}(x) + 1; }" |
        "$GCC" -O2 -shared -fPIC -xc - -o "${library%:*}.so"
done
cp one.so bare.so
strip bare.so
expect_calls 'libraries are traced from their constructors on' 'a init_one one init_two two b' \
    ./app loads ./one.so ./two.so ./bare.so ./one.so
expect_equal 'and compute the same' '9 13 9 9' "$(xargs <output)"
expect_calls '--binary narrows' 'init_two two' --binary two.so ./app loads ./one.so ./two.so
build_app linked -Wl,--no-as-needed,-z,noseparate-code ./one.so
expect_calls 'a library of the link' 'init_one c a b' ./linked plain
expect_failure 'a --binary that never ran' 1 'two\.so: nothing was recorded' \
    hotline trace -o traces --binary two.so ./app plain
expect_calls 'a program that is rebuilt under one name' 'a b c|a c d|c a b' \
    sh -c 'cp app same; ./same plain; cp fixed same; ./same forks'

printf '%s\n' '.globl main, f_real, f_void' .type\ {main,f_real,f_void},@function 'main: xor %eax, %eax; call f_real; ret' \
    'f_void: .size f_void, 0' 'f_real: ret' '.size f_real, 1' | "$GCC" -Wa,--noexecstack -xassembler - -o empty
expect_calls 'an empty function does not hide the next' real ./empty

strip -o stripped app
expect_failure 'a stripped program' 1 'left out .*/stripped.*: no symbol table' hotline trace -o traces ./stripped plain
expect_calls '--binary can stand in for it' 'c a b' --binary app ./stripped plain
objcopy --only-keep-debug app app.debug
objcopy --add-gnu-debuglink app.debug stripped
expect_calls 'and one with a debug file' 'c a b' ./stripped plain

read -ra instrument < <(hotline flags --cc "$GCC" instrument)
# shellcheck disable=SC2016 # for the program's shell
echo '#include <stdlib.h>
      __attribute__((noipa)) int f_counted(void) { return system("grep TracerPid /proc/$PPID/status"); }
      int main(void) { return f_counted(); }' >counted.c
"$GCC" -O2 "${instrument[@]}" counted.c -o counted
expect_calls 'instrumented code is preferred' counted sh -c './app plain; ./counted; ./app threads'
expect_match 'the rest is named' 'left out .*/app: not instrumented' "$(<messages)"
expect_match 'and it runs without a tracer' '^TracerPid:.0$' "$(<output)"

"$GCC" "$SRCDIR/inputs/without.c" -o without
expect_failure 'where ptrace is forbidden, it says so' 1 'ptrace is not allowed here: a seccomp filter' \
    ./without ptrace hotline trace -o traces ./app plain
./without ptrace hotline trace -o traces ./counted >/dev/null
expect_equal 'and instrumented builds still work' counted "$(called traces)"

# From a finished program to an ordered one, with no compilation.
cat >final.c <<'EOF'
void abort(void);
__attribute__((noinline)) static int scale(int x, int by) { return x * by; }
__attribute__((noipa)) int unused(int x) { return scale(x, 7); }
__attribute__((noipa)) int second(int x) { if (x < 0) abort(); return scale(x, 7); }
__attribute__((noipa)) int first(int x) { return x + 1; }
int main(int argc, char **argv) { return second(first(argc)) != 14; }
EOF
# shellcheck source=../lib/ordering.sh
source "$TESTSUITE/lib/ordering.sh"
for lto in -fno-lto -flto; do
    "$GCC" -O3 -ffunction-sections $lto -c final.c
    "$GCC" -O3 -ffunction-sections $lto final.o -o final
    hotline trace -o traces ./final
    ldgen --traces traces -o order.ld "$([[ $lto == -flto ]] && echo final || echo final.o)"
    "$GCC" -O3 -ffunction-sections $lto -Wl,-T,order.ld final.o -o final
    expect_match "only a relink is needed, $lto" '(^| )main first second scale\.constprop\.0( |$)' "$(ordered final)"
done
