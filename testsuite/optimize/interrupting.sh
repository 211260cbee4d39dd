# hotline optimize goes on after an interruption at any step, and leaves nothing running.
source "$TESTSUITE/lib/optimizing.sh"

# Each command counts its runs, and waits in the one that the file `halt` names, such as "build 2".
cat >step <<'END'
#!/bin/sh
echo "$1" >>runs
if [ "$1 $(grep -c "$1" runs)" = "$(cat halt)" ]; then
    echo $$ >halted
    exec sleep 60
fi
END
chmod +x step
arguments=(--build 'mkdir b && gcc -O2 -c main.c -o b/main.o && ../step build && gcc -O2 b/main.o core.c -o app'
    --train '../step train && ./app 50' --measure "../step measure && $SLOW_BASELINE" --test '../step test')

# start POINT: leaves its id in $running, once it has got there.
start() {
    new_project $((++projects))
    echo "$1" >halt
    hotline optimize --record-time 0.5 --measure-time 0 -o out "${arguments[@]}" 2>messages &
    running=$!
    for _ in {1..1200}; do
        [[ -s halted ]] && break
        sleep 0.05
    done
}
projects=0

has_ended() {
    for _ in {1..100}; do
        [[ $(ps -o stat= -p "$1") == [^Z]* ]] || return 0
        sleep 0.05
    done
    return 1
}

# interrupt POINT SIGNAL BUILDS: the whole job then takes that many builds.
interrupt() {
    local status=0
    start "$1"
    kill "-$2" "$running"
    wait "$running" || status=$?
    expect_equal "$1: it dies of the signal" "$2" "$(kill -l "$status")"
    check "$1: its command ends" has_ended "$(<halted)"
    expect_optimized "$1" "${arguments[@]}"
    expect_equal "$1: finished builds are not repeated" "$3" "$(grep -c build runs)"
    expect_match "$1: the right builds are compared" '% faster' "$(<verdict)"
    check "$1: the optimised one stays" cmp app out/optimized/app
}

interrupt 'build 1' TERM 3
interrupt 'train 2' HUP 2
interrupt 'build 2' TERM 3
interrupt 'test 1' TERM 2
interrupt 'measure 4' TERM 2

start 'build 2'
expect_failure 'a second run is turned away' 1 'another hotline optimize' optimize "${arguments[@]}"
kill -KILL "$running"
wait "$running" || :
kill "$(<halted)" || :
expect_optimized 'after SIGKILL' "${arguments[@]}"
expect_match 'it goes on' 'going on from the last run' "$(<messages)"

start 'test 1'
kill "$running"
wait "$running" || :
echo '/* An edit. */' >>core.c
expect_optimized 'after an edit' "${arguments[@]}"
expect_match 'it starts again' 'starting again, because core.c has changed' "$(<messages)"

new_project rebuilt && write_makefile
optimize --build make --train './app 50' --measure ./typo || :
gcc main.c core.c -o app
expect_optimized 'after a build by hand' --build make --train './app 50'
expect_match 'it starts again too' 'starting again, because app has changed' "$(<messages)"

new_project beside && mkdir here && cd here && touch ../config.h
build='gcc -O2 ../main.c ../core.c -o app'
optimize --build "$build" --train './app 50' --measure ./typo || :
echo '#define EDITED' >../config.h
expect_optimized 'after an edit outside the tree' --build "$build" --train './app 50'
expect_match 'and then' 'starting again, because .*config.h has changed' "$(<messages)"
