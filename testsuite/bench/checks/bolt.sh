# Our files for BOLT say what perf2bolt's say, before and after BOLT has rewritten the program, and
# BOLT optimises with them.
# shellcheck source=../../lib/bolt.sh
source "$BENCH/../lib/bolt.sh"

differing_lines() {
    comm -3 <(sort "$1") <(sort "$2") | wc -l
}

# compare_fdata NAME PERF2BOLT_OPTION...
compare_fdata() {
    $WRAPPER hotline record --binary "$1" --to preagg -o "$1.txt" -- \
        "$BENCH/workload" "$PROGRAM" train-repeatedly "$PWD/$1"
    hotline convert --binary "$1" --to fdata -o "$1.fdata" "$1.txt"
    perf2bolt "$1" "$1.txt" -o "$1.theirs" "${@:2}"
    at_most "lines that differ from perf2bolt's $(wc -l <"$1.theirs") in the $1 binary's fdata" \
        "$(differing_lines "$1.theirs" "$1.fdata")" 0
}

# optimise_with PROFILE OUTPUT OPTION...
optimise_with() {
    optimise plain "$@" >"$2.log"
    grep -q 'modified layout of [1-9]' "$2.log" || die "$PROGRAM: BOLT reordered nothing with $1"
    "$BENCH/workload" "$PROGRAM" measure "$PWD/$2" | result | cmp - expected ||
        die "$PROGRAM: what BOLT made with $1 computes something else"
    echo "$PROGRAM: with $1, BOLT $(grep -o 'modified layout of [0-9]* functions' "$2.log")"
    at_most "functions that BOLT finds stale in $1" \
        "$(awk '/possibly stale/ { count = $2 } END { print count + 0 }' "$2.log")" 0
}

# Blocks are compared where both list the same edges: llvm-bolt also has the blocks that it deletes,
# and lacks the edges of jumps that it does not understand.
misordered_blocks() {
    awk '{ key = $2 " " $3 " " $4 }
         NR == FNR { derived[key] = $0 " "; next }
         key in derived && split(derived[key], unused) == NF {
             for (i = 5; i <= NF; i++)
                 if (!index(derived[key], " " $i " "))
                     next
             compared++
             differ += derived[key] != $0 " "
         }
         END { print differ + 0, "of", compared }' <(order_of "$1") <(order_of "$2")
}

check_bolt() {
    cd "$WORK/bolt" || exit
    cp "$(binary_of relocatable)" plain
    "$BENCH/workload" "$PROGRAM" measure "$PWD/plain" | result >expected
    compare_fdata plain
    optimise_with plain.fdata rewritten --enable-bat -lite=0

    compare_fdata rewritten -w theirs.yaml
    hotline convert --binary rewritten --to bolt-yaml -o rewritten.yaml rewritten.txt
    content_of theirs.yaml >theirs.facts
    content_of rewritten.yaml >ours.facts
    at_most "facts that differ from perf2bolt's $(wc -l <theirs.facts) in the YAML" \
        "$(differing_lines theirs.facts ours.facts)" 0
    optimise_with rewritten.fdata from-fdata -w derived.yaml
    optimise_with rewritten.yaml from-yaml
    echo "$PROGRAM: lists of edges in another order than llvm-bolt's:" \
        "$(misordered_blocks derived.yaml rewritten.yaml) in our YAML," \
        "$(misordered_blocks derived.yaml theirs.yaml) in perf2bolt's"

    for name in plain rewritten; do
        hotline convert --binary $name -o $name.profile $name.txt
    done
    echo "$PROGRAM: the plugin's profiles from both binaries have an" \
        "$(hotline diff plain.profile rewritten.profile | grep '^overlap' | xargs)"
}

"$BENCH/build" "$PROGRAM" relocatable
mkdir -p "$WORK/bolt"
(check_bolt)
