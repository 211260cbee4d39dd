# shellcheck shell=bash
# Long operations show progress on a terminal, leave none behind, and are quiet in a pipe.
require_tool script
# shellcheck source=testsuite/lib/reporting.sh
. "$TESTSUITE/lib/reporting.sh"

# on_terminal COMMAND: what it writes there, with "~" for each erasure and "<" for each return.
on_terminal() {
    TERM=xterm script --quiet --command "$1" /dev/null </dev/null |
        sed 's/\r$//; s/\r/</g; s/\x1b\[K/~/g'
}

# expect_progress PATTERN COMMAND
expect_progress() {
    local name shown
    name=$(cut -d' ' -f1,2 <<<"$2") shown=$(on_terminal "$2")
    expect_match "$name: on a terminal" "$1" "$shown"
    expect_no_match "$name: each line is erased" '<([^~]|$)' "$shown"
    expect_no_match "$name: in a pipe" $'\e|\r|'"${1#\~}" "$(bash -c "$2" 2>&1)"
}

expect_progress '~hotline merge: reading, 1 of 2<' 'hotline merge -o sum nested.prof nested.prof'
expect_progress '~hotline report: writing<' 'hotline report -o page.html nested.prof'
expect_progress '~ldgen: ordering<' 'ldgen --traces run.traces -o order.ld before'
expect_progress '~hotline sched.*: clustering<' \
    "hotline sched analyze '$TESTSUITE/sched/inputs/measured.csv'"
yes '          100010' | head -100000 >samples.txt
expect_progress '~hotline convert: reading samples, MiB, 1 of 2<' \
    'hotline convert --binary before --to fdata -o out samples.txt'
expect_progress 'build 2 of at most 2' \
    "hotline bisect --build true --test 'grep -q \"left. will not\" \$HOTLINE_REPLAY' build.remarks"

expect_match "an error has the line to itself" '<~missing: |<~cannot' \
    "$(on_terminal 'hotline merge -o sum nested.prof missing')"
expect_match "so has a result" '<~main:1000:1$' "$(on_terminal 'hotline merge -o - nested.prof')"
expect_equal "a dumb terminal gets none" "" "$(on_terminal 'TERM=dumb hotline merge -o sum nested.prof')"
