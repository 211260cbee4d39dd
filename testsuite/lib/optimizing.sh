# shellcheck shell=bash
# What the tests of `hotline optimize` share.
source "$TESTSUITE/lib/manual.sh"
use_compilers_by_plain_names
unset CC CXX CFLAGS CXXFLAGS
export XDG_CACHE_HOME=$PWD/cache
TOP=$PWD

# new_project NAME: enters a directory with a program in two files.  "app N" does N units of work.
new_project() {
    mkdir "$TOP/$1"
    cd "$TOP/$1"
    cp "$TESTSUITE"/optimize/inputs/{main,core}.c .
}

# shellcheck disable=SC2016 # make expands these
write_makefile() {
    printf '%s\n' 'CFLAGS = -O2' 'app: main.o core.o' '	$(CC) $(CFLAGS) -o $@ $^' >Makefile
}

# optimize ARGUMENT...: with as little recording and timing as will do.  $UNDER is a wrapper for it.
optimize() {
    ${UNDER:-} hotline optimize --record-time 0.5 --measure-time 0 -o out "$@"
}

# expect_optimized NAME ARGUMENT...: it ends with a verdict, and has applied a profile of the program.
# Its messages are left in `messages`.
expect_optimized() {
    local status=0
    optimize "${@:2}" >verdict 2>messages || status=$?
    cat messages >&2
    expect_match "$1: a verdict" '^0 ([0-9.]+% (faster|slower), [0-9.]+ to [0-9.]+|no gain.*)$' "$status $(<verdict)"
    expect_match "$1: the profile is applied" ";mix' inlined into .*inliner=profile" "$(cat out/remarks/*)"
}

# For --measure, this makes one build take longer, so that a verdict does not depend on chance.
# shellcheck disable=SC2034
SLOW_BASELINE='./app 1; ! cmp -s app out/baseline/app || sleep 0.2'
