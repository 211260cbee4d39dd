#!/bin/bash
# Orders a million functions in 32 traces of 100,000, beside `llvm-profdata order`, and a tenth of
# that.  Times are the best of ROUNDS; LLVM runs once.

# shellcheck source=order-lib.sh
source "$(dirname "$0")/order-lib.sh"
PROGRAM=order-scale WORK=$BENCH_DIR/order-scale
: "${ROUNDS:=3}"

generate() {
    $WRAPPER awk -f "$BENCH/synthetic-traces.awk" -v functions="$1" -v traces=32 -v calls=$(($1 / 10)) \
        -v sizes=sizes >traces
}

# order FUNCTIONS OUTPUT OPTION...
order() {
    measure ldgen --traces "$WORK/$1/traces" --sizes "$WORK/$1/sizes" --format symbols -o "$scratch/$2" "${@:3}"
}

best_of_rounds() {
    local round
    for ((round = 0; round < ROUNDS; round++)); do "$@"; done | sort -n | sed -n 1p
}

for functions in 100000 1000000; do
    step $functions "$(digest "$BENCH/synthetic-traces.awk")" generate $functions
done
((ROUNDS > 0)) || exit 0

read -r seconds memory _ < <(best_of_rounds order 1000000 default)
read -r llvm_seconds llvm_memory _ < <(measure "$PROFDATA" order "$WORK/1000000/traces" -o "$scratch/llvm")
# The small input would otherwise get more attempts, which would flatter the growth.
read -r small_seconds _ < <(best_of_rounds order 100000 small --attempts 1)
at_most "time over LLVM's ($seconds s, $llvm_seconds s)" "$(ratio "$seconds" "$llvm_seconds")" 0.2
at_most "memory over LLVM's ($memory KiB, $llvm_memory KiB)" "$(ratio "$memory" "$llvm_memory")" 0.5
at_most "time over that for a tenth ($small_seconds s)" "$(ratio "$seconds" "$small_seconds")" 15
for jobs in 1 5; do
    order 1000000 jobs --jobs $jobs >/dev/null
    cmp "$scratch"/{default,jobs} || die "--jobs $jobs changes the order"
done
echo "--jobs 1 and --jobs 5 give the same order"
finish
