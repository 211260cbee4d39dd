# `hotline optimize` takes the program from its source to a verdict, with one command.  If o2 and
# sampled were timed, the verdict has to agree with them.  They are means over several placements of
# the code and it has just one, so its interval must meet that in which one more placement would lie.

optimize_tree() {
    local workload="$BENCH/workload $PROGRAM" built=$PWD/tree/$BINARY
    echo source >source
    echo -O2 >flags
    $workload unpack
    hotline optimize --build "$workload rebuild" --train "$workload train-once $built" \
        --measure "$workload measure $built" \
        --test "$workload result $built | cmp - $WORK/o2/measure/output" -o optimized
}

build_variant o2
step optimize "$(workloads_key; key_of source; digest "$BUILD"/bin/* "$BUILD"/lib/hotline/*/*.so)" \
    optimize_tree
echo "$PROGRAM: hotline optimize says: $(<"$WORK/optimize/optimized/verdict")"
if grep -q "^$PROGRAM sampled measure " "$SCRATCH/results"; then
    read -r low _ high < <(sed -n 's/^Percent saved: //p' "$WORK/optimize/optimized/log")
    read -r saved margin reach gap < <(awk -v program="$PROGRAM" -v low="$low" -v high="$high" \
        -f "$BENCH/statistics.awk" -f "$BENCH/agreement.awk" "$BENCH/sets" "$SCRATCH/results")
    at_most "$low to $high% saved, against $saved ±$margin, or ±$reach for one placement; the gap" \
        "$gap" 0
fi
