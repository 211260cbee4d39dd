# shellcheck shell=bash
# From the same source and equal counts, a branch becomes conditional moves if it was unpredictable,
# and stays a branch if not.  The profiles are real recordings.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"
[[ $(uname -m) == x86_64 ]] || unsupported 'needs x86-64'
cp "$SRCDIR"/inputs/{coin,unpredictable}.c .

# form_of FUNCTION
form_of() {
    case $(count_in app "$1" cmov) in
    0) echo branch ;;
    [1-9]*) echo select ;;
    *) echo "no function $1" ;;
    esac
}

# worst_branch PROFILE FUNCTION: the highest percentage of mispredictions, as `show` gives it.
worst_branch() {
    hotline show --function "$2" "$1" |
        awk '/^branches/ { listed = 1 } listed && /%/ && $2 > 1000 && $3 + 0 > worst { worst = $3 + 0 }
             END { printf "%d", worst }'
}

with probes coin.c -o app
expect_equal "GCC by itself converts only the smaller kernel" "select branch" \
    "$(form_of one_variable) $(form_of two_variables)"
mv app probed
for data in random sorted; do
    hotline record --overhead 20 -o $data.prof -- \
        sh -c "./probed $data one_variable 1500; ./probed $data two_variables 700"
done
for kernel in one_variable two_variables; do
    expect_match "$kernel: random data is a toss-up" '^(4[0-9]|5[0-5])$' "$(worst_branch random.prof $kernel)"
    expect_equal "$kernel: sorted data is not" 0 "$(worst_branch sorted.prof $kernel)"
done

# expect_forms NAME FORMS 'PLUGIN_OPTION...' FLAG...
expect_forms() {
    with "${@:3}" -fopt-info coin.c -o app 2>info
    expect_equal "$1" "$2" "$(form_of one_variable) $(form_of two_variables)"
    expect_equal "$1: the result" "$(./probed random two_variables 1)" "$(./app random two_variables 1)"
}

for flag in -O2 -flto -O3 -ftracer -g; do
    expect_forms "random, $flag" "select select" profile=random.prof $flag
    expect_match "random, $flag: it is explained" 'coin.c:.*hotline: 3 blocks become one' "$(<info)"
    expect_forms "sorted, $flag" "branch branch" profile=sorted.prof $flag
done
expect_match "a branch that is kept is explained" 'coin.c:.*hotline: a branch .* is kept' "$(<info)"
expect_forms "if-convert=off" "select branch" "profile=random.prof if-convert=off"
expect_forms "keep-branches=off" "select branch" "profile=sorted.prof keep-branches=off"
expect_forms "-fno-if-conversion" "branch branch" profile=random.prof -fno-if-conversion{,2}
grep -v 'hotline 1: branch' sorted.prof >counts.prof
expect_forms "a profile of counts alone" "select branch" profile=counts.prof

hotline merge --flatten --to extbinary -o merged.prof random.prof random.prof
expect_forms "merged and flattened" "select select" profile=merged.prof
with "profile=random.prof probes" coin.c -o optimised
hotline record --overhead 20 -o again.prof -- ./optimised random two_variables 1500
with profile=again.prof coin.c -o app
expect_equal "a recording of the optimised build keeps the conditional moves" select "$(form_of two_variables)"
sed -i 's/^    unsigned long high = 1, low = 1;/& if (values[0] == 1 \&\& values[1] == 2) puts("");/' coin.c
expect_forms "an edited function" "select select" profile=random.prof
expect_match "which is stale" 'stale for 1 function' "$(<info)"

# ---- Other shapes ----

with probes unpredictable.c -o probed
hotline record --overhead 20 -o shapes.prof -- ./probed 600 >expected
with profile=shapes.prof -fno-unroll-loops unpredictable.c -o app
expect_equal "the shapes compute the same" "$(<expected)" "$(./app 600)"
jumps_in() {
    code_of app "$1" | sed '/\.cold>:/,/^$/d' | grep -E '\sj[a-z]+ ' | grep -cvE '\sjmp|\.cold'
}
expect_equal "a search is left with the jump of its loop" "select 1" "$(form_of search) $(jumps_in search)"
expect_equal "so is a filter, whose store is guarded" "select 1" "$(form_of filter) $(jumps_in filter)"
expect_equal "and an update in place" "select 1" "$(form_of clamp) $(jumps_in clamp)"
expect_equal "of three tests that are rare together, one jump is left" 1 \
    $(($(jumps_in rare_together) - $(count_in app rare_together 'cmp +[$]0xfffe,')))
expect_equal "a test that foretells another stays" branch "$(form_of foretelling)"
expect_equal "so does one whose loop would wait long for it" branch "$(form_of far_search)"
expect_equal "also if it would wait for a call that reads the result from memory" branch \
    "$(form_of search_by_call)"
expect_match "loads are not made to wait for each other in a long chain" '^[3-5]$' "$(jumps_in neighbours)"
expect_equal "each inline instance goes by its own context" "select branch" \
    "$(form_of by_noise) $(form_of by_position)"
for flag in -ftracer -fsplit-paths; do
    with profile=shapes.prof -fno-unroll-loops $flag unpredictable.c -o app
    expect_equal "$flag leaves the join of an unpredictable branch alone" "select 1" \
        "$(form_of joined) $(count_in app joined 'mov .*<sink>')"
    with "profile=shapes.prof if-convert=off" -fno-unroll-loops $flag unpredictable.c -o app
    expect_equal "which it would copy: $flag" 2 "$(count_in app joined 'mov .*<sink>')"
done
