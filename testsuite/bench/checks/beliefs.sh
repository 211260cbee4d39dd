# What the compiler believes, with samples and with exact counts, against the truth; see beliefs.awk.
"$BENCH/build" "$PROGRAM" exact+flat
for build in exact sampled sampled+lto; do
    "$BENCH/build" "$PROGRAM" $build
    awk -f "$BENCH/beliefs.awk" truth=1 "$WORK"/exact+flat/beliefs/* \
        truth=0 "$WORK/$build/beliefs"/* >"$SCRATCH/errors"
    grep -q '^decided' "$SCRATCH/errors" || die "$PROGRAM: $build has no inlined calls to compare"
    while read -r stage blocks branches reversed phantom; do
        if [[ $stage == decided ]]; then
            at_most "$build: percent of the inlined calls' counts on calls that never ran" "$phantom" 1
        else
            echo "$PROGRAM: $build: $stage: percent wrong: blocks $blocks, branches $branches," \
                "reversed $reversed, phantom $phantom"
        fi
    done <"$SCRATCH/errors"
done
