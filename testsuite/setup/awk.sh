# shellcheck shell=bash
# Either of Debian's awks may be `awk`.  The other tests run under one (see AWK in testsuite/run);
# this holds the scripts that they share, and the benchmarks', to the same output under both.
require_tool gawk mawk
bench=$TESTSUITE/bench

for script in "$TESTSUITE"/*/*.awk; do
    files=(-f "$script")
    if grep -q '^# After statistics.awk' "$script"; then
        files+=(-f "$bench/statistics.awk")
    fi
    check "${script##*/} is POSIX to gawk" gawk --posix --pretty-print=/dev/null "${files[@]}"
    check "${script##*/} is known to mawk" mawk -W dump "${files[@]}" >/dev/null
done

# same_under_both NAME ARGUMENT...: leaves the output in NAME.
same_under_both() {
    gawk "${@:2}" >"$1" 2>&1
    mawk "${@:2}" >other 2>&1
    check "$1: gawk and mawk agree" cmp "$1" other
    check "$1: on something" test -s "$1"
}

same_under_both traces -f "$bench/synthetic-traces.awk" -v functions=300 -v traces=4 -v calls=60 -v sizes=sizes
cut -f1 sizes >order
same_under_both score -f "$bench/score-order.awk" sizes order traces
for contexts in 0 1; do
    same_under_both profile$contexts -f "$bench/synthetic-profile.awk" -v contexts=$contexts -v first=0 \
        -v functions=50 -v seed=1
done
same_under_both hot -f "$bench/hot-functions.awk" profile0

# Two placements whose ratios are 0.8 and 0.9, in two runs on a machine that has slowed down.
printf 'lua %s measure %s %s\n' o2 1 0 sampled 0.8 0 o2 1 1 sampled 0.9 1 \
    o2 2 0 sampled 1.6 0 o2 2 1 sampled 1.8 1 >results
same_under_both table -f "$bench/statistics.awk" -f "$bench/table.awk" "$bench/sets" results
expect_match "the mean is geometric, and the interval is over placements" \
    '^\| lua \| 1.41 s \| 0.849 ±0.635 \|$' "$(<table)"

printf '%s\n' 'inferred f' ' block 7 1 0 100' ' block 7 2 0 100' ' block 7 3 0 0' ' edge 7 1 2 100' \
    ' edge 7 1 3 0' >truth
printf '%s\n' 'inlined g' ' block 7 1 0 10' ' block 7 2 0 4' ' block 7 3 0 6' ' edge 7 1 2 4' \
    ' edge 7 1 3 6' >believed
same_under_both errors -f "$bench/beliefs.awk" truth=1 truth truth=0 believed
expect_match "a branch that is believed to go the other way" '^inlined 30.00 60.00 100.00 30.000$' "$(<errors)"
