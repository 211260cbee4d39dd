# shellcheck shell=bash
# What the benchmarks of function ordering share.

# shellcheck source=lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# missing WHAT: ends the benchmark, and fails unless $IF_POSSIBLE is set.
missing() {
    say "${0##*/} needs $1; 'make deps DEPS=ordering' installs it"
    [[ ${IF_POSSIBLE:-} ]] || exit 1
    exit 0
}

# needs PROGRAM...
needs() {
    local tool
    for tool; do
        type -P "$tool" >/dev/null || missing "$tool"
    done
}

: "${PROFDATA:=llvm-profdata-22}"
needs "$PROFDATA" time zstd
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT

# unpack FROM TO: copies a folder's files, without their compression.
unpack() {
    local file
    mkdir "$2"
    for file in "$1"/*; do
        zstd -dcfq "$file" >"$2/$(basename "$file" .zst)"
    done
}

# measure COMMAND...: prints its seconds, its peak memory in KiB and its CPU seconds.
measure() {
    local start=$EPOCHREALTIME
    command time -o "$SCRATCH/time" -f '%M %U %S' "$@" >"$SCRATCH/log" 2>&1 ||
        die "$1 failed: $(<"$SCRATCH/log")"
    awk -v start="$start" -v end="$EPOCHREALTIME" \
        '{ printf "%.3f %d %.2f\n", end - start, $1, $2 + $3 }' "$SCRATCH/time"
}

# score SIZES ORDER TRACES
score() {
    awk -f "$BENCH/score-order.awk" "$@"
}

# print_scores TITLE: reads lines of a name and its score.
print_scores() {
    printf '%-12s %9s %9s %9s %9s\n' "$1" 'end 4K' 'area 4K' 'end 64K' 'area 64K'
    awk '{ printf "  %-10s %9.2f %9.2f %9.2f %9.2f\n", $1, $2, $3, $4, $5 }'
}

# compare_with_llvm TITLE: reads the same lines.
compare_with_llvm() {
    local worst mean
    read -r worst mean < <(awk '
        { for (i = 2; i <= 5; i++) figure[$1, i] = $i }
        END {
            for (i = 2; i <= 5; i++)
                if ((ratio[i] = figure["ldgen", i] / figure["llvm", i]) > worst)
                    worst = ratio[i]
            printf "%.3f %.3f\n", worst, sqrt(ratio[4] * ratio[5])
        }')
    at_most "$1: worst figure over LLVM's" "$worst" 1.01
    at_most "$1: geometric mean at 64 KiB over LLVM's" "$mean" 0.95
}

ratio() {
    awk "BEGIN { printf \"%.3f\", $1 / $2 }"
}
