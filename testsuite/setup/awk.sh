# shellcheck shell=bash
# Either of Debian's awks may be `awk`.  The other tests run under one (see AWK in testsuite/run);
# this holds the scripts that they share, and the benchmarks', to the same output under both.
require_tool gawk mawk
bench=$TESTSUITE/bench

for script in "$TESTSUITE"/*/*.awk; do
    check "${script##*/} is POSIX to gawk" gawk --posix --pretty-print=/dev/null -f "$script"
    check "${script##*/} is known to mawk" mawk -W dump -f "$script" >/dev/null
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
