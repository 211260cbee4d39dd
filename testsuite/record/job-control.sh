# shellcheck shell=bash
# A recorded job stops when its command does, and only then, and the two go on together.
# shellcheck source=testsuite/lib/jobs.sh
. "$TESTSUITE/lib/jobs.sh"

ctrl_z=$'type:\032' ctrl_c=$'type:\003' hello=$'type:hello\n'

for grouping in '' own-group; do
    for stop in group:STOP group:TSTP job:TSTP job:TTIN job:TTOU worker:STOP worker:TSTP; do
        name=${stop#*:} steps='' expected=''
        for target in job group worker; do
            steps+="${stop%:*}:$(kill -l "$name") wait $target:$SIGCONT running fence "
            expected+="stopped by $name,running,"
        done
        expect_job "$stop, then each way to go on ${grouping:+($grouping)}" "$grouping ready" \
            "$steps job:$SIGTERM wait" "${expected}killed by TERM"
    done
done

expect_job "Ctrl-Z and fg" ready "$ctrl_z wait fg running $ctrl_c wait" \
    "stopped by TSTP,running,killed by INT"
expect_job "a command that tidies up first" 'editor ready' \
    "$ctrl_z wait line fg line fence $ctrl_z wait line fg line" \
    "stopped by TSTP,tidied,redrawn,stopped by TSTP,tidied,redrawn"
expect_job "a command that does not stop" 'catch ready' "$ctrl_z line fence job:$SIGKILL wait" \
    "got $SIGTSTP,killed by KILL"
expect_job "SIGCONT arrives once" "catch ready raise:$SIGSTOP" 'wait fg fence' \
    "stopped by STOP,got $SIGCONT"
expect_job "killed while stopped" ready "$ctrl_z wait worker:$SIGKILL wait" \
    "stopped by TSTP,killed by KILL"
expect_job "kill %1 while stopped" ready "$ctrl_z wait group:$SIGTERM bg wait" \
    "stopped by TSTP,killed by TERM"

flurry=''
for _ in {1..200}; do
    flurry+="group:$SIGTSTP group:$SIGCONT group:$SIGSTOP group:$SIGCONT "
done
expect_job "a flurry of stops leaves it running" ready "$flurry fence running job:$SIGTERM wait" \
    "running,killed by TERM"

for grouping in '' own-group; do
    expect_job "reading in the background ${grouping:+($grouping)}" "$grouping ready read" \
        "background wait bg wait fg $hello line" "stopped by TTIN,stopped by TTIN,read hello"
    expect_job "writing in the background ${grouping:+($grouping)}" "$grouping ready write" \
        'background tostop wait fg line' "stopped by TTOU,written"
done
expect_job "a group of its own may read in the foreground" 'own-group ready read exit:0' \
    "$hello line wait" "read hello,exited with 0"
expect_job "a command that took the terminal gets it back" \
    "own-group terminal ready group:$SIGSTOP foreground" "wait fg line $ctrl_c wait" \
    "stopped by STOP,in front,killed by INT"

# shellcheck disable=SC2016 # for the inner shell
script='echo $$; ./job exit:0; suspend; read -r line; echo "read $line"; exit 3'
expect_equal "an interactive shell" "stopped by STOP,read hello,exited with 3" \
    "$(seen_by_shell "wait fg $hello line wait" \
        hotline record -o profile bash --norc -ic "$script")"
