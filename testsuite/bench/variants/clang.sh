# Clang with its own instrumented profile.
make_inputs
export GCC=clang-22 GXX=clang++-22
counters=$WORK/training/clang-counts
compile training/clang source "-fprofile-generate=$counters"
observe training/clang-counts training/clang once env
llvm-profdata-22 merge -o "$counters/profile" "$counters"/*.profraw
final "-fprofile-use=$counters/profile" "$(digest "$counters/profile")"
