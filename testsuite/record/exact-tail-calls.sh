# shellcheck shell=bash
# An instrumented program makes the tail calls that a plain one does, and its counts are those of a
# build that makes none.
# shellcheck source=testsuite/lib/recorded.sh
. "$TESTSUITE/lib/recorded.sh"

cp "$SRCDIR/inputs/tail-calls.cc" .
read -ra instrument < <(hotline flags --cc "$GCC" instrument)

build() {
    "$GXX" -fchecking "${@:2}" -DHELPERS -c tail-calls.cc -o helpers.o
    "$GXX" -fchecking "${@:2}" tail-calls.cc helpers.o -o "$1"
}

deep() (
    ulimit -s 256 -c 0
    "./$1" "$2" 200000 || echo "status $?"
)

# counts PROGRAM DEPTH SHAPE...
counts() {
    local -x SOURCE_DATE_EPOCH=1 # The builds differ in their times.
    # shellcheck disable=SC2016
    depth=$2 hotline record -o run.prof -- sh -c 'for shape; do "$0" "$shape" "$depth"; done' \
        "./$1" "${@:3}" >&2
    hotline merge --flatten -o - run.prof
}

exact=(shared nothing sum choice inlined address scope pair)
with_dead_code=(all status logged parity chain noted noted_sum checked traced assumed looped)
with_work_left=(unfinished tested hailstone weighted hashed picked lent)
for options in -O2 "-O3 -g" "-O2 -flto"; do
    read -ra flags <<<"$options"
    [[ $options != *-flto ]] || exact+=(across)
    build plain "${flags[@]}"
    build counted "${flags[@]}" "${instrument[@]}"
    build reference "${flags[@]}" "${instrument[@]}" -fno-optimize-sibling-calls
    for shape in "${exact[@]}" "${with_dead_code[@]}"; do
        expect_match "$shape, $options: the plain build needs no stack" '^[0-9]+$' "$(deep plain "$shape")"
        expect_equal "$shape, $options: nor does the instrumented" "$(deep plain "$shape")" \
            "$(deep counted "$shape")"
    done
    expect_equal "$options: the counts are exact" \
        "$(counts reference 201 "${exact[@]}" "${with_work_left[@]}")" \
        "$(counts counted 201 "${exact[@]}" "${with_work_left[@]}")"
    expect_equal "$options: so are those of dead code, in a short recursion" \
        "$(counts reference 64 "${with_dead_code[@]}")" "$(counts counted 64 "${with_dead_code[@]}")"
    expect_equal "$options: calls with an effect stay in a deep one" 20500 "$(./counted busy 200)"
    expect_equal "$options: and so do such cleanups" 201 "$(./counted unwound 200)"
done
expect_match "without tail calls the stack overflows" '^status 139$' "$(deep reference shared)"

counts counted 201 all status >/dev/null
expect_equal "a deep recursion through an empty branch has all its entries" "202 202" \
    "$(entries run.prof all_of) $(entries run.prof status)"

cat >replaced.c <<'C'
__attribute__((weak)) void hook(void) {}
__attribute__((noipa)) long down(long n) { if (!n) return 0; long r = down(n - 1); hook(); return r; }
C
cat >hook.c <<'C'
long down(long), calls;
void hook(void) { calls++; }
int main(void) { return down(200) || calls != 200; }
C
"$GCC" -O2 "${instrument[@]}" replaced.c hook.c -o replaced
check "a function that does nothing is called if the link may replace it" ./replaced

cat >forced.c <<'C'
#if __has_attribute(musttail)
long back(long n) { long forth(long); __attribute__((musttail)) return forth(n); }
long forth(long n)
{
    if (n & 1)
        __attribute__((musttail)) return back(n - 1);
    if (n)
        __attribute__((musttail)) return forth(n - 1);
    return 0;
}
int main(void) { return forth(200000); }
#endif
C
if "$GCC" forced.c -o forced 2>/dev/null; then
    for level in -O0 -Og -O1 -O2; do
        "$GCC" "$level" -fchecking "${instrument[@]}" forced.c -o forced
        hotline record -o run.prof -- sh -c 'ulimit -s 256; ./forced'
        expect_equal "musttail at $level" 200001 "$(entries run.prof forth)"
    done
else
    skip_part "needs the musttail attribute"
fi
