# shellcheck shell=bash
# hotline merge on profiles and traces.

cp "$SRCDIR"/*.prof .
printf 'f:10:1\n 1: 10 g:4\n' >a.prof
printf 'f:5:2\n 1: 3 h:1\n 2: 2\ng:1:1\n' >b.prof

# gives NAME EXPECTED ARGUMENT...
gives() {
    expect_equal "$1" "$(printf %b "$2")" "$(hotline merge -o - "${@:3}")"
}
sum='f:35:5\n 1: 33 g:12 h:1\n 2: 2\ng:1:1'
gives "weights" "$sum" --weighted 3,a.prof b.prof
printf 'b.prof\r\n3,a.prof\r\n' >list
gives "a list of inputs, in the other order" "$sum" --inputs list
cp a.prof sum.prof
hotline merge -o sum.prof sum.prof --weighted 2,a.prof b.prof
expect_equal "the output may be an input" "$(printf %b "$sum")" "$(<sum.prof)"

max=18446744073709551615
gives "sums saturate" "f:$max:$max\n 1: $max g:$max" --weighted $max,a.prof a.prof 2>notes
expect_match "and say so" 'a.prof.*overflow' "$(<notes)"

grep -v exact contexts.prof >sampled.prof
expect_match "exact with exact is exact" exact "$(hotline merge -o - contexts.prof contexts.prof)"
expect_no_match "exact with sampled is not" exact "$(hotline merge -o - contexts.prof sampled.prof)"

printf '[f:1 @ g]:4:0\n 1: 4\n' >context.prof
printf 'f:3:0\n 1: g:3\n  1: 3\n' >inlinee.prof
gives "a context joins an inlinee" '[f]:7:0\n 1: g:7\n  1: 7' inlinee.prof context.prof
gives "in either order" '[f]:7:0\n 1: g:7\n  1: 7' context.prof inlinee.prof

gives "--flatten turns an inlinee into a call" 'f:3:0\n 1: 3 g:3\ng:3:3\n 1: 3' --flatten inlinee.prof
expect_match "--flatten adds up contexts" '^leaf:9002:3002$' "$(hotline merge -o - --flatten contexts.prof)"
printf '[f]:9:1\n 1: 9 g:4 h:5\n[f:1 @ g]:8:4\n 1: 8\n[x:1 @ y]:2:2\n' >calls.prof
gives "--nest" 'f:13:1\n 1: 5 h:5\n 1: g:8\n  1: 8\ny:2:2' --nest calls.prof
gives "--trim-cold folds, then drops" '[g]:12:4\n 1: 12' --trim-cold=10 calls.prof --weighted 1,<(
    printf '[h:1 @ g]:4:0\n 1: 4\n'
) 2>notes
expect_match "and counts what it dropped" 'dropped 2 records' "$(<notes)"
expect_no_match "a trimmed profile is not exact" exact "$(hotline merge -o - --trim-cold contexts.prof)"
expect_match "--max-callers" '^\[u.c;step:3 @ leaf\]:9000' "$(hotline merge -o - --max-callers 1 contexts.prof)"

printf 'main:1:1\n' >main.prof
hotline merge --md5 -o hashed.prof main.prof
expect_equal "--md5 gives LLVM's GUID" 15822663052811949562:1:1 "$(<hashed.prof)"
printf '9:10:0\n 1: 5 main:3 a:2 007:1\n' >mixed.prof
gives "other names among MD5 names are hashed" \
    '9:10:0\n 1: 5 15822663052811949562:3 12157170054180749580:2 7:1' mixed.prof
hotline merge --to extbinary -o mixed.bin mixed.prof
check "so their extbinary form is stable" \
    cmp mixed.bin <(hotline merge --to extbinary -o - mixed.bin)
printf '9:10:0\n 1: 5 a:2\ncold:1:0\n' >numbered.prof
expect_failure "text that would read back as MD5 is refused" 1 "cannot hold the name 'a'" \
    hotline merge --trim-cold=2 -o trimmed.prof numbered.prof
gives "--md5 leaves hashes as they are" 15822663052811949562:2:2 --md5 hashed.prof main.prof

printf ':ir\n:temporal_prof_traces\n1\n1\n3\nmain\n\nmain\n1\n1\n1\n' >run.traces
refuses() {
    expect_failure "$1" "$2" "$3" hotline merge -o out "${@:4}"
}
refuses "probes with lines" 1 '^a.prof: a line-based .* probe-based' contexts.prof a.prof
refuses "hashed with plain names" 1 '^a.prof: .*--md5' hashed.prof a.prof
refuses "profiles with traces" 1 '^run.traces: .*traces.*a.prof.*profile' a.prof run.traces
refuses "trimming everything" 1 'empty' --trim-cold=99 a.prof
refuses "no input" 2 'no input'
refuses "a weight of 0" 2 'above 0' --weighted 0,a.prof
refuses "an unknown format" 2 'unknown format' --to xml a.prof
refuses "--flatten on traces" 2 'does not apply' --flatten run.traces
check_not "nothing was written" test -e out

hotline merge -o out --weighted 5,run.traces run.traces
expect_match "traces are weighted" 'total weight: +18$' "$(hotline show out)"
