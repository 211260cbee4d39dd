# shellcheck shell=bash
# GCC clones `dispatch` for each of two constants, so each copy of its indirect call has half of the
# site's count.  That share has to be applied exactly once.
cat >app.c <<'EOF'
volatile int sink;
static int inner(int x) { sink = x; sink = x * 3; sink = x * 5; sink = x * 7; sink = x * 9; sink = x * 11; return x; }
static int often(int x) { return inner(x) + 1; }
static int sometimes(int x) { return x + 2; }
static int seldom(int x) { return x + 3; }
int (*volatile keep)(int) = inner;
int (*volatile table[10])(int) = {often, often, often, often, often, often, sometimes, sometimes, sometimes, seldom};

static __attribute__((noinline)) int dispatch(int divisor, int i) {
    return table[i % 10](i) / divisor + i % divisor + (i + 7) / divisor;
}

int main(void) {
    int sum = 0;
    for (int i = 0; i < 500; i++)
        sum += dispatch(4, i) + dispatch(8, i);
    return sum == 0;
}
EOF

build() {
    # shellcheck disable=SC2046,SC2086
    "$GCC" -O2 -fchecking $1 $(hotline flags --cc "$GCC" "${@:2}") app.c -o app
}

build "" instrument
hotline record -o app.prof -- ./app
for lto in "" -flto; do
    build "$lto --param ipa-cp-eval-threshold=1 -fopt-info-inline" profile=app.prof 2>decisions
    check "the program is right $lto" ./app
    times() { grep -c -e "$1" decisions; }
    expect_equal "the first target, in both copies $lto" 2 \
        "$(times 'often .*direct count 300 (factor 0.30), indirect count 200 (factor 0.20)')"
    expect_equal "the second $lto" 2 \
        "$(times 'sometimes .*direct count 150 (factor 0.15), indirect count 50 (factor 0.05)')"
    expect_equal "the third $lto" 2 "$(times 'seldom .*direct count 50 (factor 0.05)')"
    expect_equal "the inlined target's own call is scaled by the copy's factor $lto" 2 \
        "$(times 'inlined [^ ]*;inner .*count 300, factor 0.50')"
done
