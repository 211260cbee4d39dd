# A build with a profile takes little longer than one with -fprofile-use.
for lto in '' +lto; do
    "$BENCH/build" "$PROGRAM" gcov$lto
    "$BENCH/build" "$PROGRAM" sampled$lto
    at_most "build time of sampled$lto over gcov$lto" "$(compare_builds gcov$lto sampled$lto)" 1.15
done
