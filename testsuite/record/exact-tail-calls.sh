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

# counts PROGRAM SHAPE...
counts() {
    # shellcheck disable=SC2016
    hotline record -o run.prof -- sh -c 'for shape; do "$0" "$shape" 101; done' "./$1" "${@:2}" >&2
    cat run.prof
}

exact=(shared nothing sum choice inlined address scope pair)
for options in -O2 "-O3 -g" "-O2 -flto"; do
    read -ra flags <<<"$options"
    [[ $options != *-flto ]] || exact+=(across)
    build plain "${flags[@]}"
    build counted "${flags[@]}" "${instrument[@]}"
    build reference "${flags[@]}" "${instrument[@]}" -fno-optimize-sibling-calls
    for shape in "${exact[@]}" all status logged; do
        expect_match "$shape, $options: the plain build needs no stack" '^[0-9]+$' "$(deep plain "$shape")"
        expect_equal "$shape, $options: nor does the instrumented" "$(deep plain "$shape")" \
            "$(deep counted "$shape")"
    done
    expect_equal "$options: the counts are exact" "$(counts reference "${exact[@]}" unfinished tested)" \
        "$(counts counted "${exact[@]}" unfinished tested)"
done
expect_match "without tail calls the stack overflows" '^status 139$' "$(deep reference shared)"

counts counted all status >/dev/null
expect_equal "a recursion through an empty fork has all its entries" "102 102" \
    "$(entries run.prof all_of) $(entries run.prof status)"

cat >idle.c <<'C'
static int verbose;
__attribute__((noinline, no_profile_instrument_function)) static void note(long n) { if (verbose) __builtin_exit(n); }
__attribute__((noinline, const)) static long square(long n) { return n * n; }
__attribute__((noipa)) long back(long n);
__attribute__((noipa)) long forth(long n) { long r = n ? back(n - 1) : 0; note(r); square(n); return r; }
long back(long n) { return forth(n); }
int main(void) { return forth(200000); }
C
"$GCC" -O2 -w "${instrument[@]}" idle.c -o idle
check "idle functions that are marked do not stand in a tail call's way" sh -c 'ulimit -s 256; ./idle'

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
fi
