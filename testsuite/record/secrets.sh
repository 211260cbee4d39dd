# shellcheck shell=bash
# Nothing that a recording stores tells a number that the program has in all its registers, passes to
# functions, divides by, switches on and copies with.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"
[[ $(uname -m) == x86_64 ]] || unsupported 'needs x86-64'

cat >keeper.c <<'EOF'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static char from[1 << 23], to[1 << 23];
volatile unsigned long sink;
__attribute__((noipa)) void use(unsigned long a, unsigned long b, unsigned long c) { sink = a / b + sink % c; }
int main(int count, char **arguments)
{
    volatile unsigned long secret = strtoul(arguments[1], NULL, 10), small = secret % 8 + 16;
    for (long i = 0; i < 10000000; i++) {
        use(secret, secret, secret);
        switch (secret) { case 1: sink++; case 2: sink--; case 3: sink += 3; case 4: sink ^= 5; case 5: sink = 0; }
        memset(to, (int)secret, small);
        if (i % 20000 == 0)
            memcpy(to, from, secret);
    }
}
EOF
secret=7654321
with probes keeper.c -o probed
with instrument keeper.c -o counted
for format in text extbinary addresses; do
    hotline record --overhead 20 --to $format -o $format -- ./probed $secret
done
hotline record -o exact -- ./counted $secret

# The bytes of a file, and those of a number in each form that the formats have.
bytes_of() {
    od -An -v -tx1 "$@" | tr -d '\n'
}
forms=("$(printf %s $secret | bytes_of)" "$(printf %x $secret | bytes_of)"
    "$(printf ' %02x' $((secret & 255)) $((secret >> 8 & 255)) $((secret >> 16)) 0)"
    "$(printf ' %02x' $((secret & 127 | 128)) $((secret >> 7 & 127 | 128)) $((secret >> 14 & 127 | 128)) $((secret >> 21)))")
holds_secret() {
    grep -qF "${forms[@]/#/-e}" <<<"$(bytes_of "$1")"
}

for file in text extbinary addresses exact; do
    check_not "$file lacks the secret" holds_secret $file
done
for file in text exact; do
    expect_match "$file has the class of a small size" 'sizes [0-9]+ 0 0 0 0 [1-9][0-9]* 0 0$' "$(<$file)"
done
expect_match "and of a large one only that it is large" 'sizes [0-9]+ 0 0 0 0 0 0 500$' "$(<exact)"
hotline record -o other -- ./counted $((secret - 1002))
expect_same_file "another secret gives the same profile" exact other

sed "s/^ 1: [0-9]*/ 1: $secret/" exact >leaky
hotline merge --to extbinary -o leaky.extbinary leaky
check "the search would find it in text" holds_secret leaky
check "and in a binary file" holds_secret leaky.extbinary
