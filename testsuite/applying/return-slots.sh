# shellcheck shell=bash
# Hot calls get their return slots back only where that changes nothing.  kernels.sh has the gain.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"

cat >slots.cc <<'EOF'
#include <cstdio>
#define APART __attribute__((noipa))

struct Wide { __int128 a, b; } table[2] = {{1, 2}, {3, 4}};
struct __attribute__((packed)) Packed { char tag; Wide wide; };
APART Wide load(int i) { return table[i & 1]; }
APART long first(Packed packed) { return packed.wide.a + packed.tag; }
APART long misaligned(int i) { Packed packed; packed.tag = 1; { Wide wide = load(i); packed.wide = wide; } return first(packed); }

struct Four { long a, b, c, d; };
APART void fill(Four *four, int i) { four->a = four->b = i; if (i == 99999) throw 1; four->c = four->d = i; }
APART Four make(int i) { Four four; fill(&four, i); return four; }
APART Four passed_on(int i) { Four result; { Four four = make(i); result = four; } return result; }
APART long spread(Four four) { return four.a - four.d; }

struct Padded { Padded() {} long a, b; char c; };
struct Tight { [[no_unique_address]] Padded padded; char neighbour; };
Padded original;
APART Padded copy() { Padded padded; __builtin_memcpy((void *)&padded, &original, sizeof padded); return padded; }
APART int neighbour_of(Tight tight) { return tight.neighbour; }
APART int overlapped() { Tight tight; tight.neighbour = 1; { Padded padded = copy(); tight.padded = padded; } return neighbour_of(tight); }

int main()
{
    long sum = 0, neighbours = 0;
    Four last = {};
    try {
        for (int i = 0;; i++)
            sum += misaligned(i), neighbours += overlapped(), last = passed_on(i);
    } catch (int) {
    }
    std::printf("%ld %ld %ld\n", sum, neighbours, spread(last));
}
EOF
compiler=$GXX
train slots.cc
for lto in '' -flto; do
    with profile=app.prof ${lto:+"$lto"} slots.cc -o app
    expect_equal "packed and overlapping fields, and a result that is left half written $lto" \
        "300000 100000 0" "$(./app)"
done
