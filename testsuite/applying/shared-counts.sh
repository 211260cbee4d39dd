# shellcheck shell=bash
# Hot code keeps its counts where the profile cannot say which copy of it ran.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"
# shellcheck source=../lib/converting.sh
source "$TESTSUITE/lib/converting.sh"

# GCC folds `busy` into `idle`, which never ran, and inlines that.
cat >folded.c <<'EOF'
volatile int sink;
int table[64];
#define BODY { int s = 0; for (int i = 0; i < n; i++) { if (table[i & 63] > k) s += sink / 7; else s -= sink * 3; sink = s; sink = i; sink = k; } return s; }
static int idle(int n, int k) BODY
static int busy(int n, int k) BODY
__attribute__((noinline)) int calls_idle(int n) { return idle(n, sink) + idle(n + 1, sink) + 1; }
__attribute__((noinline)) int calls_busy(int n) { return busy(n, sink) + busy(n + 1, sink) + 2; }
int main(int count, char **arguments)
{
    for (int i = 0; i < 2000; i++)
        count > 5 ? calls_idle(count * 200) : calls_busy(count * 200);
}
EOF
train folded.c
with profile=app.prof -c folded.c
expect_match "the caller of a folded function is hot" '\.text\.hot\.calls_busy' "$(objdump -h folded.o)"
expect_equal "and the caller of its twin is still fast" 0 "$(count_in folded.o calls_idle idiv)"

# A profile without contexts has one entry of `work`, and no count for any call of it.
cat >work.c <<'EOF'
volatile int sink;
void work(long n) { for (long i = 0; i < n; i++) sink += i / 7; }
void rare(long n) { if (n > 3) work(n); sink = 2; }
EOF
echo 'void work(long), rare(long); int main(void) { rare(1); work(3000000); }' >main.c
train work.c main.c
as_samples app.prof >sampled.prof
with "profile=sampled.prof unsampled=size" -c work.c
expect_match "an inlined copy does not take a long loop's counts away" '\.text\.hot\.work' "$(objdump -h work.o)"

# The profiled build had merged the two calls, so samples cannot tell which one ran.
cat >arms.c <<'EOF'
volatile int sink;
#define WORK sink += 3; sink *= 5; sink ^= 7; sink -= 9; sink |= 11;
void large(int n) { WORK WORK WORK WORK sink = n; }
__attribute__((noipa)) void choose(int n) { if (n & 1) large(1); else large(2); sink = 0; }
int main(void) { for (int i = 0; i < 100000; i++) choose(i * 2); }
EOF
train arms.c
as_samples app.prof >measured.prof
awk '/^[^ ]/ { inside = /^choose:/ } !inside || !/^ [0-9]/ || /^ 1:/' measured.prof >guessed.prof
for counts in measured guessed; do
    with profile=$counts.prof -fno-crossjumping -fno-ipa-cp -fopt-info-inline-all=$counts arms.c -o app
done
expect_equal "a call with a measured count is inlined" 1 "$(grep -c 'hotline: inlined large' measured)"
expect_equal "calls with guessed counts are not" 0 "$(grep -c 'hotline: inlined large' guessed)"
expect_match "and the reason is given" 'count is only a guess' "$(<guessed)"

# The same one level down, where the profile has only the sum over both copies of `wrap`.
sed 's/^__attr.*/static void wrap(int n) { large(n); sink = 1; }\n&/; s/large(\([12]\))/wrap(\1)/g' arms.c >wrapped.c
train wrapped.c
hotline merge --flatten app.prof -o flat.prof
as_samples flat.prof | awk '/^[^ ]/ { inside = /^choose:/ } !inside || !/^ [0-9]/ || /^ 1:/' >bounded.prof
with profile=bounded.prof -fno-crossjumping -fno-ipa-cp -fopt-info-inline-all=bounded wrapped.c -o app
expect_equal "nor are calls whose counts are only bounded" "0 2" \
    "$(grep -c 'hotline: inlined large' bounded) $(grep -c 'count is only a guess' bounded)"

