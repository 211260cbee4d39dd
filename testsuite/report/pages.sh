# shellcheck shell=bash
# ldgen predicts the pages that the report then shows, and that a run touches.
require_tool chromium node
# shellcheck source=testsuite/lib/reporting.sh
. "$TESTSUITE/lib/reporting.sh"
# shellcheck source=testsuite/lib/training.sh
. "$TESTSUITE/lib/training.sh"
[[ $(uname -m) == x86_64 ]] || unsupported 'needs x86-64'

# Every third function runs, and so does its cold part.  Of the two clones of `cloned`, one runs.
{
    echo 'volatile int sink;'
    echo '#define BULK(bytes) __asm__ volatile (".fill " #bytes ", 1, 0x90")'
    echo '__attribute__((cold, noipa)) void rare(void) { sink++; }'
    echo '__attribute__((noinline)) static void cloned(int n) { if (n == 1) BULK(9000); else BULK(9001); }'
    for i in {1..60}; do
        echo "__attribute__((noipa)) void f$i(void) { BULK($((1000 + i))); if (!sink) { rare(); BULK(700); sink = 0; } }"
    done
    echo 'int main(int argc, char **argv) {'
    printf 'f%d();\n' {1..60..3}
    echo 'for (int i = 0; i < 100; i++) { cloned(1); if (argc > 5) cloned(2); }'
    echo 'if (argc > 5) {' && printf 'f%d();\n' {1..60} && echo '} }'
} >app.c
with "" -O3 -flto app.c -o before
hotline trace -o seen.traces -- ./before
expect_match "the trace names one clone" '^[^;]*cloned.constprop.[0-9]$' "$(grep -o 'cloned[^,]*' <(grep , seen.traces) | xargs)"

# The tracer has no room for its patch in these cold parts.
write_traces "1 $(grep , seen.traces)$(printf 'f%d.cold,' {1..60..3})" >app.traces
ldgen --traces app.traces --page-size 4096 -o order.ld before 2>summary
with "" -O3 -flto app.c -Wl,-T,order.ld -o after
hotline report -o pages.html app.traces before after

predicted() {
    sed -En 's/.*pages touched.*: (.*) before, (.*) after/\1 \2/p' summary
}
PREDICTED=$(predicted) browse pages

"$GCC" -D_GNU_SOURCE -shared -fPIC "$SRCDIR/inputs/count-pages.c" -o count-pages.so
touched() {
    LD_PRELOAD=./count-pages.so "./$1" 2>&1 | cut -d ' ' -f 1
}
expect_equal "a run touches as many" "$(predicted)" "$(touched before).0 $(touched after).0"

# The other linkers put the ordered code elsewhere.
for link in gold:gold:section lld:symbols:symbol; do
    IFS=: read -r linker format kind <<<"$link"
    have_linker_for "-fuse-ld=$linker" || continue
    with "" -O3 -fuse-ld="$linker" app.c -o before
    ldgen --traces app.traces --page-size 4096 --format "$format" -o order before 2>summary
    with "" -O3 -fuse-ld="$linker" app.c -Wl,--"$kind"-ordering-file,order -o after
    expect_match "with $linker, it is within a page" '^(-1|0|1)$' \
        "$(predicted | awk -v touched="$(touched after)" '{ print $2 - touched }')"
done
