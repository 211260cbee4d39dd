# shellcheck shell=bash disable=SC2086
# Code that training missed is compiled as it is without a profile, and still goes apart.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"
cp "$SRCDIR/inputs/modes.c" .
train modes.c
as_samples app.prof >sampled.prof

# traits FILE FUNCTION
traits() {
    echo "$(count_in "$1" "$2" '\si?div') divisions, $(calls "$1" "$2" blend) calls," \
        "vectors: $(count_in "$1" "$2" paddd | sed 's/^[1-9].*/yes/')"
}

fast="0 divisions, 0 calls, vectors: yes"
for flags in "" -flto; do
    "$GCC" -O2 $flags modes.c -o plain
    expect_equal "-O2 $flags is fast" "$fast" "$(traits plain rare_path)"
    for profile in app sampled; do
        with profile=$profile.prof $flags modes.c -o app
        for function in never_called called_once rare_path deep_rare_path holds_untrained_callee \
            busy_copy idle_copy unrun_copy left_behind takes_the_counts; do
            expect_equal "$profile.prof $flags: $function" "$fast" "$(traits app $function)"
        done
    done
done

# optimised_loops 'PLUGIN_OPTION...' FLAG...: what became of the loops of rare_loops.
optimised_loops() {
    local first
    first=$(grep -n '^APART void rare_loops' modes.c | cut -d: -f1)
    with "$1" "${@:2}" -fopt-info-loop-vec -fdump-tree-unswitch-details=unswitched -c modes.c 2>&1 |
        awk -F: -v first="$first" '$2 > first && $2 < first + 14 && /vectorized|unrolled/ {
            print $2 - first, /vectorized/ ? "vectorised" : "unrolled" }' | sort -u | xargs
    grep -ci 'unswitching loop' unswitched || true
}
for level in -O2 -O3 "-O2 -funroll-loops"; do
    : >unswitched
    expected=$(optimised_loops "" $level)
    : >unswitched
    expect_equal "rare loops of a hot function get what $level gives, and no more" "$expected" \
        "$(optimised_loops profile=app.prof $level)"
done

with profile=app.prof -c modes.c
sections=$(objdump -t modes.o)
expect_match "a function that never ran goes apart" '\.text\.unlikely\.never_called' "$sections"
expect_match "so does a path that never ran" '\.text\.unlikely\.rare_path\.cold' "$sections"
expect_match "and a body whose calls were all inlined" '\.text\.unlikely\.left_behind\s' "$sections"
expect_match "a function that ran once is not hot" '\.text\.idle_copy' "$sections"
expect_match "a hot one is" '\.text\.hot\.rare_path' "$sections"

# divisions 'PLUGIN_OPTION...' FLAG...
divisions() {
    with "profile=app.prof $1" "${@:2}" modes.c -o app
    echo "$(count_in app never_called '\sdiv') $(count_in app rare_path '\sdiv')"
}
expect_equal "unsampled=size" "1 1" "$(divisions unsampled=size)"
expect_equal "unsampled=size under -flto" "1 1" "$(divisions unsampled=size -flto)"
expect_equal "-fprofile-partial-training wins" "0 0" \
    "$(divisions unsampled=size -fprofile-partial-training)"
expect_equal "so does its opposite" "1 1" "$(divisions "" -fno-profile-partial-training)"

# Decisions of GCC's that go by how often a path runs in its function
cat >shares.c <<'EOF'
#define APART __attribute__((noipa))
volatile unsigned sink, other_mode;
__attribute__((used)) unsigned table[256], more[256];
#define MIX(a, b) a ^= b << 3, a += table[a & 255], a ^= a >> 5, a += b * b
unsigned mix(unsigned a, unsigned b) { MIX(a, b); a -= b >> 2; MIX(a, b); return a + 1; }
APART void calls_mix(void) { sink = mix(sink, sink); }
APART void rare_loop(void) { for (unsigned i = 0; i < other_mode; i++) sink = mix(sink, sink); }
APART void empty_loop(unsigned *restrict p, unsigned *restrict q, unsigned n)
{
    for (unsigned i = 0; i < (n & ~15u); i++) p[i] += q[i];
}
unsigned slow_in_training(unsigned a)
{
    if (a < 256) return a;
    for (unsigned i = 0, b = sink; i < other_mode + 3; i++) { MIX(a, b); MIX(b, a); MIX(a, b); MIX(b, a); sink = a; }
    return a;
}
unsigned (*volatile pointer)(unsigned) = slow_in_training;
APART void untrained(unsigned n) { while (n--) sink = slow_in_training(table[n & 255]); }
int main(void)
{
    pointer(1000);
    for (int i = 0; i < 100000; i++) { rare_loop(); empty_loop(table, more, other_mode); }
}
EOF
train shares.c
shares() {
    echo "$(calls "$1" rare_loop mix) calls, $(count_in "$1" untrained 'call.*slow_in_training\.part') of a part," \
        "vectors: $(count_in "$1" empty_loop paddd | sed 's/^[1-9].*/yes/')"
}
"$GCC" -O2 -ftree-vectorize shares.c -o plain
with profile=app.prof -ftree-vectorize shares.c -o app
expect_equal "without a profile" "0 calls, 1 of a part, vectors: yes" "$(shares plain)"
expect_equal "and with one" "$(shares plain)" "$(shares app)"

# GCC allows a file only so much growth, and calls that ran once must not get it all.
{
    echo 'volatile unsigned sink;'
    echo 'inline void small(void) { sink += 3; sink *= 5; sink ^= 7; sink -= 9; sink |= 11; }'
    echo 'extern void small(void);'
    printf '__attribute__((noipa)) void once%s(void) { sink = 0; small(); sink = 1; }\n' {1..40}
    echo '__attribute__((noipa)) void missed(int n) { while (n--) small(); }'
    echo 'int main(void) { for (int i = 0; i < 1000000; i++) sink++;'
    printf 'once%s();\n' {1..40}
    echo '}'
} >growth.c
train growth.c
tight=(--param=large-unit-insns=0 --param=inline-unit-growth=20 -fno-ipa-icf)
"$GCC" -O2 "${tight[@]}" growth.c -o plain
with profile=app.prof "${tight[@]}" growth.c -o app
check "the growth is not enough for all calls" test "$(calls plain 'once[0-9]+' small)" -gt 0
expect_equal "an untrained loop gets its part, as without a profile" "0 0" \
    "$(calls plain missed small) $(calls app missed small)"
