# shellcheck shell=bash
# Clang's remarks on C++, as a log and as optimisation records.  Nothing else may inline, so a call
# is gone from the machine code only if its remark was understood.
cp "$SRCDIR/inputs/members.cc" .

# replay REMARKS OPTION...
replay() {
    # shellcheck disable=SC2046,SC2086
    "$GXX" -O2 -fchecking ${lto-} $(hotline flags --cc "$GCC" verbose replay-scope=module "replay=$1" \
        "${@:2}") members.cc -o members 2>messages
    ./members
}

callees() {
    objdump -d --disassemble="$1" members | sed -nE 's/.*\t(call|jmp) .*<([^+@]+)>$/\2/p' | xargs
}

cat >nested.log <<'EOF'
'_Z4leafi' will not be inlined into 'everything' at callsite get:2:16 @ operator long:2:12 @ everything:11:41;
'_Z4leafi' will not be inlined into 'everything' at callsite operator<:2:12 @ everything:11:29;
EOF
replay nested.log
expect_match "source names that no other remark explains" '2 of 2 remarks matched' "$(<messages)"
expect_equal "and each of these refusals leaves a call" "_Z4leafi _Z4leafi" "$(callees everything)"

require_tool clang++-22
mkdir records
clang++-22 -O2 -gline-tables-only -Rpass=inline -Rpass-missed=inline -fcolor-diagnostics \
    -fsave-optimization-record -c members.cc -o records/members.o 2>clang.log
: >records/empty.opt.yaml
for remarks in clang.log records/members.opt.yaml records; do
    replay $remarks replay-fallback=never
    expect_equal "$remarks inlines every kind of function" "" "$(callees everything)"
done
lto=-flto replay records replay-fallback=never
expect_equal "and so it does under LTO" "" "$(callees everything)"

line=$(grep -n -m1 'tripled =' members.cc | cut -d: -f1)
sed -E "/members.cc:$line:/s/' inlined/' will not be inlined/" clang.log >edited.log
replay edited.log replay-fallback=never
expect_equal "two lambdas that differ only by their place" _Z4leafi "$(callees everything)"

clang++-22 -O2 -g -Rpass=inline -c members.cc 2>linkage.log
expect_match "the sites are those that full debug info gives" 'only in a: +0 .*only in b: +0' \
    "$(hotline diff linkage.log records | xargs)"
hotline merge -o from-log clang.log
hotline merge -o from-records records/members.opt.yaml
expect_same_file "the log and the records say the same" from-log from-records
expect_match "sites are written as Clang replays them" 'callsite operator\(\):' "$(<from-records)"

before=$(hotline flags --cc "$GCC" replay=records)
# shellcheck disable=SC2086
expect_match "the records are dependencies" records/members.opt.yaml \
    "$("$GXX" -O2 $before -MD -MF - -c members.cc)"
cp records/members.opt.yaml records/more.opt.yaml
check_not "and they are in the flags' hash" test "$before" = "$(hotline flags --cc "$GCC" replay=records)"

clang++-22 -O2 -fsave-optimization-record=bitstream -c members.cc
expect_failure "the bitstream form is named" 1 'bitstream.*=yaml' hotline show members.opt.bitstream
