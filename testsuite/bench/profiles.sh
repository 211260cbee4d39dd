#!/bin/bash
# Usage: profiles.sh [PART...]
# Measures the profile readers against llvm-profdata, on synthetic profiles that are kept in
# $BENCH_DIR.  A PART is one of these, with ":nested" or ":contexts" after it; the default is all.
#   fleet     merges 200 MB from 20 runs of one program
#   distinct  merges 200 MB in which no function repeats, so the result is as large as the input
#   many      merges 10,000 files, and compares the memory with that for 100 of them
#   compile   compiles a small file with a 100 MB extbinary profile, and with a tiny one

# shellcheck source=order-lib.sh
source "$(dirname "$0")/order-lib.sh"
files=$BENCH_DIR/profiles
mkdir -p "$files"
declare -A FUNCTIONS_IN_10_MB=([nested]=11600 [contexts]=11800)

# synthetic KIND FIRST FUNCTIONS SEED: prints the file's name.
synthetic() {
    local file=$files/$1-$2-$3-$4.prof
    if [[ ! -f $file ]]; then
        awk -v contexts="$([[ $1 == contexts ]] && echo 1 || echo 0)" -v first="$2" \
            -v functions="$3" -v seed="$4" -f "$BENCH/synthetic-profile.awk" >"$file.new"
        mv "$file.new" "$file"
    fi
    echo "$file"
}

# slice KIND NUMBER SEED
slice() {
    synthetic "$1" $(($2 * FUNCTIONS_IN_10_MB[$1])) "${FUNCTIONS_IN_10_MB[$1]}" "$3"
}

megabytes() {
    stat -c %s "$@" | awk '{ bytes += $1 } END { printf "%.0f MB", bytes / 1e6 }'
}

compare_merges() {
    local title ours theirs our_memory their_memory
    title="$1, $(megabytes "${@:2}")"
    read -r ours our_memory _ < <(measure hotline merge -o "$SCRATCH/ours" "${@:2}")
    read -r theirs their_memory _ < <(
        measure "$PROFDATA" merge --sample --text -o "$SCRATCH/theirs" "${@:2}"
    )
    cmp "$SCRATCH/ours" "$SCRATCH/theirs" || die "$title: the results differ"
    at_most "$title: time over LLVM's ($ours s, $theirs s)" "$(ratio "$ours" "$theirs")" 0.333
    at_most "$title: memory over LLVM's ($((our_memory >> 10)) MiB, $((their_memory >> 10)) MiB)" \
        "$(ratio "$our_memory" "$their_memory")" 1
}

fleet() {
    mapfile -t inputs < <(for run in {1..20}; do slice "$1" 0 "$run"; done)
    compare_merges "fleet:$1" "${inputs[@]}"
}

distinct() {
    mapfile -t inputs < <(for number in {0..19}; do slice "$1" "$number" 1; done)
    compare_merges "distinct:$1" "${inputs[@]}"
}

many() {
    local few all
    for run in {1..100}; do synthetic "$1" 0 100 "$run"; done >"$SCRATCH/few"
    for _ in {1..100}; do cat "$SCRATCH/few"; done >"$SCRATCH/all"
    read -r _ few _ < <(measure hotline merge --inputs "$SCRATCH/few" -o "$SCRATCH/sum")
    read -r _ all _ < <(measure hotline merge --inputs "$SCRATCH/all" -o "$SCRATCH/sum")
    at_most "many:$1: KiB more for each of 10,000 files than of 100 ($all KiB, $few KiB)" \
        "$(ratio $((all - few)) 9900)" 0.25
}

compile() {
    local large=$files/$1.extbinary flags
    if [[ ! -f $large.llvm ]]; then
        mapfile -t inputs < <(for number in {0..33}; do slice "$1" "$number" 1; done)
        "$PROFDATA" merge --sample --extbinary -o "$large.llvm" "${inputs[@]}"
    fi
    [[ $large -nt $large.llvm ]] || hotline merge --to extbinary -o "$large" "$large.llvm"
    hotline merge --to extbinary -o "$SCRATCH/tiny" "$(synthetic "$1" 0 20 1)"
    hotline show --mangled --top 0 "$SCRATCH/tiny" |
        awk '/^hottest contexts/ { exit } /%/ { print "int " $NF "(int x) { return x ? x / 3 : 7; }" }' \
            >"$SCRATCH/small.c"
    local -A profiles=([tiny]=$SCRATCH/tiny [ours]=$large [llvm]=$large.llvm)
    local commands=()
    for writer in tiny ours llvm; do
        flags=$(hotline flags --cc "$GCC" profile="${profiles[$writer]}")
        commands+=("$writer=$GCC -O2 $flags -c '$SCRATCH/small.c' -o '$SCRATCH/small.o' 2>/dev/null")
    done
    "$BUILD/tools/compare-times" --rounds 21 --slice 0 "${commands[@]}" >"$SCRATCH/times"
    for writer in ours llvm; do
        at_most "compile:$1: ms added by $(megabytes "${profiles[$writer]}") that $writer wrote" \
            "$(awk -v writer=$writer '{ median[$1] = $NF }
                END { printf "%.0f", 1000 * (median[writer] - median["tiny"]) }' "$SCRATCH/times")" 30
    done
}

(($#)) || set -- {fleet,distinct,many,compile}:{nested,contexts}
for part; do
    [[ $part =~ ^(fleet|distinct|many|compile):(nested|contexts)$ ]] || die "no part '$part'"
    "${part%:*}" "${part#*:}"
done
fail_on_misses
