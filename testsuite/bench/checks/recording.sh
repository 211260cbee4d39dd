# Recording costs little, and its counts are close to the exact ones.  The cost is the CPU time of
# the recorder and the program together, with the writing of the profile.
"$BENCH/build" "$PROGRAM" exact
"$BENCH/build" "$PROGRAM" sampled

# cost_of_recording 'RECORD-OPTION...' COMMAND
cost_of_recording() {
    "$COMPARE_TIMES" --rounds "${RECORDING_ROUNDS:-5}" "plain=$2" \
        "recorded=hotline record $1 -o $scratch/recorded -- sh -c '$2' 2>/dev/null" | awk 'END { print $3 }'
}

run="$BENCH/workload $PROGRAM measure $(binary_of training/probed)"
at_most 'time while recorded' "$(cd "$scratch" && cost_of_recording '' "$run && $run && $run")" 1.05

# The compiler has no probes or debug info, so its records are kept by address.
rebuild="cd \$(mktemp -d -p $scratch) && cp $WORK/training/probed/source $WORK/training/probed/flags ."
rebuild+=" && $BENCH/workload $PROGRAM unpack && JOBS=1 $BENCH/workload $PROGRAM rebuild 2>&1"
at_most 'build time while cc1 is recorded' \
    "$(cost_of_recording "--to preagg --binary $($GCC -print-prog-name=cc1)" "$rebuild")" 1.05

at_most 'percent of the sampled counts that differ from the exact ones' \
    "$(hotline diff "$WORK"/training/{counts,probed-samples}/profile |
        awk '$1 == "overlap" { print 100 - $2; exit }')" 15
