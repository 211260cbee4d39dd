# shellcheck shell=bash
# hotline check: the share of a profile that still fits a binary, as the source is edited.

cat >app.c <<'END'
long library_step(long sum);
static long hot(long sum, long i) { return sum & 1 ? 3 * sum + i : sum / 2 + 1; }
static long warm(long sum) { return sum % 3 ? sum + 1 : sum / 3; }
int main(void)
{
    long sum = 1;
    for (long i = 0; i < 10000; i++) {
        sum = hot(sum, i) & 0xffff;
        if (i % 10 == 0)
            sum = library_step(warm(sum));
    }
    return sum == -1;
}
END
echo 'long library_step(long sum) { return sum % 5 ? sum : sum + 2; }' >library.c

# build OPTION SOURCE: makes ./app and its library.
build() {
    local flags
    read -ra flags < <(hotline flags --cc "$GCC" source-root=. "$1")
    "$GCC" -O2 "${flags[@]}" -shared -fPIC library.c -o library.so
    "$GCC" -O2 "${flags[@]}" "$2" ./library.so -o app
}

# field FILTER ARGUMENT...
field() {
    hotline check --json "${@:2}" | jq -r "$1"
}

misfits='[.functions_that_do_not_fit[] | .state + " " + .function] | join(", ")'

build instrument app.c
hotline record -o profile -- ./app
hot_share=$(hotline merge --flatten -o - profile |
    awk '/^[^ #]/ { is_hot = /;hot:/ } /^ [0-9]+:/ { all += $2; hot += is_hot * $2 }
         END { printf "%.3f", hot / all }')

build probes app.c
check 'all of a fresh profile fits' hotline check --min 100 profile app library.so
expect_equal 'a library that is not named is missed' 'not found library_step' "$(field "$misfits" profile app)"
hotline merge --md5 --to extbinary -o hashed profile
check 'names may be hashed' hotline check --min 100% hashed app library.so

(echo '/* A comment. */' && cat app.c) >renamed.c
build probes renamed.c
check 'moved lines and a renamed file still fit' hotline check --min 100 profile app library.so

sed -i 's/long i) { /&if (i == 77) return 7; /; s/warm/tepid/' app.c
build probes app.c
expect_equal 'misfits are listed hottest first' 'stale app.c;hot, not found app.c;warm' \
    "$(field "$misfits" profile app library.so)"
expect_equal 'with their share of the counts' "$hot_share" \
    "$(printf %.3f "$(field '.functions_that_do_not_fit[] | select(.function == "app.c;hot").share' profile app library.so)")"
expect_equal 'and how much of that can be paired' true \
    "$(field '.functions_that_do_not_fit[] | select(.function == "app.c;hot").still_paired > 0.5' profile app library.so)"
fits=$(field '.fits * 100 | floor' profile app library.so)
check 'a share at the minimum passes' hotline check --min "$fits" profile app library.so
expect_failure 'one below it fails' 1 "only $fits\.[0-9]+% of profile fits" \
    hotline check --min $((fits + 1)) profile app library.so

expect_failure 'another program' 1 'is it of another program' \
    hotline check <(printf '%s:1:1\n 1: %s\n !CFGChecksum: 7\n' f 1000 main 1) app
expect_failure 'a profile of lines' 1 'counts lines' hotline check <(printf 'main:1:1\n 1: 1\n') app
strip app
expect_failure 'a stripped binary' 1 '^app: .*(no probes|stripped)' hotline check profile app
expect_failure 'operands in the wrong order' 1 '^app: ' hotline check app profile
expect_failure 'a bad minimum' 2 "from 0 to 100, not '101'" hotline check --min 101 profile app
expect_failure 'no binary' 2 'expected a profile and a binary' hotline check profile
