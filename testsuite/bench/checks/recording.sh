# Recording costs little, and its counts are close to the exact ones.  The cost is the CPU time of
# the recorder and the program together, with the writing of the profile.
"$BENCH/build" "$PROGRAM" exact
"$BENCH/build" "$PROGRAM" probes

# cost_of_recording 'RECORD-OPTION...' COMMAND
cost_of_recording() {
    "$COMPARE_TIMES" --rounds "${RECORDING_ROUNDS:-5}" "plain=$2" \
        "recorded=hotline record $1 -o $SCRATCH/recorded -- sh -c '$2' 2>/dev/null" | awk 'END { print $3 }'
}

run="$BENCH/workload $PROGRAM measure $(binary_of probes)"
at_most 'time while recorded' "$(cd "$SCRATCH" && cost_of_recording '' "$run && $run && $run")" 1.05

# The compiler has no probes or debug info, so its records are kept by address.
rebuild="cd \$(mktemp -d -p $SCRATCH) && cp $WORK/probes/source $WORK/probes/flags ."
rebuild+=" && $BENCH/workload $PROGRAM unpack && JOBS=1 $BENCH/workload $PROGRAM rebuild 2>&1"
at_most 'build time while cc1 is recorded' \
    "$(cost_of_recording "--to preagg --binary $($GCC -print-prog-name=cc1)" "$rebuild")" 1.05

TRAINING_SECONDS=10 hotline record -o "$SCRATCH/sampled" -- \
    "$BENCH/workload" "$PROGRAM" train-repeatedly "$(binary_of probes)" >/dev/null
at_most 'after 10 s, percent of the counts that differ from the exact ones' \
    "$(hotline diff "$WORK/training/counts/profile" "$SCRATCH/sampled" |
        awk '$1 == "overlap:" { print 100 - $2 }')" 15
