# shellcheck shell=bash disable=SC2086
# Each option that a profile turns on or off stays as the user gave it: on the command line, in a
# pragma or in an attribute, and through -flto.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"
cp "$SRCDIR/inputs/hot-loops.c" app.c
train app.c

# runs DUMP FLAG...: whether that pass runs on the hot function.
runs() {
    rm -f dump
    with profile=app.prof "${@:2}" -fdump-$1=dump app.c -o app
    grep -qs '^;; Function hot ' dump && echo yes || echo no
}

# Each option, and the pass that it alone lets run.
while read -r option dump others; do
    expect_equal "a profile turns on -f$option" yes "$(runs $dump $others)"
    expect_equal "-fno-$option" no "$(runs $dump $others -fno-$option)"
    expect_equal "-fno-$option under -flto" no "$(runs $dump $others -fno-$option -flto)"
    expect_equal "no-$option in a pragma" no \
        "$(runs $dump $others "-DPRAGMA=\"GCC optimize(\\\"no-$option\\\")\"")"
    expect_equal "no-$option in an attribute" no \
        "$(runs $dump $others "-DATTRIBUTE=__attribute__((optimize(\"no-$option\")))")"
done <<'LIST'
unroll-loops rtl-loop2_unroll
predictive-commoning tree-pcom -fno-tree-loop-vectorize
split-loops tree-lsplit
unswitch-loops tree-unswitch
gcse-after-reload rtl-gcse2
tree-vectorize tree-vect
tree-vectorize tree-slp1
tree-loop-vectorize tree-vect
tree-slp-vectorize tree-slp1
version-loops-for-strides tree-lversion
loop-interchange tree-linterchange
loop-unroll-and-jam tree-unrolljam
tree-loop-distribution tree-ldist -fno-tree-loop-distribute-patterns
LIST

expect_match "a hot loop is unrolled in full measure" 'unrolled [3-9] times' \
    "$(with profile=app.prof -fopt-info-loop -c app.c 2>&1)"

vectorised() {
    with profile=app.prof "$@" -fopt-info-vec -c app.c 2>&1 | grep -c 'loop vectorized' || true
}
check "a hot loop gets the full cost model" test "$(vectorised)" -gt 0
expect_equal "-fvect-cost-model=very-cheap" 0 "$(vectorised -fvect-cost-model=very-cheap)"
expect_equal 'optimize("O1")' 0 "$(vectorised '-DATTRIBUTE=__attribute__((optimize("O1")))')"

# A refusal goes with the code when that is inlined.
echo 'void add(int *x, int *y, int n) { for (int i = 0; i < n; i++) x[i] += y[i]; }' >add.c
echo 'void add(int *, int *, int); int a[999], b[999], *volatile p = a;
int main(int n, char **v) { for (int i = 0; i < 99; i++) add(p, b, 998 + n); }' >caller.c
train add.c caller.c
vectors_in_main() {
    with profile=app.prof -flto "$@" -c add.c
    with profile=app.prof -flto caller.c add.o -o app
    count_in app main paddd
}
check "an inlined loop is vectorised" test "$(vectors_in_main)" -gt 0
expect_equal "unless its file has -fno-tree-vectorize" 0 "$(vectors_in_main -fno-tree-vectorize)"

cat >app.c <<'EOF'
volatile int sink, trips = 2;
__attribute__((noipa)) void peeled(int n) { for (int i = 0; i < n; i++) sink = i; }
__attribute__((noipa)) void tails(int n)
{
    if (n & 1) { sink = 1; sink = 7; sink = 8; sink = 9; sink = 10; sink = 11; }
    else { sink = 2; sink = 7; sink = 8; sink = 9; sink = 10; sink = 11; }
}
static __attribute__((noinline)) void cloned(int mode, int n)
{
    if (mode) sink = sink / n / (n + 1) / (n + 2); else sink = n;
}
int main(void)
{
    for (int i = 1; i < 100000; i++) { peeled(trips); tails(i); cloned(0, i); cloned(1, i); }
}
EOF
train app.c
facts() {
    with profile=app.prof "$@" -fdump-tree-cunroll-details=dump app.c -o app
    echo "peeled: $(grep -c '^Peeled loop' dump), tails: $(count_in app tails '[$]0xb,')," \
        "clones: $(nm app | grep -c 'cloned\.constprop')"
}
expect_match "by default" "peeled: 0, tails: 2, clones: [12]" "$(facts)"
expect_match "-fpeel-loops" "peeled: 1" "$(facts -fpeel-loops)"
expect_match "-fcrossjumping" "tails: 1" "$(facts -fcrossjumping -fno-reorder-blocks)"
expect_match "-fno-ipa-cp-clone" "clones: 0" "$(facts -fno-ipa-cp-clone)"
expect_match "-fno-ipa-cp-clone under -flto" "clones: 0" "$(facts -fno-ipa-cp-clone -flto)"

with profile=app.prof -fno-function-sections -c app.c
expect_no_match "-fno-function-sections" '\.text\..*tails' "$(objdump -h app.o)"
