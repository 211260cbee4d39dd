# shellcheck shell=bash
# The figures in the page, and the command's failures.
# shellcheck disable=SC2016 # the dollars are jq's
require_tool jq
# shellcheck source=testsuite/lib/reporting.sh
. "$TESTSUITE/lib/reporting.sh"

frames='.profile.flame.frames[] | "\(.[0]) \($n[.[1]]) \(.[2])/\(.[3])\(["", " inlined"][.[4]])"'
states='.profile.functions as $f | .binaries[0].match | "checksums=\(.checksums)",
    (.states | split("") | to_entries[] | "\($n[$f[.key][0]])=\(.value)")'
calls='.remarks | .countedBy, (.reasons as $r | .calls[] | select(.[6]) | "\(.[0]) \($n[.[1]]) \($r[.[6]].text)")'

area='void shape::area<int>()'
expect_equal "inlined copies join by name" \
    "1 main 100/1000, 2 $area 700/900 inlined, 3 a.c;small 200/200 inlined, 1 other 250/250" \
    "$(ask "$frames" nested.prof)"
expect_equal "functions are summed over contexts" "$area 700, other 250, a.c;small 200, main 100" \
    "$(ask '.profile.functions[] | "\($n[.[0]]) \(.[1])"' nested.prof)"

printf '%s\n' '[main:1 @ f:2 @ g]:30:1' ' 1: 30' ' !Attributes: 1' '[main:1 @ f]:10:1' ' 1: 10' >cs.prof
expect_equal "calling contexts" "1 main 0/40, 2 f 10/40, 3 g 30/30 inlined" "$(ask "$frames" cs.prof)"

printf '%s\n' 'main:10:1' ' 1: 10 left:2 right:1' 'left:20:1' ' 1: 20 leaf:3' 'right:40:1' \
    ' 1: 40 leaf:1 right:9' 'leaf:400:4' ' 1: 400 left:1' >flat.prof
expect_equal "a flat profile is shared out by its calls, recursion included" \
    "1 main 10/470, 2 left 20/320 inlined, 3 leaf 300/300, 2 right 40/140, 3 leaf 100/100" \
    "$(ask "$frames" flat.prof build.remarks)"

printf '%s\n' 'main:40:1' ' 1: 10' ' 2: helper:30' '  1: 30 leaf:1' 'leaf:60:1' ' 1: 60' >inline-stacks.prof
expect_equal "so is one whose only stacks are inline stacks" "1 main 10/100, 2 helper 30/90 inlined, 3 leaf 60/60" \
    "$(ask "$frames" inline-stacks.prof)"

expect_equal "refusals, hottest first" "remarks, 90 big too large, 7 far no body, 3 near no body" \
    "$(ask "$calls" build.remarks)"
expect_equal "reasons are summed" "too large 1 90, no body 2 10" \
    "$(ask '.remarks.reasons[] | "\(.text) \(.sites) \(.calls)"' build.remarks)"
sed -n 's/count=90/count=5/; s/@ main:1:1/@ other:1:1/p' build.remarks >copy.remarks
expect_match "so are the copies of one call" "^remarks, 95 big too large, 7" "$(ask "$calls" build.remarks copy.remarks)"
echo "leaf will not be inlined into left at callsite left:1" >bare.remarks
expect_equal "a profile counts what remarks do not" "profile, 3 leaf no reason given" \
    "$(ask "$calls" bare.remarks flat.prof)"

expect_equal "pages of 4 and of 64 KiB, by weight" "2 2, 2 1, 2 2, 1 1" \
    "$(ask '.binaries[].pages.means[] | "\(.[1] + 0) \(.[2] + 0)"' run.traces before after)"
expect_equal "the map" "0 1 main, 21 0.75 other, 22 0.25 rare, 0 1 main, 1 0.75 other, 2 0.25 rare" \
    "$(ask '.binaries[].pages.touched[] | "\(.[0]) \(.[1]) \($n[.[2]])"' run.traces before after)"
expect_equal "without probes, names are matched" "checksums=0, $area=n, other=m, a.c;small=n, main=m" \
    "$(ask "$states" nested.prof before)"
expect_match "remarks vouch for what was inlined" "right=n, left=m" \
    "$(ask "$states" flat.prof before build.remarks)"

mkdir .git
cat >app.c <<'EOF'
volatile int sink;
static void same(void) { for (int i = 0; i < 300; i++) sink++; }
void edited(void) { for (int i = 0; i < 200; i++) sink++; }
void renamed(void) { for (int i = 0; i < 100; i++) sink++; }
int main(void) { same(); edited(); renamed(); }
EOF
read -ra instrument < <(hotline flags --cc "$GCC" instrument)
read -ra probes < <(hotline flags --cc "$GCC" probes)
"$GCC" -O2 "${instrument[@]}" app.c -o counted
hotline record -o app.prof -- ./counted
sed -i 's/200; i++)/& if (sink)/; s/renamed/anew/' app.c
"$GCC" -O2 "${probes[@]}" app.c -o probed
expect_equal "with probes, checksums are" "checksums=1, app.c;same=m, edited=s, renamed=n, main=m" \
    "$(ask "$states" app.prof probed)"
hotline merge --to extbinary --md5 -o hashed.prof app.prof
expect_equal "also under hashed names" msnm "$(ask .binaries[0].match.states hashed.prof probed)"

hotline report -o one.html nested.prof flat.prof build.remarks bare.remarks run.traces before
hotline report -o two.html before run.traces bare.remarks build.remarks - nested.prof <flat.prof
expect_same_file "the order of the inputs has no effect" one.html two.html

printf 'main:10:1\n 1 10\n' >bad.prof
expect_failure "a bad input" 1 '^bad.prof:2: ' hotline report -o two.html bad.prof
expect_failure "another kind" 1 'expected a profile, remarks, traces or a binary, but this is an empty' \
    hotline report -o two.html /dev/null
expect_failure "nothing to show" 2 'give a profile' hotline report -o two.html before
expect_same_file "failures leave the old page" one.html two.html
link_code stranger unrelated
expect_failure "another program's profile" 1 'another program' hotline report -o - nested.prof stranger
expect_failure "another program's traces" 1 'any of the 4 traced' hotline report -o - run.traces stranger
