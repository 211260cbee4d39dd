# shellcheck shell=bash
# merge --stable keeps what the compiler needs, in a text that noise does not change.
source "$TESTSUITE/lib/training.sh"

# recording TIMES LIKELY RARE: the same behaviour, recorded for TIMES as long.
recording() {
    awk -v times="$1" -v likely="$2" -v rare="$3" '
        { while (match($0, /<[0-9]+>/))
              $0 = substr($0, 1, RSTART - 1) substr($0, RSTART + 1, RLENGTH - 2) * times substr($0, RSTART + RLENGTH)
          gsub(/LIKELY/, likely * times); gsub(/RARE/, rare); print }' <<'END'
# hotline 1: total-samples <5000>
# hotline 1: microseconds <1000> <900>
# hotline 1: recorded <1000>
[serve]:<1010000>:<260000>
 1: <260000>
 2: LIKELY
 3: <260000> get:<200000> set:<59000> debug:RARE
 4: RARE
 !CFGChecksum: 1
 # hotline 1: samples <3000>
 # hotline 1: branch 1 <195000> <65000> RARE 0 <130000>
[main:1 @ loop:2 @ dispatch:3 @ serve:3 @ get]:<200000>:<200000>
 1: <200000>
 !CFGChecksum: 2
[serve:3 @ set]:<59000>:<59000>
 1: <59000>
 !CFGChecksum: 3
[expire:1 @ set]:RARE:RARE
 1: RARE
 !CFGChecksum: 3
[debug]:RARE:RARE
 1: RARE
 !CFGChecksum: 4
END
}
stable() {
    hotline merge --stable -o - "$@" 2>notes
}

recording 1 190000 3 | stable - >first.prof
expect_match "merge says what it dropped" 'dropped 0.00% of the counts' "$(<notes)"
expect_same_file "length and noise change nothing" first.prof <(recording 3 200000 1 | stable -)
expect_equal "records are in the order of their names, with two callers at most" \
    "debug dispatch dispatch:3 @ serve:3 @ get serve serve:3 @ set" \
    "$(sed -n 's/^\[\(.*\)\]:.*/\1/p' first.prof | grep -vx 'expire\|loop\|main' | xargs)"
expect_match "a rare function is listed as idle" '^\[debug\]:0:0$' "$(<first.prof)"
expect_match "common targets stay, in their order" '^ 3: [0-9]+ get:[0-9]+ set:[0-9]+$' "$(<first.prof)"
expect_match "a histogram keeps its shares" 'branch 1 576 256 0 0 576$' "$(<first.prof)"

recording 1 150000 3 >drifted.prof
check_not "a count that crosses a boundary changes" cmp -s first.prof <(stable drifted.prof)
expect_same_file "unless the previous file is given" first.prof <(stable --previous first.prof drifted.prof)
recording 1 30000 3 >changed.prof
expect_match "a real change gets through" '^> +2: ' "$(diff first.prof <(stable --previous first.prof changed.prof))"
expect_same_file "the previous file may be missing" first.prof \
    <(recording 1 190000 3 | stable --previous absent.prof -)
expect_failure "but not damaged" 1 '^notes' hotline merge --stable --previous notes -o out drifted.prof
expect_failure "--previous needs --stable" 2 'needs --stable' hotline merge --previous first.prof -o out drifted.prof

cp "$SRCDIR/inputs/service.c" .
with instrument -DVERSION=2 service.c -o service
hotline record -o exact.prof -- ./service 100000
stable exact.prof >app.prof
expect_no_match "the result is not exact" exact "$(<app.prof)"
expect_match "it fits its source" ' 0 stale' "$(with 'profile=app.prof verbose' -DVERSION=2 service.c -o service 2>&1)"
check "the program works" ./service 100
with profile=app.prof -DVERSION=3 -c service.c
expect_match "hot code is hot, also after an edit" '\.text\.hot\.handle' "$(objdump -h service.o)"
