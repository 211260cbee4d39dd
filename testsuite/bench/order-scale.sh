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
    measure ldgen --traces "$WORK/$1/traces" --sizes "$WORK/$1/sizes" --format symbols -o "$SCRATCH/$2" "${@:3}"
}

# The mean of ten runs, which last as long as the large one and so meet the same noise.  The small
# input would by default get more attempts, which would flatter the growth.
order_a_tenth() {
    for _ in {1..10}; do
        order 100000 small --attempts 1
    done | awk '{ sum += $1 } END { printf "%.3f\n", sum / NR }'
}

for functions in 100000 1000000; do
    step $functions "$(digest "$BENCH/synthetic-traces.awk")" generate $functions
done
((ROUNDS > 0)) || exit 0

for ((round = 0; round < ROUNDS; round++)); do
    order 1000000 default >>"$SCRATCH/large"
    order_a_tenth >>"$SCRATCH/tenth"
done
read -r seconds memory cpu < <(sort -n "$SCRATCH/large")
read -r small_seconds < <(sort -n "$SCRATCH/tenth")
read -r llvm_seconds llvm_memory llvm_cpu < <(measure "$PROFDATA" order "$WORK/1000000/traces" -o "$SCRATCH/llvm")
at_most "time over LLVM's ($seconds s, $llvm_seconds s)" "$(ratio "$seconds" "$llvm_seconds")" 0.2
at_most "CPU time over LLVM's ($cpu s, $llvm_cpu s)" "$(ratio "$cpu" "$llvm_cpu")" 0.2
at_most "memory over LLVM's ($memory KiB, $llvm_memory KiB)" "$(ratio "$memory" "$llvm_memory")" 0.5
at_most "time over that for a tenth ($small_seconds s)" "$(ratio "$seconds" "$small_seconds")" 15
for jobs in 1 5; do
    order 1000000 jobs --jobs $jobs >/dev/null
    cmp "$SCRATCH"/{default,jobs} || die "--jobs $jobs changes the order"
done
echo "--jobs 1 and --jobs 5 give the same order"
fail_on_misses
