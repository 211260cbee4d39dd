# shellcheck shell=bash
# When sampling starts and ends: --repeat, --follow, --duration and --every.
# shellcheck source=../lib/sampling.sh
source "$TESTSUITE/lib/sampling.sh"

samples_taken() {
    tail -n 1 messages | grep -oE '[0-9]+ samples' | cut -d ' ' -f 1
}

sample --repeat 50 -- ./app brief >output 2>messages
expect_equal '--repeat runs the command that often' 50 "$(grep -c 'done' output)"
many=$(samples_taken)
sample -- ./app brief 50 2>messages
one=$(samples_taken)
check 'short runs count like one long one' test $((2 * many)) -gt "$one" -a "$many" -lt $((2 * one))
expect_match 'a second is enough for one loop' 'the recording is long enough' "$(<messages)"
expect_failure 'a tenth of that is not' 0 'the recording is far too short' sample -- ./app brief 5
expect_equal 'each run gets the whole input' 100 "$(sample --repeat 2 -- sh -c './app plain; cat' <output | grep -c 'done')"
expect_failure '--repeat ends at a failure' 3 samples sample --repeat 5 -- sh -c 'echo run >>runs; ./app plain; exit 3'
expect_equal 'after one run, which is saved' '1 often seldom' "$(grep -c run runs) $(sampled)"

# It prints whether it has an agent.
cat >bystander <<'END'
mapfile maps </proc/self/maps
[[ ${maps[*]} == *hotline-channel* ]] && echo followed || echo spared
END
cat >many-runs <<'END'
for run in $(seq 30); do bash bystander; done
sleep 0.5
bash bystander
for run in 1 2 3 4; do ./app plain; done >/dev/null
END
hotline record --overhead 1 -o profile -- sh many-runs >output 2>messages
expect_equal 'over its budget, it spares a program that never has anything to profile' 'followed spared' \
    "$(sed -n '1p; $p' output | xargs)"
expect_match 'but not the others' often "$(sampled)"

expect_failure 'a daemon is not waited for' 1 'left processes running.*see --follow' sample -- ./app daemonises
expect_sampled '--follow waits for it' b --follow -- ./app daemonises
expect_sampled 'and so does --duration' b --duration 60 -- ./app daemonises
expect_sampled 'which writes the profile while a command runs on' 'often seldom' --duration 2 -- \
    sh -c './app plain; until test -s profile; do sleep 0.1; done; ./app threads'

touch window.0041
hotline record --overhead 30 --every 2 -o window -- sh -c './app plain & sleep 4.1; ./app threads'
expect_equal '--every numbers the windows that have samples' 'window.0041 window.0042 window.0043' "$(echo window*)"
expect_equal 'the first has its own' 'often seldom' "$(cp window.0042 profile && sampled)"
expect_equal 'and so has the last' 'a b' "$(cp window.0043 profile && sampled)"
expect_sampled 'with --append they add up' 'a b often seldom' --append --every 0.5 -- \
    sh -c './app plain; sleep 1; ./app threads; sleep 1'

expect_failure 'a bad count' 2 "--repeat takes .* not '0'" sample --repeat 0 -- true
expect_failure 'a bad time' 2 "--every takes .* not 'soon'" sample --every soon -- true
expect_failure 'windows need a name' 2 'needs a file' hotline record --every 1 -o - -- true
expect_failure 'a run directory has no times' 2 'waits for nothing' sample --duration 1 --from .
