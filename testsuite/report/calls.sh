# shellcheck shell=bash
# Calls that are easily misjudged: recursive ones, those of split parts, several of one callee, and
# those that name another symbol than the one with the code.
# shellcheck disable=SC2016 # the dollars are jq's
require_tool jq
# shellcheck source=testsuite/lib/reporting.sh
. "$TESTSUITE/lib/reporting.sh"
# shellcheck source=testsuite/lib/training.sh
. "$TESTSUITE/lib/training.sh"

# refusal CALLEE CALLER SITE [REASON]
refusal() {
    echo "remark: '$1' will not be inlined into '$2' with (hotline=1): ${4:-the callee is too large} at callsite $3;"
}
refused='.remarks | .reasons as $r | .calls[] | select(.[6])'

{
    refusal walk.part.0 walk walk:0:0
    refusal walk.part.0 walk.part.0 'walk:0:0 @ walk:0:44'
    refusal even main 'odd:1:1 @ even:1:1 @ main:1:1'
    refusal self self.constprop.0 self:1:1
    refusal maybe.part.0 main 'maybe:0:0 @ main:2:1'
    refusal maybe.part.0 maybe maybe:0:0
} >recursive.remarks
expect_equal "no remark is offered for a recursive call" "even, self, walk.part.0" \
    "$(ask "[$refused"' | select(.[8] == "" and ($r[.[6]].advice | test("recursion"))) | $n[.[1]]] | sort[]' recursive.remarks)"
expect_equal "the call of a split part is not one" maybe.part.0 \
    "$(ask "$refused"' | select(.[8] != "") | $n[.[1]]' recursive.remarks)"

printf '%s\n' 'main:200:1' ' 1: 100 twice:61' ' 2: 100 twice:40 once:10' ' !CFGChecksum: 1' \
    'maybe:200:200' ' 1: 200' ' !CFGChecksum: 2' >probes.prof
refusal maybe.part.0 maybe maybe:0:0 >part.remarks
expect_equal "the profile has no count for a split part" null "$(ask "$refused"' | .[0] | tojson' part.remarks probes.prof)"

{
    refusal twice main main:1:1
    refusal twice main main:2:1
    refusal once main main:2:9
} >twice.remarks
expect_equal "two calls that share a sum add it once" 111 "$(ask '.remarks.reasons[].calls' twice.remarks probes.prof)"
expect_equal "each shows it, and has half its share" "101 50, 101 51, 10 10" \
    "$(ask "$refused"' | "\(.[0]) \(.[9])"' twice.remarks probes.prof)"
refusal twice main main:3:1 'the call is not hot' >other.remarks
expect_equal "also across reasons" 111 "$(ask '[.remarks.reasons[].calls] | add' twice.remarks other.remarks probes.prof)"
grep -v Checksum probes.prof >lines.prof
expect_equal "a profile of lines tells them apart" "61 61, 40 40, 10 10" \
    "$(ask "$refused"' | "\(.[0]) \(.[9])"' twice.remarks lines.prof)"

cat >box.h <<'EOF'
struct Box { Box(); ~Box(); };
void cloned(), never();
EOF
cat >box.cc <<'EOF'
#include "box.h"
volatile int sink;
Box::Box() { sink = 1; }
Box::~Box() { sink = 2; }
#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
void cloned() { sink = 3; }
void never() { sink = 4; }
EOF
cat >main.cc <<'EOF'
#include "box.h"
#include <cstdlib>
__attribute__((noipa)) void work(bool rare) { Box box; cloned(); rand(); if (rare) never(); }
int main(int count, char **) { for (int i = 0; i < 1000; i++) work(count > 5); }
EOF
compiler=$GXX sources=(-fno-exceptions main.cc box.cc)
train "${sources[@]}"
with "probes profile=app.prof remarks=remarks" "${sources[@]}" -o app
libraries="$refused"' | select($r[.[6]].library == 1) | $n[.[1]]'
expect_equal "only a library's function is said to be one" rand "$(ask "$libraries" remarks app)"
expect_equal "also by the profile alone" rand "$(ask "$libraries" remarks app.prof)"
"$GXX" -O2 "${sources[@]}" -s -Wl,--export-dynamic-symbol=_Z4workb -o stripped
expect_equal "a stripped binary does not tell" "" "$(ask "$libraries" remarks stripped)"
{
    refusal helper main main:1:1 'function body not available'
    refusal helper work work:1:1 'function body not available'
} >bodiless.remarks
expect_equal "nor does another program" "" "$(ask "$libraries" bodiless.remarks before)"
expect_equal "or its profile" "" "$(ask "$libraries" <(sed 1d bodiless.remarks) nested.prof)"
