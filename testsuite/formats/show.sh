# shellcheck shell=bash
# hotline show on profiles, traces and remarks.

cp "$SRCDIR"/*.prof .
text=$(hotline show contexts.prof)
expect_match "the kind" 'counts: +exact' "$text"
expect_match "the hot count" 'hot count: +3000$' "$text"
expect_match "a function is summed over its contexts" '50.00% +9002 +3002  leaf$' "$text"
expect_match "contexts" ' 9000 +3000  main:2 @ u.c;step:3 @ leaf$' "$text"
expect_no_match "--top" 'main$' "$(hotline show --top 1 contexts.prof)"
expect_match "inlinees count for their own function" ' 800 +800  leaf$' "$(hotline show nested.prof)"

expect_match "one function, without its path" '^ +3 +0 +3000  leaf$' "$(hotline show -f step contexts.prof)"
hotline merge --md5 -o hashed.prof contexts.prof
expect_match "one function, by the name behind a hash" 'checksum: +77' "$(hotline show -f leaf hashed.prof)"
expect_failure "an unknown function" 1 "none of its 3 functions" hotline show -f absent contexts.prof

printf 'a.c;_ZL1fi:2:1\nb.c;_ZL1fi:1:1\n_ZN1n1gEv:1:1\nq"\\\\t:1:1\n' >names.prof
expect_match "names are demangled" ' a.c;f\(int\)$' "$(hotline show names.prof)"
expect_match "--mangled" ' a.c;_ZL1fi$' "$(hotline show --mangled names.prof)"
expect_match "a demangled query" 'function: +n::g\(\)' "$(hotline show -f n::g names.prof)"
expect_failure "an ambiguous query" 1 'could be 2 functions' hotline show -f f names.prof

printf ':ir\n:temporal_prof_traces\n1\n4\n3\nmain,f\n\nmain\n1\n1\n1\n\nf\n1\n1\n1\n' >run.traces
expect_match "traces" 'traces seen: +4' "$(hotline show run.traces)"
expect_match "a function's place in traces" '^ +3 +2$' "$(hotline show -f f run.traces)"

cat >all.remarks <<'END'
remark: 'f' inlined into 'main' with (hotline=1, inliner=ipa, count=9) at callsite main:1:2;
remark: 'g' will not be inlined into 'main' with (hotline=1): too large at callsite main:2:2;
END
text=$(hotline show all.remarks)
expect_match "decisions" '9 +yes +ipa  f into main at main:1:2$' "$text"
expect_match "reasons" '^ +1  too large$' "$text"

expect_failure "two files" 2 'expected one file' hotline show all.remarks run.traces

require_tool jq
expect_equal "JSON holds names as they are" 'a.c;_ZL1fi a.c;f(int) q"\\t' \
    "$(hotline show --json names.prof | jq -j '.hottest_functions | .[0].function, " ", .[0].demangled, " ", .[3].function')"
expect_equal "JSON of one function" 30 "$(hotline show --json -f main nested.prof | jq '.calls[0].count')"
expect_equal "JSON of traces" 3 "$(hotline show --json run.traces | jq '.trace_list[0].weight')"
expect_equal "JSON of remarks" false "$(hotline show --json all.remarks | jq '.decisions[1].inlined')"
