# shellcheck shell=bash disable=SC2046
# Under -flto, samples get a hot indirect call to another file's static function promoted and inlined.
# shellcheck source=../lib/sampling.sh
source "$TESTSUITE/lib/sampling.sh"

cat >steps.c <<'EOF'
static unsigned step(unsigned n) { return n * 2654435761u + 1; }
unsigned (*volatile chosen)(unsigned) = step;
EOF
sed 's/2654435761u/77777u/; s/chosen/namesake/' steps.c >other.c
cat >main.c <<'EOF'
#include <stdio.h>
extern unsigned (*volatile chosen)(unsigned), (*volatile namesake)(unsigned);
int main(void)
{
    unsigned n = namesake(1);
    for (int i = 0; i < 100000000; i++)
        n = chosen(n);
    printf("%u\n", n);
}
EOF

# build OPTION
build() {
    "$GCC" -O2 -flto -fchecking $(hotline flags --cc "$GCC" source-root=. "$1") main.c steps.c other.c -o app
}

build probes
expected=$(sample -- ./app)
expect_no_match "GCC alone cannot inline it" 9e3779b1 "$(objdump -d --disassemble=main app)"
build profile=profile
code=$(objdump -d --disassemble=main app)
expect_match "the target's body is in the caller" 9e3779b1 "$code"
expect_match "behind a guard" 'call +\*' "$code"
expect_equal "the program is right" "$expected" "$(./app)"
