# shellcheck shell=bash
# shellcheck disable=SC2016 # the commands are for bisect's shell
# One of thirty decisions changes what a program with a latent bug computes.
{
    echo 'volatile int sink;'
    echo 'static int step(int x) { sink = x; return x + 1; }'
    echo 'int folds(int x) { return __builtin_constant_p(x); }'
    echo 'int main(void) {'
    echo '    int x = 0;'
    for _ in {1..19}; do echo '    x = step(x);'; done
    echo '    x += folds(1);'
    for _ in {1..10}; do echo '    x = step(x);'; done
    echo '    return x != 29;'
    echo '}'
} >app.c
echo "nothing inlined into main at callsite main:0" >seed.remarks
# shellcheck disable=SC2046
"$GCC" -O2 $(hotline flags --cc "$GCC" replay=seed.remarks replay-fallback=always remarks=bad) app.c \
    -o app 2>/dev/null
check_not "with everything inlined the program is wrong" ./app

commands=(--build '"$GCC" -O2 $(hotline flags --cc "$GCC" $HOTLINE_OPTIONS) app.c -o app' --test ./app)
found=$(hotline bisect "${commands[@]}" -o failing.remarks bad 2>progress)
expect_match "against no inlining" "'folds' inlined into 'main' .* main:21:" "$found"
check "in a logarithmic number of builds" test "$(sed -En 's/.*found in ([0-9]+) builds.*/\1/p' progress)" -le 7
expect_match "the failing set is kept" "'folds' inlined" "$(cat failing.remarks)"

grep -hv "'folds'\|main:5:" bad/*.remarks >good.remarks
expect_match "between two sets" "'folds' inlined" "$(hotline bisect "${commands[@]}" good.remarks bad)"
expect_match "a refusal can be the cause" "'folds' will not be inlined" \
    "$(hotline bisect "${commands[@]}" --test '! ./app' bad good.remarks)"

expect_failure "the bad build has to fail" 1 "passes too" hotline bisect --build true --test true bad
expect_failure "the good build has to pass" 1 "fails too" hotline bisect --build true --test false bad
expect_failure "a mistyped command is no verdict" 1 "could not be run" \
    hotline bisect --build no-such-command --test true bad
expect_failure "equal sets" 1 "same calls" hotline bisect --build true --test true bad bad
expect_failure "usage" 2 "--build" hotline bisect bad
