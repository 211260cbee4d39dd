# shellcheck shell=bash
# A function that starts with a loop is entered as often as it is called, however long the loop runs.
# shellcheck source=testsuite/lib/converting.sh
. "$TESTSUITE/lib/converting.sh"
# shellcheck source=testsuite/lib/training.sh
. "$TESTSUITE/lib/training.sh"

cat >loops.c <<'EOF'
volatile int sink;

__attribute__((noipa)) void with_do(int n)
{
    do
        sink = n;
    while (--n);
}

__attribute__((noipa)) int with_for(int n)
{
    for (;;) {
        if (n == 100)
            return sink = 1;
        sink = n;
        if (--n == 0)
            return sink + 2;
    }
}

__attribute__((noipa)) void with_goto(int n)
{
again:
    sink = n;
    if (--n)
        goto again;
    sink = 7;
}

static inline __attribute__((always_inline)) void inlined(int n)
{
    do
        sink = n;
    while (--n);
}

__attribute__((noipa)) void host(int n)
{
    inlined(n);
    sink = 9;
    inlined(2 * n);
    sink = 8;
}

static inline __attribute__((always_inline)) void guarded_do(int n)
{
    do
        sink = n;
    while (--n);
}

static inline __attribute__((always_inline)) void guarded_for(void)
{
    for (int i = 0; i < 50; i++)
        sink = i;
}

__attribute__((noipa)) void guard(int n)
{
    if (n % 3 == 0) {
        sink = 1;
        return;
    }
    guarded_do(50);
}

__attribute__((noipa)) void other_guard(int n)
{
    if (n % 2)
        guarded_for();
    sink = 2;
}

void call_back(void (*function)(int), int n);

int work(void)
{
    for (int i = 0; i < 30; i++) {
        with_do(20);
        with_for(i % 3 ? 10 : 120);
        with_goto(15);
        host(11);
        guard(i);
        other_guard(i);
        call_back(with_do, 5);
    }
    return 0;
}
EOF
echo 'void call_back(void (*function)(int), int n) { function(n); }' >library.c
"$GCC" -O1 -fPIC -shared library.c -o library.so
cat >main.c <<'EOF'
#include <setjmp.h>
int work(void);
jmp_buf out;
__attribute__((noipa)) void step(int n) { if (n == 5) longjmp(out, 1); }
__attribute__((noipa)) void abandoned(int n) { do step(n); while (--n); }
int main(void)
{
    for (volatile int i = 0; i < 4; i++)
        if (!setjmp(out))
            abandoned(i % 2 ? 3 : 9);
    return work();
}
EOF

# entries PROFILE FUNCTION...
entries() {
    local name
    for name in "${@:2}"; do
        hotline show --json -n 0 "$1" |
            jq --arg name "$name" '.hottest_functions[] | select(.function | endswith($name)).entries'
    done | xargs
}
looping=(with_do with_for with_goto inlined guarded_do guarded_for)
calls='60 30 30 60 20 15'

read -ra probes <<<"$(hotline flags --cc "$GCC" probes source-root=.)"
build_traced traced "$GCC" -O2 "${probes[@]}" loops.c ./library.so
profile_of traced >sampled.prof
expect_equal "from branches" "$calls" "$(entries sampled.prof "${looping[@]}")"
grep -v $'^\t' traced.txt >no-stack.txt
profile_of traced no-stack.txt >no-stack.prof
check "without call stacks, a function has a top-level record" grep -q '^\[with_do\]' no-stack.prof
expect_equal "and the same entries" "$calls" "$(entries no-stack.prof "${looping[@]}")"

sed 's/\\003\\004\\004"/\\003\\077\\004"/' "$INPUTS/probes-0.1.0.s" >damaged.s
build_traced damaged "$GCC" -O2 "${probes[@]}" loops.c ./library.so damaged.s
expect_failure "an edge to nowhere is refused" 1 'offset [0-9]+: an edge names a block' profile_of damaged

for level in -O0 '-O2 -flto' -O2; do
    # shellcheck disable=SC2086 # a list of words
    train $level loops.c main.c ./library.so
    expect_equal "exact, $level" "$calls" "$(entries app.prof "${looping[@]}")"
    expect_equal "exact, $level, when calls do not return" 4 "$(entries app.prof abandoned)"
done
expect_counts "probe 1 keeps its count" "$(count_lines <app.prof)" 'with_do|1: 750'

for profile in sampled.prof app.prof; do
    for options in --flatten --nest '--to extbinary'; do
        # shellcheck disable=SC2086
        hotline merge $options --weighted "2,$profile" $profile -o merged.prof
        expect_equal "$profile, merge $options" '180 90 90 180 60 45' "$(entries merged.prof "${looping[@]}")"
    done
done
