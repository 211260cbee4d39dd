# shellcheck shell=bash
# Where GCC keeps one copy of equal code, no block is credited with the counts of the others.
# shellcheck source=testsuite/lib/converting.sh
. "$TESTSUITE/lib/converting.sh"
read -ra probes <<<"$(hotline flags --cc "$GCC" probes source-root=.)"

cat >merged.c <<'EOF'
volatile int a, b;
int c, d, e, f, g, h;

__attribute__((noipa)) void choose(int value)
{
    if (value % 3 == 0) {
        a = 1;
        if (value % 2)
            c = 1, d = 2, e = 3, f = 4, g = 5, h = 6;
    } else {
        b = 1;
        if (value % 5)
            c = 1, d = 2, e = 3, f = 4, g = 5, h = 6;
    }
}

int work(void)
{
    for (int i = 0; i < 300; i++)
        choose(i);
    return 0;
}
EOF

# The counts of the function's blocks, in order.  The last is the return, which GCC duplicates at will.
counts_with() {
    build_traced merged "$GCC" -O2 "$@" "${probes[@]}" merged.c
    profile_of merged 2>/dev/null | hotline merge --flatten -o - - | count_lines |
        sed -n '/|6:/d; s/^choose|//p' | xargs
}

expect_equal "unmerged, each block has its count" '1: 300 2: 100 3: 50 4: 200 5: 160' \
    "$(counts_with -fno-crossjumping -fno-tree-tail-merge)"
for other_pass in -fno-crossjumping -fno-tree-tail-merge; do
    expect_equal "$other_pass: the merged blocks have none" '1: 300 2: 100 4: 200' \
        "$(counts_with $other_pass)"
done
