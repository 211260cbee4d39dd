# shellcheck shell=bash
# The benchmark's statistics and verdicts, on made-up times.
printf '%s\n' 'tuning a b' 'test c' >sets

# results PROGRAM...: `sampled` takes 0.85 of the time of `gcov`, but in `b` 1.1, give or take 1%.
results() {
    local program placement time
    for program; do
        for placement in {0..7}; do
            [[ $program == b ]] && time=$((109 + placement % 2 * 2)) || time=85
            echo "$program gcov measure 100 $placement"
            echo "$program sampled measure $time $placement"
        done
    done >results
}

report() {
    awk -f "$TESTSUITE/bench/statistics.awk" -f "$TESTSUITE/bench/$1.awk" sets results | tr -d '`' || true
}

results a b c
expect_match "a ratio and its interval" '\| b \| 100.00 s \| 1.100 ±0.009 ' "$(report table)"
goals=$(report goals)
expect_match "a mean that meets its goal" 'of gcov, on all programs \| 0.926 ±0.003 \| Met' "$goals"
expect_match "a program that loses" 'of gcov, on each program \| b 1.100 \| MISSED' "$goals"
results a c
goals=$(report goals)
expect_match "a whole set" 'of gcov, on the test set \| 0.850( ±0.000)? \| Met' "$goals"
expect_match "a part of one" 'of gcov, on all programs \| Not measured \| MISSED' "$goals"

# The report's variants exist, and are enough for every goal.
variants=$(make -n -C "$TESTSUITE/.." -o all -o tools bench-report | sed -n "s/.* VARIANTS='\([^']*\)'.*/\1/p")
for variant in $variants; do
    check "$variant is a variant" test -f "$TESTSUITE/bench/variants/${variant%%+*}.sh"
    printf '%s\n' {a,b,c}" $variant "{text\ 100,{measure,untrained}\ 100\ {0,1}} >&3
done 3>results
expect_equal "the report measures all goals" 18 "$(report goals | grep -cE '\| (1\.000|None )')"
