# The counts of a short recording are close to the exact ones.  ../recording-cost measures its cost.
"$BENCH/build" "$PROGRAM" exact
"$BENCH/build" "$PROGRAM" probes

for _ in 1 2 3; do
    TRAINING_SECONDS=10 hotline record -o "$SCRATCH/sampled" -- \
        "$BENCH/workload" "$PROGRAM" train-repeatedly "$(binary_of probes)"
    at_least 'after 10 s, percent of overlap with the exact counts' \
        "$(hotline diff "$WORK/training/counts/profile" "$SCRATCH/sampled" |
            awk '$1 == "overlap:" { print $2 + 0 }')" 93
done
