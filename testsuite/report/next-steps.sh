# shellcheck shell=bash
# Each hot call that was not inlined has a next step, and taking that step inlines it.
require_tool chromium node jq
# shellcheck source=testsuite/lib/reporting.sh
. "$TESTSUITE/lib/reporting.sh"
# shellcheck source=testsuite/lib/training.sh
. "$TESTSUITE/lib/training.sh"

cp "$SRCDIR/inputs/refused.c" .
echo 'unsigned elsewhere(unsigned x) { return x * 3; }' >elsewhere.c
sources=(refused.c elsewhere.c)
train "${sources[@]}"
with "probes profile=app.prof remarks=remarks" "${sources[@]}" -o app
hotline report -o profiled.html app.prof remarks app
with remarks=plain-remarks "${sources[@]}" -o plain
hotline report -o plain.html app.prof plain-remarks plain
with profile=app.prof -flto "${sources[@]}" -o app-flto

# This saves what the pages tell a reader to copy.
browse next-steps

# expect_inlined NAME CALLER CALLEE BEFORE: that build made the call, and `after` does not.
expect_inlined() {
    expect_equal "$1" "1 0" "$(calls "$4" "$2" "$3") $(calls after "$2" "$3")"
}

for lto in "" -flto; do
    with "profile=app.prof replay=huge.remarks" $lto "${sources[@]}" -o after
    expect_inlined "the remark inlines the call $lto" caller_huge huge "app$lto"
done
with "profile=app.prof $(<huge.option)" "${sources[@]}" -o after
expect_inlined "so does the plugin's parameter" caller_huge huge app
with "" "$(<plain-huge.option)" "${sources[@]}" -o after
expect_inlined "and GCC's, without a profile" caller_huge huge plain
with profile=app.prof "$(<elsewhere.option)" "${sources[@]}" -o after
expect_inlined "-flto inlines across files" caller_elsewhere elsewhere app

with "profile=app.prof replay=also.remarks remarks=promoted" "${sources[@]}" -o after
expect_equal "the remark promotes the other target, and keeps the first" "'also' 'often'" \
    "$(awk '/. inlined into .caller_pointer/ && !/will not/ { print $3 }' promoted/* | sort | paste -sd ' ')"
expect_equal "each has the profile's count" "10000 90000" \
    "$(grep -v 'will not' promoted/* | sed -n "s/.*inlined into 'caller_pointer.*count=\([0-9]*\).*/\1/p" | sort -n | xargs)"
check "and its code is there" test "$(code_of after caller_pointer | wc -l)" -gt 300

echo 'int main(void) { for (unsigned i = 0; i < 100000; i++) sink = caller_pointer(also, i); }' |
    cat <(sed '/^int main/,$d' refused.c) - >large-target.c
with instrument large-target.c elsewhere.c -o counted
hotline record -o large.prof -- ./counted
with "profile=large.prof remarks=large" large-target.c elsewhere.c -o large-app
# shellcheck disable=SC2016 # jq's
option=$(ask '.remarks.calls[] | select($n[.[1]] == "also") | .[7]' large)
expect_match "a target that is too large has its parameter" '^param=inline-max-growth=[0-9]+$' "$option"
with "profile=large.prof remarks=raised $option" large-target.c elsewhere.c -o after
expect_match "which promotes it" "'also' inlined into 'caller_pointer'" "$(cat raised/*)"

with "profile=app.prof replay=remarks" "${sources[@]}" -o after 2>notes
expect_equal "replaying a remark about an indirect call draws no note" "" "$(<notes)"

# shellcheck disable=SC2016 # jq's
homes='.remarks | .reasons as $r | .calls[] | select(.[6] and $r[.[6]].library == 1) | $n[.[1]]'
expect_equal "without the binary, the profile tells what is a library's" rand "$(ask "$homes" app.prof remarks)"
expect_equal "without either, no callee is said to be" "" "$(ask "$homes" remarks)"
with "" -c elsewhere.c
with "probes remarks=static" refused.c elsewhere.o -o static-app
expect_equal "code that was linked in without probes is a library too" "elsewhere, rand" "$(ask "$homes" static static-app)"

# The reasons are the strings in those places of the plugin that give one.
plugin=$TESTSUITE/../gcc-plugin
cat "$plugin"/core/inline_budget.c "$plugin"/{,*/}*.cc | tr '\n' ' ' |
    grep -oE '(Verdict::no\(|[*.]re(ason|fusal) =|refuse\(call,|return ("the|\*reason \?))[^;]*;' |
    grep -oE '"[^"]*"' | tr -d '"' | grep ' ' | sort -u >reasons
check "the plugin's reasons are found" test "$(wc -l <reasons)" -gt 40
awk '{ printf "remark: \047f\047 will not be inlined into \047g\047 with (hotline=1, count=1): %s at callsite g:%d:1;\n", $0, NR }' \
    reasons >all.remarks
expect_equal "each has advice of its own" "" \
    "$(ask '.remarks.reasons[] | select(.advice == "Force it by replay.") | .text' all.remarks)"
ask '.remarks.reasons[].advice' all.remarks | grep -oE 'param=[a-z-]+' | cut -d= -f2 >named
check_not "whose parameters exist" grep -vxFf <(hotline flags --params | grep -oE '[a-z]+(-[a-z]+)+') named
