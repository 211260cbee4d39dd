# shellcheck shell=bash
# A loop that was vectorised in the sampled build keeps its trip count, and so its vectors.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"
[[ $(uname -m) == x86_64 ]] || unsupported 'needs x86-64'

cat >bytes.c <<'EOF'
#include <time.h>
#define ADD(name, length) \
    __attribute__((noipa)) void name(char *restrict to, char *restrict from, int n) { for (int i = 0; i < length; i++) to[i] += from[i]; }
ADD(whole, n) ADD(ragged, n) ADD(narrow, n) ADD(fixed, 32)
char a[64], b[64];
int main(void)
{
    while (clock() < CLOCKS_PER_SEC / 2)
        for (int i = 0; i < 100000; i++)
            whole(a, b, 32), ragged(a, b, 43), narrow(a, b, 8), fixed(a, b, 0);
}
EOF

# trips FUNCTION [PROBE]: the count of the loop's body, or of that probe, for each entry.
trips() {
    awk -v name="$1" -v probe="${2:-2}:" '/^[^ ]/ { inside = index($0, name ":") == 1 }
        inside && $1 == "1:" { entries = $2 }
        inside && $1 == probe { printf "%.0f", $2 / entries }' flat.prof
}

vectorised() {
    local name
    for name in whole ragged narrow fixed; do
        [[ $(count_in app $name paddb) == 0 ]] || echo $name
    done | xargs
}

for level in -O2 -O3; do
    with probes $level bytes.c -o probed
    with "" $level bytes.c -o app
    objcopy -O binary -j .text probed probed.text
    objcopy -O binary -j .text app app.text
    check "$level: the probes change no code" cmp probed.text app.text
    hotline record --overhead 20 -o probes.prof -- ./probed
    hotline merge --flatten probes.prof -o flat.prof
    expect_match "$level: iterations are counted" '^3[123] 4[234] 8 3[123]$' \
        "$(trips whole) $(trips ragged) $(trips narrow) $(trips fixed)"
    with profile=probes.prof $level bytes.c -o app
    expect_equal "$level: the loops are vectorised" "whole ragged narrow fixed" "$(vectorised)"
done

for scheduler in -fselective-scheduling -fselective-scheduling2; do
    with probes -O3 -fschedule-insns $scheduler bytes.c -o probed
    hotline record --overhead 20 -o scheduled.prof -- ./probed
    hotline merge --flatten scheduled.prof -o flat.prof
    expect_match "the probes outlast $scheduler" '^3[123]$' "$(trips whole)"
done

cat >arms.c <<'EOF'
#include <time.h>
__attribute__((noipa)) void mix(char *restrict to, char *restrict from, int n)
{
    for (int i = 0; i < n; i++) {
        char value = from[i];
        if (value > 3) value = value * 2 + to[i]; else value += 7;
        to[i] = value;
    }
}
char a[64], b[64];
int main(void)
{
    while (clock() < CLOCKS_PER_SEC / 2)
        for (int i = 0; i < 100000; i++) mix(a, b, 64);
}
EOF
with probes -O3 arms.c -o probed
check "a loop with a branch is vectorised" test "$(count_in probed mix paddb)" -gt 0
hotline record --overhead 20 -o arms.prof -- ./probed
hotline merge --flatten arms.prof -o flat.prof
expect_match "its iterations are counted" '^6[345]$' "$(trips mix)"
expect_match "but not for the arm that never ran" '^0?$' "$(trips mix 3)"

"$GCC" -O3 -g bytes.c -o lines
hotline record --overhead 20 -o lines.prof -- ./lines
with profile=lines.prof -O3 bytes.c -o app
expect_equal "so they are with a profile of lines" "whole ragged narrow fixed" "$(vectorised)"
