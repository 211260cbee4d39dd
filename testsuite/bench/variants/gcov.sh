# GCC's own instrumented feedback.  Counters are named relative to the tree, so any tree finds them.
counters=$WORK/training/gcov-counts
compile training/gcov source "-fprofile-generate=$counters -fprofile-prefix-path=$WORK/training/gcov/tree"
observe training/gcov-counts training/gcov once env
final "-fprofile-use=$counters -fprofile-prefix-path=$WORK/$VARIANT/tree -fprofile-correction \
-Wno-missing-profile" "$(digest "$counters"/*.gcda)"
