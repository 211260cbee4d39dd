# shellcheck shell=bash disable=SC2086
# A profile puts nothing into the frame of a recursive function, however the recursion goes.  Only
# the register allocator may take another slot.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"

cat >app.c <<'EOF'
#define APART __attribute__((noipa))
volatile int sink;
#define STEP(x) sink = sink * 3 + (x); sink ^= sink >> 2;
#define BUFFER(name, steps) \
    void name(int x) { char text[160]; text[x & 63] = 1; __asm__ volatile("" : : "r"(text) : "memory"); steps }
BUFFER(small, STEP(x))                       /* which GCC inlines if it is hot */
BUFFER(large, STEP(x) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6))
#define SIX(f, x) f(x##0) f(x##1) f(x##2) f(x##3) f(x##4) f(x##5)
#define LOAD(name) int name = sink;
#define STORE(name) sink = name;
void spills(int x) { SIX(LOAD, a) SIX(LOAD, b) SIX(LOAD, c) SIX(LOAD, d) SIX(STORE, a) SIX(STORE, b) SIX(STORE, c) SIX(STORE, d) }
void (*volatile callback)(int) = large, (*volatile kept[])(int) = {small, spills};

APART void direct(int n) { large(n); if (n) direct(n - 1); sink++; }
APART void by_gcc(int n) { small(n); if (n) by_gcc(n - 1); sink++; }
APART void registers(int n) { spills(n); if (n) registers(n - 1); sink++; }
APART void promoted(int n) { callback(n); if (n) promoted(n - 1); sink++; }
APART void pong(int n);
APART void ping(int n) { large(n); if (n) pong(n - 1); sink++; }
APART void pong(int n) { ping(n); sink++; }
void through_pointer(int n), (*volatile again)(int) = through_pointer;
APART void through_pointer(int n) { large(n); if (n) again(n - 1); sink++; }
void elsewhere(int n);
APART void across_files(int n) { large(n); if (n) elsewhere(n - 1); sink++; }
APART void spills_through_pointer(int n);
void (*volatile once_more)(int) = spills_through_pointer;
APART void spills_through_pointer(int n) { spills(n); if (n) once_more(n - 1); sink++; }
static void wrapper(int n) { large(n); STEP(n) STEP(1) STEP(2) }
APART void wrapped(int n) { if (n % 64 == 0) wrapper(n); if (n) wrapped(n - 1); sink++; }
APART void leaf(int n) { large(n); sink++; }

int main(void)
{
    for (int i = 0; i < 1000; i++) {
        direct(99); by_gcc(99); registers(99); promoted(99); ping(99); through_pointer(99);
        across_files(99); spills_through_pointer(99); wrapped(999);
        for (int n = 0; n < 99; n++) leaf(n);
    }
}
EOF
echo 'void across_files(int); volatile int seen; void elsewhere(int n) { across_files(n); seen++; }' >other.c
train app.c other.c

# frame PROGRAM FUNCTION: in bytes.
frame() {
    cat "$1"*.su | awk -v name="$2" '$1 ~ ":" name "$" { print $2 }'
}

for flags in "" -flto; do
    rm -f ./*.su
    "$GCC" -O2 $flags -fstack-usage app.c other.c -o plain
    with profile=app.prof $flags -fstack-usage app.c other.c -o tuned
    check "$flags: the program runs" ./tuned
    for function in direct by_gcc registers promoted ping through_pointer across_files wrapped \
        spills_through_pointer; do
        check "$flags: $function" test "$(frame tuned $function)" -le $(($(frame plain $function) + 16))
    done
    check "$flags: a function that cannot recur takes the buffer" test "$(frame tuned leaf)" -gt 40
done
with profile=app.prof -Wframe-larger-than=100 -fstack-usage app.c other.c -o limited 2>/dev/null
check "unless that would draw -Wframe-larger-than" test "$(frame limited leaf)" -lt 40
