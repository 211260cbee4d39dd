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

# trips FUNCTION: the count of the loop's body for each entry.
trips() {
    awk -v name="$1" '/^[^ ]/ { inside = index($0, name ":") == 1 }
        inside && $1 == "1:" { entries = $2 }
        inside && $1 == "2:" { printf "%.0f", $2 / entries }' flat.prof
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

"$GCC" -O3 -g bytes.c -o lines
hotline record --overhead 20 -o lines.prof -- ./lines
with profile=lines.prof -O3 bytes.c -o app
expect_equal "so they are with a profile of lines" "whole ragged narrow fixed" "$(vectorised)"
