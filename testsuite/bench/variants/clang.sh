# Clang with its own instrumented profile.
make_inputs
export GCC=clang-22 GXX=clang++-22
counters=$WORK/training/clang-counts
case $PROGRAM in
cpython | cc1) training_flags=' -mllvm -vp-counters-per-site=8' ;;
# Its code for other processors counts on an instance of a template that Clang inlines and drops.
gold) EXTRA_FLAGS+=' -Wl,--defsym=_ZNK4gold12Symbol_table19compute_final_valueILi64EEENS_'
    EXTRA_FLAGS+='12Sized_symbolIXT_EE10Value_typeEPKS3_PNS0_26Compute_final_value_statusE=0' ;;
esac
compile training/clang source "-fprofile-generate=$counters${training_flags:-}"
observe training/clang-counts training/clang once env
! grep -q 'Running out of static counters' "$counters/log" || die "$PROGRAM: Clang lost value profiles"
llvm-profdata-22 merge -o "$counters/profile" "$counters"/*.profraw
final "-fprofile-use=$counters/profile" "$(digest "$counters/profile")"
