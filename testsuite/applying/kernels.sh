# shellcheck shell=bash
# The machine code that speed depends on, from exact counts and from real samples.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"
[[ $(uname -m) == x86_64 ]] || unsupported 'needs x86-64'
cp "$SRCDIR/inputs/kernels.c" .

train kernels.c
mv app.prof exact.prof
expect_equal "each early-inlined copy has a record of its own" 2 \
    "$(grep -cE '^ [0-9]+: .*;pick:[1-9]' exact.prof)"
with probes kernels.c -o probed
hotline record --overhead 20 -o sampled.prof -- ./probed 600

first_call() {
    code_of app "$1" | sed '/\.cold>:/,/^$/d' | sed -nE 's/.*\t(call|jmp) .*<([a-z]+)>$/\2/p' | head -1
}

for profile in exact sampled; do
    for lto in '' -flto; do
        with "profile=$profile.prof" ${lto:+"$lto"} kernels.c -o app
        how=$profile$lto
        check "$how: the program runs" ./app
        expect_equal "$how: a rare call does not make its caller save registers" 0 \
            "$(count_in app put_bit push)"
        expect_equal "$how: a short loop is neither peeled nor unrolled" 1 \
            "$(count_in app short_loop 'mov .*<sink>')"
        check "$how: a long one is vectorised and unrolled" test "$(count_in app long_loop paddd)" -ge 4
        expect_match "$how: a path that never ran is set apart" 0x1e240 "$(code_of app checked.cold)"
        expect_equal "$how: and is still fast" 0 "$(count_in app checked '\sdiv')"
        expect_match "$how: a call of a cold function is set apart too" complain "$(code_of app checked.cold)"
        expect_equal "$how: each early-inlined copy has its own layout" "yes no" \
            "$(first_call always) $(first_call never)"
        expect_match "$how: a usual target is inlined" 0x1111 "$(code_of app one_target)"
        expect_equal "$how: none of five equal ones is" 0 "$(count_in app any_target 'xor .*[$]0x')"
        expect_equal "$how: a function that returns another's structure is inlined" 0 \
            "$(calls app either_token next_token)"
        expect_equal "$how: without a copy that would wait for the stores" 0 \
            "$(count_in app either_token xmm)"
    done
done

# believed_share PROFILE: the largest count that the compiler goes by, in percent of the profile's total.
believed_share() {
    with "profile=$1 beliefs=$1.beliefs" -c rare.c
    awk -v total="$(hotline show "$1" | awk '/^total count/ { print $3 }')" \
        '/^ / && $5 > most { most = $5 } END { printf "%.0f", 100 * most / total }' "$1.beliefs"/*
}

cat >rare.c <<'EOF'
volatile unsigned sink;
__attribute__((noinline)) unsigned leaf(unsigned x) { return x * x + sink; }
static inline void repeat(int n) { for (int i = 0; i < n; i++) sink = leaf(i); }
static inline void if_any(int n) { if (n) repeat(n); }
__attribute__((noinline)) void step(int n) { sink++; if (n) if_any(n); sink--; }
int main(int count, char **arguments)
{
    for (int i = 0; i < 200000000; i++)
        step(i % 1000000 ? count - 1 : 1000000);
}
EOF
with probes rare.c -o rare
hotline record --overhead 20 -o rare.prof -- ./rare
expect_match "a loop that is entered once in a million calls gains no counts by inlining" '^[1-4]?[0-9]$' \
    "$(believed_share rare.prof)"
