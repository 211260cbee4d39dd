# shellcheck shell=bash
# A second recording, of the optimised build, corrects the counts by which blocks are ordered.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"
[[ $(uname -m) == x86_64 ]] || unsupported 'needs x86-64'

# To the profile each condition is one branch.  GCC makes two of it, and guesses how they share it.
cat >app.c <<'EOF'
volatile int sink;
#define BOTH(name) __attribute__((noipa)) void name(int a, int b) { if (a > 0 && b != 7) sink = 1; sink = 2; sink = 3; sink = 4; sink = 5; sink = 6; }
BOTH(first_decides)
BOTH(second_decides)
int main(int count, char **arguments) {
#pragma GCC unroll 1
    for (int i = 0; i < 100000000; i++) first_decides(count - 1, i), second_decides(count, 7); }
EOF

# taken_in BINARY: the percentage of its taken branches that are jumps, as a recording finds.
taken_in() {
    hotline record --overhead 20 --to preagg -o branches -- "./$1" 2>/dev/null
    objdump -d "$1" | awk -F'\t' 'NR == FNR { if ($3 ~ /^j/) { gsub(/[ :]/, "", $1); jumps[$1] }; next }
        { split($0, word, " ") } word[1] ~ /^[TR]$/ { all += word[5]; if (word[2] in jumps) taken += word[5] }
        END { printf "%d", 100 * taken / all + 0.5 }' - branches
}

for lto in -fno-lto -flto; do
    with probes $lto app.c -o probed
    hotline record --overhead 20 -o first.prof -- ./probed
    with "profile=first.prof probes" $lto app.c -o optimised
    hotline record --overhead 20 -o second.prof -- ./optimised
    with "profile=first.prof recount=second.prof" $lto -fopt-info app.c -o app 2>info
    expect_match "$lto: it is explained" 'app.c:.*machine blocks have counts' "$(<info)"

    # Each iteration has two calls, two returns and the jump of the loop.
    expect_equal "$lto: the jump of the loop is the only one that is taken" 20 "$(taken_in app)"
    check "$lto: which one recording does not achieve" test "$(taken_in optimised)" -gt 25
done

hotline merge --flatten --to extbinary -o merged.prof second.prof second.prof
with "profile=first.prof recount=merged.prof" -flto app.c -o app
expect_equal "the counts survive a merge" 20 "$(taken_in app)"
expect_match "a recording of another build draws a note" 'recount= fits no hot function' \
    "$(with "profile=first.prof recount=first.prof" -Werror app.c -o app 2>&1)"
grep -v '^BOTH(second\|^int main\|^#pragma\|for (int' app.c >one.c
expect_match "also in a file with one function" 'recount= fits no hot function' \
    "$(with "profile=first.prof recount=first.prof" -c one.c 2>&1)"
for fixed in -fplugin-arg-hotline-order-blocks=off -freorder-blocks-algorithm=stc; do
    expect_match "$fixed: the counts are still corrected, for alignment" 'machine blocks have counts' \
        "$(with "profile=first.prof recount=second.prof" -flto $fixed -fopt-info app.c -o app 2>&1)"
    check "$fixed: and GCC's order stays" test "$(taken_in app)" -gt 25
done
expect_failure "it needs the profile" 2 "'recount' needs" hotline flags recount=second.prof
awk '/machine-block/ { sub(/[0-9]+$/, NR % 2 ? "18446744073709551615" : "1") } { print }' second.prof >wild.prof
with "profile=first.prof recount=wild.prof" -flto app.c -o app
check "wild counts give a correct program" ./app
