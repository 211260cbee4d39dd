# A build with a profile takes little longer than one with -fprofile-use.
"$BENCH/build" "$PROGRAM" gcov
"$BENCH/build" "$PROGRAM" sampled
at_most 'build time of sampled over gcov' "$(compare_builds gcov sampled)" 1.10
