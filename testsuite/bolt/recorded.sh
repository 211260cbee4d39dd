# shellcheck shell=bash
# Recorded branches give what perf2bolt gives, before and after BOLT, and BOLT optimises with them.
require_tool llvm-bolt-22
source "$TESTSUITE/lib/bolt.sh"
rounds=1500000

# build NAME FLAG...
build() {
    "$GCC" -O2 "${@:2}" -DTWIN -c "$SRCDIR/inputs/shapes.c" -o twin.o
    "$GCC" -O2 "${@:2}" "$SRCDIR/inputs/shapes.c" twin.o -Wl,-q -o "$1"
}

compare_fdata() {
    hotline record --to preagg -o "$1.txt" -- "./$1" $rounds >"$1.out"
    hotline convert --binary "$1" --to fdata -o "$1.fdata" "$1.txt"
    perf2bolt "$1" "$1.txt" -o "$1.theirs" "${@:2}"
    expect_same_file "$1: the fdata is perf2bolt's" <(sort "$1.theirs") <(sort "$1.fdata")
}

# expect_optimised NAME PROFILE
expect_optimised() {
    local report
    report=$(optimise plain "$2" optimised)
    expect_match "$1: BOLT reorders blocks" 'modified layout of [1-9]' "$report"
    expect_no_match "$1: BOLT finds nothing stale" 'invalid \(possibly stale\)' "$report"
    expect_equal "$1: the result is right" "$(<plain.out)" "$(./optimised $rounds)"
}

read -ra probes <<<"$(hotline flags --cc "$GCC" probes)"
build plain "${probes[@]}"
compare_fdata plain
expect_match "statics of one name are told apart" ' mix/2 ' "$(<plain.fdata)"
expect_match "a space in a name is escaped" ' odd\\ name ' "$(<plain.fdata)"
build fixed -fno-pie -no-pie -fcf-protection -Wl,-z,ibtplt
compare_fdata fixed

hotline record --to fdata -o direct.fdata -- ./plain $rounds >/dev/null
expect_optimised "record --to fdata" direct.fdata

optimise plain plain.fdata rewritten --enable-bat >log
compare_fdata rewritten -w theirs.yaml
hotline convert --binary rewritten --to bolt-yaml -o ours.yaml rewritten.txt
content_of ours.yaml >ours
check "the YAML has blocks" grep -q '^succ table/shapes.c/1 ' ours
expect_same_file "the YAML is perf2bolt's" <(content_of theirs.yaml) ours
expect_optimised "translated fdata" rewritten.fdata
expect_optimised "translated YAML" ours.yaml

awk '$1 == "T" && $3 != "X:0" { print "S", $3, $5 }' rewritten.txt >samples.txt
for format in fdata bolt-yaml; do
    hotline convert --binary rewritten --to $format -o samples.$format samples.txt
    expect_optimised "translated samples as $format" samples.$format
done

for name in plain rewritten; do
    hotline convert --binary $name -o $name.profile $name.txt
done
overlap=$(hotline diff plain.profile rewritten.profile | awk '$1 == "overlap:" { print int($2) }')
check "the probes count the same after BOLT has moved them" test "$overlap" -ge 90
read -ra flags <<<"$(hotline flags --cc "$GCC" profile=rewritten.profile)"
build guided "${flags[@]}" 2>log
expect_equal "the plugin finds nothing stale in that profile" "" "$(<log)"
expect_equal "and makes a right program" "$(<plain.out)" "$(./guided $rounds)"
