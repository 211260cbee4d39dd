# shellcheck shell=bash disable=SC2086
# What the plugin reads is listed in every kind of dependency file, and what it writes is neither
# emptied by a run that compiles nothing nor left out by a cache.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"

echo 'enum { FACTOR = 5 };' >app.h
echo '#include "app.h"
static int times(int x) { return FACTOR * x; } int main(int n, char **v) { return times(n) != 5; }' >app.c
train app.c
echo 'times inlined into main at callsite main:0' >one.remarks

for step in "-MD -c" "-MMD -MP -c" "-MD -E" "-M" "-MM" "-MD -fsyntax-only" "-MD -x c++ -E"; do
    rm -f app.d
    with "profile=app.prof replay=one.remarks" $step -MF app.d app.c -o app.out 2>/dev/null
    rule=$(tr -d '\\\n' <app.d)
    expect_match "$step lists the source first, and both inputs" ': +app\.c .*/app\.prof .*/one\.remarks' "$rule"
done

with "remarks=reports instructions=reports" -c app.c
before=$(cksum reports/*)
expect_equal "there are two reports" 2 "$(grep -lE 'times|main' reports/* | wc -l)"
for step in -M -MM -E -fsyntax-only "-DFACTOR=broken"; do
    with "remarks=reports instructions=reports" -c $step app.c >/dev/null 2>&1 || true
    expect_equal "$step leaves them alone" "$before" "$(cksum reports/*)"
done

require_tool ccache
export CCACHE_DIR=$PWD/cache
for option in remarks instructions; do
    flags=$(hotline flags --cc "$GCC" $option=cached)
    for _ in 1 2; do
        rm -rf cached
        ccache "$GCC" -O2 $flags -c app.c
    done
    check "$option= is written under ccache" grep -qs main cached/*
done
