# shellcheck shell=bash
# Equal hosts and decay give the right weights, and the same bytes however the merges are grouped.
DAY=86400 NOW=1700000000

# window NAME COUNT DAYS_AGO: a recording in which only that function ran.
window() {
    printf '# hotline 1: recorded %d\n%s:%d:0\n 1: %d\n' $((NOW - $3 * DAY)) "$1" "$2" "$2" >"$1.prof"
}

totals() {
    hotline merge -o - "$@" 2>notes | sed -n 's/^\([a-z]*:[0-9]*\):0$/\1/p' | sort | xargs
}

window busy 9000 0
window idle 1000 0
expect_equal "hosts weigh the same, and the total stays" "busy:5000 idle:5000" \
    "$(totals --equal-hosts busy.prof idle.prof)"
expect_equal "a weight is a number of hosts" "busy:3000 idle:9000" \
    "$(totals --equal-hosts busy.prof --weighted 3,idle.prof)"

window today 8000 0
window yesterday 8000 1
window older 8000 3
window ancient 8000 10
expect_equal "a window halves with each half-life" "older:1000 today:8000 yesterday:4000" \
    "$(totals --half-life 1d {today,yesterday,older,ancient}.prof)"
expect_match "and expires in the end" 'dropped what was recorded up to 2023-11-04T22:13:20Z' "$(<notes)"
weight=$(totals --half-life 48h today.prof yesterday.prof | sed 's/.*://')
check "it decays between those, too" test "$weight" -gt 5500 -a "$weight" -lt 5800

hotline merge --half-life 1d -o host.sum today.prof yesterday.prof
expect_equal "a host's windows decay before it is weighed" "idle:6500 today:4333 yesterday:2167" \
    "$(totals --half-life 1d --equal-hosts host.sum idle.prof)"
expect_equal "a sum alone keeps its weighing" "today:8000 yesterday:4000" "$(totals host.sum)"

refuses() {
    expect_failure "$1" "$2" "$3" hotline merge -o out "${@:4}"
}
hotline merge --equal-hosts -o equal.sum busy.prof idle.prof
printf 'f:1:0\n 1: 1\n' >timeless.prof
refuses "a sum with decay needs the option" 1 'half-life 86400s' host.sum idle.prof
refuses "in either order" 1 'half-life 86400s' idle.prof host.sum
refuses "and the same half-life" 1 '^host.sum: .*half-life 86400s' --half-life 2d host.sum
refuses "so does one of equal hosts" 1 'give it here too' equal.sum idle.prof
refuses "an input without a time" 1 '^timeless.prof: .*no time' --half-life 1d timeless.prof
window ahead 1 -30000
refuses "an input from a host with a wrong clock" 1 '^ahead.prof: .*future' --half-life 1d today.prof ahead.prof
refuses "a half-life without a unit" 2 'such as 7d' --half-life 7 today.prof
check_not "nothing was written" test -e out

echo 'int main(void) { return 0; }' >app.c
read -ra instrument < <(hotline flags --cc "$GCC" instrument)
"$GCC" "${instrument[@]}" app.c -o app
unset SOURCE_DATE_EPOCH
touch -d '2 days ago' app
for _ in {1..400}; do echo once.prof; done >list
hotline record -o once.prof -- ./app
hotline merge --half-life 1d -o rolling.prof --inputs list
touch -d @$NOW app
hotline record --append -o rolling.prof -- ./app
entries=$(sed -En 's/^main:[0-9]+://p' rolling.prof)
check "--append goes on with a file's decay, and dates its run by the clock" test "$entries" -gt 95 -a "$entries" -le 101

# ---- 1,000 windows of five versions ----

require_tool parallel
mkdir fleet
awk -v now=$NOW -f "$SRCDIR/inputs/windows.awk"
for options in '' --equal-hosts '--half-life 1d' '--equal-hosts --half-life 1w --to extbinary'; do
    read -ra words <<<"$options"
    hotline merge "${words[@]}" -o flat fleet/* 2>notes
    rm -f leaf.* branch.*
    find fleet -type f | shuf --random-source=flat | parallel -N 7 hotline merge "${words[@]}" -o 'leaf.{#}' {} 2>/dev/null
    parallel -N 12 hotline merge "${words[@]}" -o 'branch.{#}' {} ::: leaf.* 2>/dev/null
    check "${options:-plain}: a tree gives the same bytes" cmp flat <(hotline merge "${words[@]}" -o - branch.*)
    expect_match "${options:-plain}: and versions were matched" ' functions have changed' "$(<notes)"
done

# The heap's peak is the same from run to run, unlike the resident size.
require_tool valgrind
peak_of() {
    valgrind -q --tool=massif --peak-inaccuracy=0 --massif-out-file=massif hotline merge -o flat "$@" 2>/dev/null
    sed -n 's/^mem_heap_B=//p' massif | sort -n | tail -n 1
}
once=$(peak_of fleet/*) thrice=$(peak_of fleet/* fleet/* fleet/*)
check "each further input costs no more memory than its name" test $(((thrice - once) / 2000)) -lt 64