# A target's own record is a measurement, whatever is known of the block that calls it.
sed 's/else large(2)/else pointer(2)/; s/^__attr/void (*volatile pointer)(int) = large;\n&/' arms.c >pointer.c
train pointer.c
awk '/^[^ ]/ { name = $0; sub(/:.*/, "", name) }
    /^choose:/ { print "[choose]:100000:100000\n 1: 100000" }
    /^large:/ { print "[choose:5 @ large]:100000:100000\n 1: 100000" }
    /CFGChecksum/ && name ~ /^(choose|large)$/' app.prof >target.prof
with profile=target.prof -fopt-info-inline-all=target pointer.c -o app
expect_match "a promoted target is inlined" 'hotline: inlined large' "$(<target)"

# The first probe of `spin` is in its loop, so its record seems to have far more entries than calls.
cat >spinning.c <<'EOF'
volatile int sink;
void usual(int n) { sink = n; }
void spin(int n) { do sink++; while (--n); }
void (*volatile targets[2])(int) = {usual, spin};
__attribute__((noipa)) void call(int i) { targets[i % 1000 == 0](50000); sink = 0; }
int main(void) { for (int i = 0; i < 100000; i++) call(i); }
EOF
train spinning.c
as_samples app.prof | sed -E 's/^(spin|usual):/[call:2 @ \1]:/; s/^(call|main):/[\1]:/' >spinning.prof
with profile=spinning.prof -fopt-info-all=spinning spinning.c -o app
expect_equal "the target with the most calls is promoted" usual \
    "$(grep 'hotline: promoted' spinning | grep -o -w -E 'usual|spin' | sort -u | xargs)"

# GCC merges the two indirect calls, and the one that is left has the samples of either.
cat >twins.c <<'EOF'
volatile int sink;
#define WORK sink += 3; sink *= 5; sink ^= 7; sink -= 9; sink |= 11;
int large(int n) { WORK WORK WORK WORK WORK WORK return n; }
__attribute__((noipa)) void choose(int way)
{
    int (*act)(int) = large;
    if (way & 1) { sink = 1; if (way & 2) { if (act(7) < 0) sink = 9; } }
    else { sink = 2; if (way & 4) { if (act(7) < 0) sink = 9; } }
    sink = 0;
}
int work(void) { for (int i = 0; i < 300; i++) choose(WAY); return 0; }
EOF
for way_and_line in 3:7 4:8; do
    way=-DWAY=${way_and_line%:*}
    build_traced twins with probes "$way" twins.c
    expect_equal "$way: the profiled build has one call" 1 "$(calls twins choose large)"
    profile_of twins >twins.prof 2>/dev/null
    expect_equal "$way: only the call that ran is a candidate" "twins.c:${way_and_line#*:}" \
        "$(with profile=twins.prof "$way" -c twins.c -fopt-info-inline-all 2>&1 |
            grep 'hotline: .* large into choose' | cut -d : -f 1,2 | sort -u | xargs)"
done

# The call of `hook` leaves no code.  That `fail` never ran says nothing of it.
cat >hooks.c <<'EOF'
volatile int sink;
static int same(int n) { return n; }
int (*on_failure)(int);
static inline int run(int n, int (*hook)(int), int (*fail)(int))
{
    if (n > 1000) fail(n);
    if (n != 7) hook(n); else sink = 1;
    return 0;
}
__attribute__((noipa)) int choose(int n) { return run(n, same, on_failure); }
int work(void) { for (int i = 0; i < 300; i++) choose(i); return 0; }
EOF
build_traced hooks with probes hooks.c
profile_of hooks >hooks.prof 2>/dev/null
with "profile=hooks.prof beliefs=hooks.beliefs" -c hooks.c
expect_equal "an indirect call that vanished by itself keeps its count" 299 \
    "$(awk '/^[a-z]/ { inside = /^inferred .*;run$/ } inside && $1 == "call" { last = $5 } END { print last }' hooks.beliefs/*)"
