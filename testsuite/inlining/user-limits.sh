# shellcheck shell=bash disable=SC2086
# Each option that limits inlining also limits the profile's inliner.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"

cat >app.cc <<'EOF'
volatile int sink;
#define STEP(x) sink = sink * 3 + (x); sink ^= sink >> 2;
#define STEPS(x) STEP(x) STEP(x + 1) STEP(x + 2) STEP(x + 3) STEP(x + 4) STEP(x + 5) STEP(x + 6)
extern "C" {
void plain(int x) { STEPS(x) }
inline void declared(int x) { STEPS(x) STEPS(2 * x) STEPS(3 * x) STEPS(4 * x) STEPS(5 * x) }
static void once(int x) { STEPS(x + 9) STEPS(x + 8) }
void target(int x) { STEP(x) }
}
struct Base { virtual void method(int) = 0; };
struct Used : Base { void method(int x) override { STEP(x) } };
template <int n> struct Unused : Base { void method(int x) override { STEP(n - x) } };
Base *volatile objects[] = {new Used, new Unused<1>, new Unused<2>, new Unused<3>, new Unused<4>};
void (*volatile pointer)(int) = target;
void (*volatile kept[])(int) = {plain, declared};
__attribute__((noipa)) void loop()
{
    for (int i = 0; i < 100000; i++) { plain(i); declared(i); once(i); pointer(i); objects[0]->method(i); }
}
int main() { loop(); }
EOF
compiler=$GXX
train app.cc

# inlined FLAG...: what the profile inlines.
inlined() {
    rm -rf remarks
    with "profile=app.prof remarks=remarks" "$@" app.cc -o app
    sed -En "s/.*remark: '([^']*;)?([^']*)' inlined .*inliner=profile.*/\2/p" remarks/* |
        sed 's/.*method.*/method/' | sort -u | xargs
}

while IFS=: read -r flags expected; do
    expect_equal "$flags" "$expected" "$(inlined $flags)"
    expect_equal "$flags -flto" "$expected" "$(inlined $flags -flto)"
done <<'EOF'
-O2:declared method once plain target
-fno-inline:
-fno-inline-functions:declared method
-fno-inline-small-functions:declared method
-fno-inline-functions-called-once:declared method plain target
-finline-limit=40:method target
--param=max-inline-insns-auto=20:declared method target
--param=max-inline-insns-single=20:method target
--param=large-function-growth=0 --param=large-function-insns=0:
-fno-indirect-inlining:declared once plain
-fno-vpt:declared once plain
-fno-profile-values:declared once plain
-fno-devirtualize:declared once plain target
-fno-devirtualize-speculatively:declared once plain target
EOF
expect_no_match "the unit's growth" "declared|plain" \
    "$(inlined --param=inline-unit-growth=0 --param=large-unit-insns=0)"
sed -i 's/^__attribute__((noipa/&, optimize("no-inline")/' app.cc
expect_equal "no-inline in an attribute" "" "$(inlined)"

# Under -flto, the options of the callee's file
compiler=$GCC
cat >callee.c <<'EOF'
volatile int sink;
double callee(double a, double b, double c)
{
    sink = sink * 3 + 1; sink ^= sink >> 2; sink += sink / 3; sink -= sink / 5; sink ^= sink << 4;
    return a * b + c;
}
EOF
cat >main.c <<'EOF'
double callee(double, double, double), (*volatile kept)(double, double, double) = callee;
volatile double value;
int main(void) { for (int i = 0; i < 100000; i++) value = callee(value, value, i) + 1; }
EOF
train callee.c main.c
with profile=app.prof -flto -c main.c

# link_with FLAG...: when only the callee's file has those flags.
link_with() {
    with profile=app.prof -flto "$@" -c callee.c
    with profile=app.prof -flto callee.o main.o -fopt-info-inline -o app 2>log
}
link_with
expect_match "with the same options it is inlined" 'hotline: inlined callee' "$(<log)"
for flag in -ffp-contract=off -ffloat-store -frounding-math -fwrapv -fwrapv-pointer \
    -fno-delete-null-pointer-checks -fno-aggressive-loop-optimizations; do
    link_with $flag
    expect_match "$flag keeps it from both inliners" '^[1-9]' "$(calls app main callee)"
done
for flag in -fno-tree-vectorize -fno-thread-jumps -Os; do
    link_with $flag
    expect_no_match "$flag leaves the call to GCC" 'hotline: inlined callee' "$(<log)"
done
