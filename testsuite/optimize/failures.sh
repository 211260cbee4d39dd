# hotline optimize says what is wrong with its commands, and leaves no harmful program behind.
source "$TESTSUITE/lib/optimizing.sh"

# refuse NAME PATTERN ARGUMENT...: in a new project with a Makefile.
refuse() {
    new_project $((++projects)) && write_makefile
    expect_failure "$1" 1 "$2" optimize "${@:3}"
    check_not "$1: no flags" test -e out/flags
}
projects=0
gcc=$(command -v gcc)

refuse 'a build that ignores CC' 'ignores CC and CXX, and made (app|[a-z]+\.o) ' \
    --build "make CC='$gcc'" --train './app 9'
expect_failure 'one that is up to date' 1 "compiled nothing; .*'make clean'" optimize --build make --train './app 9'
touch main.c
expect_match 'one that is partly so' '1 linked file such as core.o will gain nothing' \
    "$(optimize --build make --train false 2>&1)"
refuse 'one that uses CC only to configure' 'training ran no program that the build had' \
    --build "\$CC -O2 -c main.c -o conftest.o; rm conftest.o; make CC='$gcc'" --train './app 9'
refuse 'one without -O' 'does not optimise' --build 'make CFLAGS=-g' --train './app 9'
refuse 'one that fails' 'the build exited with status 2; see out/log' --build 'make nothing' --train './app 9'
refuse 'whose last words are shown' '^main.c:.*argc' --build 'make CFLAGS=-Dargc=1' --train './app 9'
refuse 'one that removes the directory' 'the build removed out' --build 'make; rm -r out' --train './app 9'
refuse 'a wrong option, before any build' "no flags for" --build 'touch built' --train true --option inline=maybe
check_not 'which did not run' test -e built

mkdir "$TOP/other"
# shellcheck disable=SC2016 # the script expands it
printf '#!/bin/sh\ncase $1 in -dump*) exit 1; esac\nexec "%s" "$@"\n' "$gcc" >"$TOP/other/gcc-99"
chmod +x "$TOP/other/gcc-99"
CC=$TOP/other/gcc-99 refuse 'a compiler without a plugin' 'gcc-99, for which Hotline has no plugin' \
    --build make --train './app 9'

refuse 'training that fails' 'the training exited with status 127' --build make --train './ap 9'
expect_optimized 'once that is mended' --build make --train './app 50'
expect_no_match 'the baseline is not built again' 'built the baseline' "$(<messages)"
refuse 'training that crashes' 'the training was ended by a signal' --build make --train './app 9; kill -SEGV $$'
refuse 'training of another program' 'training ran no program that the build had' --build make --train 'ls'
refuse 'timing of another program' 'the measured command ran no program' --build make --train './app 50' --measure ls

refuse 'a test that always fails' 'the test fails without Hotline too' --build make --train './app 50' --test false
refuse 'a test that fails with the profile' 'the test fails only with the profile' \
    --build make --train './app 50' --test '! cmp -s app out/optimized/app'
expect_no_match 'leaves a plain build' hotline "$(readelf -SW app main.o core.o)"
refuse 'so does a workload that fails with it' 'the measured command fails only with the profile' \
    --build make --train './app 50' --measure './app 1 && ! cmp -s app out/optimized/app'

refuse 'training that builds' 'the training replaces or removes app' --build make --train 'rm app; make; ./app 9'
refuse 'an edit during the run' 'core.c has changed since the baseline' --build make \
    --train './app 50; sed -i s/50000/500/ core.c'
refuse 'a build that is not done again' 'compiled nothing when it was run again' --train './app 50' \
    --build '[ -f all.a ] || { make main.o core.o && ar rc all.a main.o core.o; }; gcc all.a -o app'
CC="gcc $(hotline flags probes)" refuse "a build with Hotline's flags" "has Hotline's flags already" \
    --build make --train './app 50'
refuse 'a misspelt test' 'the test exited with status 127' --build make --train './app 50' --test ./tpyo
expect_optimized 'once that is mended' --build make --train './app 50' --test true
expect_no_match 'nothing is built or recorded again' 'built (the|it with the)|recorded' "$(<messages)"
refuse 'training that fails before it stops its server' 'the training exited' --build make \
    --train 'sleep 60 & echo $! >server; false'
check_not 'leaves none behind' kill -0 "$(<server)"

new_project usage
mkdir out && echo mine >out/profile
expect_failure "a directory of the user's" 1 'out: it has other files' optimize --build make --train true
expect_equal 'is left alone' profile "$(ls out)"
expect_failure 'so is the working directory' 1 'give -o a directory of its own' optimize --build make --train true -o .
expect_failure 'no training' 2 'no --train command' optimize --build make
expect_failure 'no directory' 2 'give -o DIR' hotline optimize --build make --train true
expect_failure 'a command without quotes' 2 "unexpected 'all'" optimize --build make all --train true
expect_failure 'two builds' 2 'join several with &&' optimize --build a --build b --train true
expect_failure 'a bad time' 2 "seconds from 0 on, not 'soon'" optimize --build a --train b --record-time soon
