# shellcheck shell=bash
# param=NAME=VALUE changes what the optimiser does, also at an LTO link, and no value in a
# parameter's range gives a wrong program.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"

# ---- The list ----

# NAME DEFAULT MINIMUM MAXIMUM MEANING
hotline flags --params | sed -En 'N; s/^(.*)=(.*)  \((.*) to (.*)\)\n +/\1 \2 \3 \4 /p' >params
expect_equal "every row of params.def is listed" \
    "$(grep -c '^PARAM(' "$TESTSUITE/../gcc-plugin/core/params.def")" "$(wc -l <params)"
while read -r name default minimum maximum meaning; do
    echo "| \`$name\` | $default | $minimum to $maximum | $meaning |"
done <params >table
# shellcheck disable=SC2016 # that is Markdown's backquote
expect_same_file "the manual has the same table" table \
    <(sed -n '/^## Parameters/,/^## /{/^| `/p}' "$TESTSUITE/../docs/reference.md")

# ---- Mistakes ----

echo 'int main(void) { return 0; }' >empty.c
# refused NAME ASSIGNMENT PATTERN
refused() {
    expect_failure "$1: the command" 2 "$3" hotline flags --cc "$GCC" "param=$2"
    expect_failure "$1: the plugin" 1 "$3" with "" "-fplugin-arg-hotline-param=$2" -c empty.c
}
refused "an unknown name" inline-max=1 "unknown parameter 'inline-max'.*--params"
refused "no value" inline-max-growth "'inline-max-growth' needs a value"
refused "an empty value" inline-max-growth= "takes an integer from 0 to 100000, not ''"
refused "a word" inline-max-growth=12k "takes an integer from 0 to 100000, not '12k'"
refused "a fraction for an integer" inline-max-growth=1.5 "takes an integer"
refused "too small" inline-max-growth=-1 "from 0 to 100000"
refused "too large" hot-total-fraction=1.1 "takes a number from 0 to 1,"
refused "not a number" hot-total-fraction=nan "takes a number"

# ---- Effects ----

cat >mix.c <<'EOF'
#define ROUND(n) x = (x ^ x >> n) * (2 * n + 1) + y;
unsigned mix(unsigned x, unsigned y) { ROUND(3) ROUND(5) ROUND(7) ROUND(9) ROUND(11) ROUND(13) ROUND(15) ROUND(17) ROUND(19) ROUND(21) ROUND(23) ROUND(25) ROUND(27) ROUND(29) return x; }
EOF
cat >main.c <<'EOF'
#include <stdio.h>
unsigned mix(unsigned, unsigned);
static unsigned up(unsigned x) { return x + 1; }
static unsigned down(unsigned x) { return x - 3; }
unsigned (*volatile steps[])(unsigned) = {up, up, up, down};
__attribute__((noipa)) unsigned rare(unsigned x) { return mix(x, x) + mix(x + 1, x); }
__attribute__((noipa)) unsigned often(unsigned x) {
    for (unsigned i = 0; i < 100000; i++) x = mix(steps[i % 4](x), i);
    return x;
}
int main(int count, char **arguments) { printf("%u\n", count > 1 ? rare(count) : often(count)); }
EOF
cat main.c mix.c >both.c
train main.c mix.c
none=param=inline-max-growth=0

fate() {
    case $(calls app often mix) in
    0) echo inlined ;;
    [1-9]*) echo called ;;
    esac
}

with profile=app.prof both.c -o app
expect_equal "by default the hot call is inlined" inlined "$(fate)"
with "profile=app.prof $none" both.c -o app
expect_equal "a parameter prevents that" called "$(fate)"
with "profile=app.prof $none param=inline-max-growth=400" both.c -o app
expect_equal "the last value counts" inlined "$(fate)"

# fate_under_lto MAIN_PARAM MIX_PARAM LINK_PARAM
fate_under_lto() {
    with "profile=app.prof $1" -flto -c main.c
    with "profile=app.prof $2" -flto -c mix.c
    with "profile=app.prof $3" -flto main.o mix.o -o app 2>link.err
    fate
}
expect_equal "under -flto it is inlined too" inlined "$(fate_under_lto "" "" "")"
expect_equal "a parameter can be given at the link" called "$(fate_under_lto "" "" $none)"
expect_equal "the link takes it over from the objects" called "$(fate_under_lto $none $none "")"
expect_equal "and says nothing" "" "$(<link.err)"
expect_equal "the link's own value wins" inlined "$(fate_under_lto $none $none param=inline-max-growth=400)"
expect_equal "objects that disagree leave the default" inlined \
    "$(fate_under_lto $none param=inline-max-growth=1 "")"
expect_match "with a note" "2 different values of the parameter 'inline-max-growth'" "$(<link.err)"
expect_equal "so does one object among others with the default" inlined "$(fate_under_lto $none "" "")"
expect_match "again with a note" "2 different values" "$(<link.err)"

with "profile=app.prof remarks=app.remarks" both.c -o app
with "replay=app.remarks param=replay-max-size=0" -flto -c main.c
with replay=app.remarks -flto -c mix.c
expect_match "objects that only replay can disagree too" "2 different values of the parameter 'replay-max-size'" \
    "$(with replay=app.remarks -flto main.o mix.o -o app 2>&1)"

# The flags for hot functions are chosen in a partition, which is yet another process.
hot_functions() {
    rm -f ./*.hotline_contexts
    with "profile=app.prof $1" -flto -c both.c
    with profile=app.prof -flto -fdump-tree-all both.o -o app
    cat ./*.ltrans*.hotline_contexts | grep -c 'feedback optimisations are on' || true
}
expect_match "a partition has a hot function" '^[1-9]' "$(hot_functions "")"
expect_equal "and gets the objects' parameters" 0 "$(hot_functions param=hot-min-count=1000000)"

# ---- The dumps ----

with "profile=app.prof param=hot-min-count=200000" -fdump-ipa-all -c both.c
for dump in counts inline; do
    shown=$(cat both.*.hotline_$dump)
    expect_match "$dump: the threshold" '^  hot: [0-9]+ \(200000 in the profile\)' "$shown"
    expect_match "$dump: a given value" '^  hot-min-count=200000 \(given; the default is 2\)' "$shown"
    expect_match "$dump: a default" '^  inline-max-growth=400$' "$shown"
done

# ---- The ends of the ranges ----

as_samples app.prof >sampled.prof
./trained untrained >untrained.out
# is_right 'PLUGIN_OPTION...' FLAG...
is_right() {
    with "$@" both.c -o app && ./app | cmp - trained.out && ./app untrained | cmp - untrained.out
}
for end in minimum maximum; do
    all=$(awk -v end=$end '{ print "param=" $1 "=" (end == "minimum" ? $3 : $4) }' params)
    for profile in app.prof sampled.prof; do
        check "all at their $end, $profile" is_right "profile=$profile $all"
        check "all at their $end, $profile, -flto" is_right "profile=$profile $all" -flto
    done
    wrong=$(for param in $all; do is_right "profile=sampled.prof $param" >&2 || echo "$param"; done)
    expect_equal "each by itself at its $end" "" "$wrong"
done
