# shellcheck shell=bash
# The script puts functions in the traced order in every kind of link.
# shellcheck source=../lib/ordering.sh
source "$TESTSUITE/lib/ordering.sh"

c_functions one two unused >first.c
c_functions three four >second.c
cat >main.c <<'EOF'
int one(int), two(int), three(int), four(int);
int main(int argc, char **argv) { return one(two(three(four(argc)))) != 16; }
EOF
"$GCC" -O2 -fPIC -ffunction-sections -c first.c second.c main.c
ar rc libsecond.a second.o
traces 1:main,four,one,three >app.traces
ldgen --traces app.traces -o order.ld first.o main.o libsecond.a 2>summary
expect_match 'the summary counts names' 'matched 4 of 4 traced names' "$(<summary)"
expect_match 'the summary predicts pages' '1\.0 before, 1\.0 after' "$(<summary)"

for mode in -pie -no-pie -static -static-pie -Wl,--gc-sections -shared; do
    "$GCC" "$mode" -Wl,-T,order.ld first.o main.o libsecond.a -o app
    expect_equal "order with $mode" 'main four one three' "$(ordered app)"
    [[ $mode == -shared ]] || check "runs with $mode" ./app
done

traces 1:unused,main | ldgen --traces - -o unused.ld first.o main.o
"$GCC" -Wl,--gc-sections,-T,unused.ld first.o main.o libsecond.a -o app
expect_equal 'being ordered does not keep a function' main "$(ordered app)"

ld --verbose -pie | sed -n '/^======/,/^======/{/^======/!p}' >own.ld
"$GCC" -pie -Wl,-T,order.ld,-T,own.ld first.o main.o libsecond.a -o app
expect_equal "order beside the user's script" 'main four one three' "$(ordered app)"
check "runs beside the user's script" ./app

cat >throw.cc <<'EOF'
struct Guard { int *count; Guard(int *); ~Guard(); };
__attribute__((noipa)) Guard::Guard(int *c) : count(c) {}
__attribute__((noipa)) Guard::~Guard() { ++*count; }
extern "C" __attribute__((noipa)) void thrower(int x) { if (x) throw x; }
extern "C" __attribute__((noipa)) void middle(int *count) { Guard guard(count); thrower(7); }
int main() { int count = 0; try { middle(&count); } catch (int x) { return x + count != 8; } return 1; }
EOF
"$GXX" -O2 -ffunction-sections -c throw.cc
traces 1:thrower,_ZN5GuardD1Ev,main,_ZN5GuardC1EPi,_ZN5GuardC2EPi,middle |
    ldgen --traces - -o throw.ld throw.o
"$GXX" -Wl,-T,throw.ld throw.o -o throw
expect_equal 'any alias finds its section, and cold parts stay behind' \
    'thrower _ZN5GuardD1Ev _ZN5GuardD2Ev main _ZN5GuardC1EPi _ZN5GuardC2EPi middle' "$(ordered throw)"
check 'exceptions pass through ordered code' ./throw
