# hotline optimize counts exactly where it cannot sample, and says why a program gains nothing.
source "$TESTSUITE/lib/optimizing.sh"
gcc "$TESTSUITE/record/inputs/without.c" -o without

# expect_counted NAME REASON ARGUMENT...
expect_counted() {
    new_project $((++projects)) && write_makefile
    expect_optimized "$1" "${@:3}"
    expect_match "$1: says why it counts" "counting exactly, because $2" "$(<messages)"
    expect_match "$1: the profile is exact" '^# hotline 1: exact' "$(<out/profile)"
    expect_no_match "$1: no counter is left" __hotline "$(strings app)"
}
projects=0

UNDER="$TOP/without ptrace" expect_counted 'without ptrace' 'the program cannot be sampled' \
    --build make --train './app 50'
[[ $(uname -m) == x86_64 ]] || unsupported 'needs x86-64'
expect_counted 'a stripped program' 'the build strips' --build 'make && strip app' --train './app 50'
expect_counted 'a build that probes break' 'the build fails with probes' --train './app 50' \
    --build 'make && ! grep -qF .debug.hotline.probes app'
expect_counted 'a program that mostly waits' 'the training spends too little time' \
    --build make --train './app 1; sleep 0.2'

# One race in some hundreds finds a difference where there is none.
expect_no_gain() {
    new_project $((++projects)) && write_makefile
    for _ in 1 2; do
        optimize --build make --train "$2" --record-time 1 --measure-time 2 >verdict
        ! grep -q '^no gain' verdict || break
    done
    expect_match "$1" "^no gain: [5-9][0-9]% of the (CPU )?time is $3\$" "$(sed 's/100%/99%/' verdict)"
}
expect_no_gain 'a program that lives in a library' './app 100 library' 'in libc'
expect_no_gain 'one that sleeps' './app 1; sleep 0.2' 'spent waiting'

new_project server && write_makefile
optimize --build make --train './app 50' --measure 'mkfifo done; { ./app 50; echo >done; sleep 0.01; } & cat done; rm done' >verdict
expect_no_match "the time of a process that is not waited for counts" waiting "$(<verdict)"

new_project slower && write_makefile
optimize --build make --train './app 50' --measure './app 1; cmp -s app out/baseline/app || sleep 0.2' >verdict
expect_match 'a slower program is called that' '^[0-9]+% slower' "$(<verdict)"
expect_no_match 'and does not stay in the tree' hotline "$(readelf -SW app)"
