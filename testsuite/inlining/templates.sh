# shellcheck shell=bash
# A profile does not take away an instance of a template that other files count on.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"

# Only defining.cc has the template's body, and no explicit instance of it.
cat >defining.cc <<'EOF'
volatile unsigned sink;
#define WORK sink += n; sink *= 5; sink ^= 7; sink -= 9; sink |= 11;
template <int n> void work() { WORK WORK WORK WORK }
__attribute__((noipa)) void often() { work<3>(); sink = 0; }
EOF
echo 'template <int> void work(); void often();
int main() { for (int i = 0; i < 100000; i++) often(); work<3>(); }' >using.cc
compiler=$GXX
train defining.cc using.cc
check "a program that counts on another file's instance of a template still links" \
    with profile=app.prof defining.cc using.cc -o app
expect_equal "though its hot call is inlined" 0 "$(calls app _Z5oftenv _Z4workILi3EEvv)"

sed -i 's/WORK WORK WORK WORK/WORK WORK/' defining.cc
train defining.cc using.cc
for option in param=inline-max-growth=0 inline=off; do
    check "it also links if the call is left to GCC, by $option" \
        with "profile=app.prof $option" defining.cc using.cc -o app
    expect_equal "and GCC inlines it" 0 "$(calls app _Z5oftenv _Z4workILi3EEvv)"
done

cat >asserting.cc <<'EOF'
void too_large();
volatile int sink;
#define WORK sink = sink * 3 + 1; sink = sink ^ 5; sink = sink + 7;
template <class T> void put(T size) { if (size > 8) too_large(); WORK WORK }
__attribute__((noipa)) void often() { put(4); sink = 0; }
int main() { for (int i = 0; i < 100000; i++) often(); }
EOF
echo 'void too_large() {}' >lenient.cc
check "an assertion may count on GCC to drop an instance" "$GXX" -O2 asserting.cc -o app
train asserting.cc lenient.cc
check "and a profile does not bring that back" with profile=app.prof asserting.cc -o app
