# The program passes the tests that come in its package, when built with a sampled profile.
if declare -F own_tests >/dev/null; then
    "$BENCH/build" "$PROGRAM" sampled
    (cd "$WORK/sampled" && "$BENCH/workload" "$PROGRAM" own-tests) >"$WORK/own-tests.log" 2>&1 ||
        die "$PROGRAM: its own tests fail; see $WORK/own-tests.log"
    echo "$PROGRAM: its own tests pass: $(grep -aE "$TESTS_SUMMARY" "$WORK/own-tests.log" | xargs)"
else
    echo "$PROGRAM: its package has no tests that are run here"
fi
