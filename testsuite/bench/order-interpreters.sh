#!/bin/bash
# Runs order.sh on two programs that are unlike a compiler: CPython and Perl, linked from Debian's
# static libraries.  Each run loads one standard module; every other module is held out.

# shellcheck source=order-lib.sh
source "$(dirname "$0")/order-lib.sh"
PROGRAM=order-interpreters WORK=$BENCH_DIR/order-interpreters
PYTHON_CONFIG=$($GCC -dumpmachine)-python3-config
needs "$PYTHON_CONFIG" perl
[[ -f $($GCC -print-file-name=libperl.a) ]] || missing libperl-dev
export PYTHONHASHSEED=0 PERL_HASH_SEED=0

# trace_modules COMMAND...: runs it with each line of standard input as its last argument.  A run
# that fails for want of some other package is a run like any other.
trace_modules() {
    local module halves=(train test) count=0
    while read -r module; do
        $WRAPPER hotline trace --append --binary program -o "${halves[count++ % 2]}" -- "$@" "$module" </dev/null || :
    done
    # The scorer knows no paths, so static functions of one name count as one.
    for half in "${halves[@]}"; do
        sed -E '/^#/!s/(^|,)[^,;]*;/\1/g' "$half" >"$half.proftext"
    done
    nm -n -S -t d program | awk '$3 ~ /^[tTW]$/ && !seen[$4]++ { printf "%s\t%d\t16\n", $4, $2 }' >sizes.tsv
    rm program "${halves[@]}"
}

# Those left out do something when they are loaded.
trace_python() {
    local folder
    folder=$("$PYTHON_CONFIG" --configdir)
    $CC -no-pie -Wl,-E "$folder"/{python.o,libpython3*[0-9].a} -fno-lto -lexpat -lz -lm -o program
    basename -s .py "$folder"/../[a-z]*.py | grep -vxE 'antigravity|this|turtle|site.*' |
        sed 's/^/import /' | trace_modules ./program -B -I -c
}

trace_perl() {
    perl -MExtUtils::Miniperl -e 'writemain("DynaLoader")' >main.c
    # shellcheck disable=SC2046 # a list of words
    $CC $(perl -MExtUtils::Embed -e ccopts) -O2 -Wl,-E main.c -l:libperl.a -lcrypt -lm -o program
    # shellcheck disable=SC2016 # for Perl
    printf '%s\n' "$(perl -MConfig -e 'print $Config{privlib}')"/{,File/,Math/,Pod/,Text/}*.pm |
        grep -v CPAN | trace_modules ./program -c
}

for interpreter in python perl; do
    step "sets/$interpreter" "$(declare -f trace_modules trace_$interpreter)" trace_$interpreter
done
"$BENCH/order.sh" "$WORK/sets" "$@"
