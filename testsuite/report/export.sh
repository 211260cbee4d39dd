# shellcheck shell=bash
# Stacks for other viewers, as pprof and flamegraph.pl read them.
require_tool gzip
# shellcheck source=testsuite/lib/reporting.sh
. "$TESTSUITE/lib/reporting.sh"

area='void shape::area<int>()'
printf '%s\n' 'a.c;odd;name"<é>:50:1' ' 1: 50' >odd.prof
hotline report --to folded -o out.folded nested.prof odd.prof
printf '%s\n' 'main 100' "main;${area}_[i] 700" "main;${area}_[i];a.c:small_[i] 200" 'other 250' \
    'a.c:odd%3Bname"<é> 50' >expected.folded
expect_same_file "folded stacks" expected.folded out.folded

# Shares of a third do not come out even.
printf '%s\n' 'main:10:1' ' 1: 10 left:1 right:1' 'left:20:1' ' 1: 20 leaf:2' 'right:40:1' ' 1: 40 leaf:1' \
    'leaf:100:3' ' 1: 100' >flat.prof
expect_equal "estimated stacks lose no count" \
    "main 10,main;left 20,main;left;leaf 66,main;right 40,main;right;leaf 33,leaf 1" \
    "$(hotline report --to folded -o - flat.prof 2>messages | paste -sd ,)"
expect_match "and are said to be estimates" "estimated from its call counts" "$(<messages)"

hotline report --to pprof -o out.pb.gz nested.prof odd.prof
check "pprof's file is compressed" gzip --test out.pb.gz
hotline report --to pprof -o again.pb.gz odd.prof nested.prof
check "the order of the inputs has no effect" cmp out.pb.gz again.pb.gz

if have_tool go; then
    pprof() {
        HOME=$PWD go tool pprof "$@" 2>&1
    }
    pprof -top out.pb.gz >top
    printf '%s\n' "700 900 $area (inline)" '250 250 other' '200 200 a.c;small (inline)' '100 1000 main' \
        '50 50 a.c;odd;name"<é>' >expected.top
    expect_same_file "pprof finds each function's counts, alone and with callees" expected.top \
        <(sed -En 's/^ *([0-9]+) +[0-9.]+% +[0-9.]+% +([0-9]+) +[0-9.]+% +/\1 \2 /p' top)
    expect_equal "and has nothing to complain of" "Type: counts" "$(grep -v 'estimated from' top | head -1)"
    awk 'BEGIN { for (i = 1; i <= 20000; i++) printf "[main:1 @ f%d]:%d:1\n 1: %d\n", i, i, i }' >large.prof
    hotline report --to pprof -o large.pb.gz large.prof
    expect_match "also in a large file" ' 200010000 +100% +main$' "$(pprof -top -cum large.pb.gz)"
fi

PATH=$PATH:/usr/share/perl5/Devel/NYTProf # Debian's libdevel-nytprof-perl has it
if have_tool flamegraph.pl; then
    flamegraph.pl out.folded >out.svg 2>messages
    expect_equal "flamegraph.pl reads every line" "" "$(<messages)"
    expect_match "and adds them up" '<title>main \(1,000 samples, 76.92%\)' "$(<out.svg)"
fi

expect_failure "another format" 2 "html, pprof or folded, not 'svg'" hotline report --to svg -o - nested.prof
expect_failure "no profile" 2 "stacks come from a profile" hotline report --to pprof -o - build.remarks
printf '%s\n' 'idle:0:0' ' 1: 0' >idle.prof
expect_failure "no counts" 1 "counts are zero" hotline report --to folded -o - idle.prof
