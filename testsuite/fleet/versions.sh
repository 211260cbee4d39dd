# shellcheck shell=bash
# Profiles of different versions of a source add up to a profile of the newest.
source "$TESTSUITE/lib/training.sh"
unset SOURCE_DATE_EPOCH
mkdir .git
cp "$SRCDIR/inputs/service.c" .

# record VERSION REQUESTS OUTPUT OPTION...
record() {
    hotline record -o "$3" "${@:4}" -- "./v$1" "$2" 2>messages
}

# verdict_on PROFILE VERSION: what the plugin says of that source.
verdict_on() {
    with "profile=$1 verbose" -DVERSION="$2" -c service.c 2>&1
}

# record_of PROFILE NAME: its lines, up to the next record.
record_of() {
    hotline merge --flatten -o - "$1" | awk -v name="service.c;$2:" '/^[^ ]/ { on = index($0, name) == 1 } on'
}

for version in 1 2 3 4; do
    with instrument -DVERSION=$version service.c -o v$version
    touch -d "2026-0$version-01" v$version
done
# As in a roll-out, the old version is the busier, and is recorded last.
record 2 400 2.prof
record 1 3600 1.prof
hotline merge -o both.prof 2.prof 1.prof 2>notes
expect_match "the result fits the newer source" ' 0 stale' "$(verdict_on both.prof 2)"
expect_match "and not the older" ' 1 stale' "$(verdict_on both.prof 1)"
handle=$(record_of both.prof handle)
expect_match "old calls move to their new probes" ': 3000 service.c;parse:3000$' "$handle"
expect_match "and so do histograms" 'sizes [0-9]+ 0 0 0 4000 0 0 0$' "$handle"
expect_no_match "a call that is gone is dropped" retired "$handle"
audits=$(sed -n 's/.* service.c;audit://p' <<<"$handle")
check "new code gets its part of the old counts" test "$audits" -gt 3000 -a "$audits" -lt 5000
expect_match "an unchanged function just adds up" ':3000$' "$(record_of both.prof parse)"
expect_match "merge says what changed" '1 function has changed, with [0-9.]+% of the counts' "$(<notes)"
expect_match "and what it dropped" 'dropped [0-9.]+% .* from service.c;handle: some of its code is gone' "$(<notes)"
expect_no_match "matched counts are not exact" '^# hotline 1: exact' "$(<both.prof)"
expect_match "show gives the newest build's time" '^built: +2026-0(1-31|2-01)T' "$(hotline show both.prof)"
check "the order of the inputs does not matter" cmp both.prof <(hotline merge -o - 1.prof 2.prof)

record 2 400 appended.prof
record 1 3600 appended.prof --append
check "--append gives what merge does" cmp both.prof appended.prof
expect_match "and says so too" 'dropped .* from service.c;handle' "$(<messages)"

record 3 800 3.prof
record 4 80 4.prof
for style in '--to text' '--to extbinary' '--to extbinary --compress' --md5; do
    read -ra options <<<"$style"
    hotline merge "${options[@]}" -o flat {1,2,3,4}.prof 1.prof
    hotline merge "${options[@]}" -o left 1.prof 2.prof
    hotline merge -o right 3.prof 1.prof
    hotline merge "${options[@]}" -o left left right
    check "$style: a tree gives the same bytes" cmp flat <(hotline merge "${options[@]}" -o - 4.prof left)
    expect_match "$style: which fit the newest source" ' 0 stale' "$(verdict_on flat 4)"
done
if have_tool llvm-profdata-22; then
    for format in text extbinary; do
        hotline merge --to $format -o sum {1,2,3}.prof
        expect_equal "LLVM reads the result of a $format sum" \
            "$(hotline merge -o - sum | grep -v '^ *#')" "$(llvm-profdata-22 merge --sample --text sum -o -)"
    done
fi

with probes -DVERSION=1 service.c -o rolled-back
with probes -DVERSION=3 service.c -o ahead
hotline merge --binary rolled-back -o back.prof both.prof
expect_match "--binary names an older version" ' 0 stale' "$(verdict_on back.prof 1)"
for weighing in '' --equal-hosts '--half-life 100w'; do
    read -ra options <<<"$weighing"
    hotline merge "${options[@]}" --binary rolled-back -o - 1.prof 2.prof | hotline merge -o again.prof -
    expect_match "which a later merge keeps: ${weighing:-plain}" ' 0 stale' "$(verdict_on again.prof 1)"
done
hotline merge --binary ahead -o ahead.prof both.prof
expect_match "or one that was never recorded" ' 0 stale' "$(verdict_on ahead.prof 3)"
expect_match "which gets the counts of both" 'parse:3000$' "$(record_of ahead.prof handle)"
echo 'int other(void) { return 1; } int main(void) { return other(); }' | with probes -xc - -o other
"$GCC" -DVERSION=1 service.c -o plain
expect_failure "a binary of another program" 1 'another program' hotline merge --binary other -o out 1.prof
expect_failure "a binary without probes" 1 'no probes' hotline merge --binary plain -o out 1.prof

sed '/^# hotline 1: built/d' 1.prof >undated-1.prof
sed '/^# hotline 1: built/d' 2.prof >undated-2.prof
hotline merge -o undated.prof undated-{1,2}.prof 2>notes
expect_match "without times, the busier version is taken" ' 0 stale' "$(verdict_on undated.prof 1)"
expect_match "and merge says how to choose" 'no build time .* --binary' "$(<notes)"
hotline merge -o dated.prof undated-1.prof 2.prof
expect_match "a profile without a time is the older" ' 0 stale' "$(verdict_on dated.prof 2)"
SOURCE_DATE_EPOCH=1000 record 1 10 first.prof
touch v1
SOURCE_DATE_EPOCH=1000 record 1 10 second.prof
check "SOURCE_DATE_EPOCH makes a profile reproducible" cmp first.prof second.prof

head -n -2 both.prof >cut.prof
expect_failure "a sum that is cut short" 1 '^cut.prof:[0-9]+: the file is cut short' hotline merge -o out cut.prof
sed 's/^ 1: 4000$/ 1: 9/' both.prof >edited.prof
expect_failure "a sum whose records were edited" 1 '^edited.prof:[0-9]+: the records have been edited' \
    hotline merge -o out edited.prof
sed '/^#/!s/;parse/;renamed/' both.prof >edited.prof
expect_failure "or only renamed" 1 'the records have been edited' hotline merge -o out edited.prof
line=$(grep -nm1 '^#>  1: ' both.prof | cut -d: -f1)
sed "${line}s/1: .*/one/" both.prof >damaged.prof
expect_failure "a damaged part" 1 "^damaged.prof:$line: expected" hotline merge -o out damaged.prof
check "a sum with CRLF and blank lines" cmp both.prof <(sed 's/$/ \r\n/' both.prof | hotline merge -o - -)
check_not "nothing was written" test -e out

# ---- Several binaries ----

# tool NAME CONDITION: its main calls a function of its own, and one that all tools share.
tool() {
    echo "int shared(int); __attribute__((noipa)) int $1(int n) { return n; }
        int main(void) { int sum = 0; for (int i = 0; $2; i++) sum += $1(shared(i)); return !sum; }" >"$1.c"
    with instrument "$1.c" shared.c -o "$1"
}
echo 'int shared(int n) { return n + 1; }' >shared.c
tool busy 'i < 100000' && touch -d 2026-01-01 busy
tool brief 'i < 10 && shared(sum)'
hotline record -o tools.prof -- ./busy
hotline record --append -o tools.prof -- ./brief
expect_no_match "the main of one program does not get the counts of another's" ': [0-9]{5}' \
    "$(hotline merge --flatten -o - tools.prof | awk '/^[^ ]/ { on = /^main:/ } on && !/!/')"
expect_match "what they share adds up" $'\nshared:[0-9]+:100020\n' "$(hotline merge --flatten -o - tools.prof)"

# host VERSION LIBRARY_DATE PROGRAM_DATE
host() {
    with instrument -DVERSION="$1" -Dmain=serve -shared -fPIC service.c -o libservice.so
    echo 'int serve(int, char **); int main(int count, char **words) { return serve(count, words); }' |
        with instrument -xc - -xnone ./libservice.so -o host
    touch -d "$2" libservice.so
    touch -d "$3" host
    hotline record -o "host-$1.prof" -- ./host 400
}
host 1 2026-01-01 2026-03-01
host 2 2026-02-01 2026-01-01
hotline merge -o hosts.prof host-{1,2}.prof
expect_match "a library's version goes by its own date" ' 0 stale' \
    "$(with 'profile=hosts.prof verbose' -DVERSION=2 -Dmain=serve -c service.c 2>&1)"

# ---- Contexts ----

# version NUMBER SHAPES RECORDS: of f, whose checksum, and build time in seconds, are that number.
version() {
    printf %b "# hotline 1: built ${1}000000\n$3# hotline 1: shapes $2 f\n"
}
records() {
    hotline merge -o - "$@" 2>notes | grep -v '#\|!CFG' | xargs
}
cp "$SRCDIR"/inputs/{old,new}.prof .
expect_equal "a context follows its call, or loses its callers" \
    '[f]:14:9 1: 9 3: 5 g:5 [f:3 @ g]:5:5 1: 5 [h]:3:3 1: 3' "$(records old.prof new.prof)"
version 30 00010102010201020102010201020102 '[f]:1:1\n 1: 1\n !CFGChecksum: 30\n' >rewritten.prof
expect_equal "a rewritten function loses its counts, but not those of its callees" \
    '[g]:5:5 1: 5 [h]:3:3 1: 3 [f]:1:1 1: 1' "$(records old.prof rewritten.prof)"
expect_match "and is named" 'from f: it has changed too much' "$(<notes)"

printf 'f:9:2\n 1: 2\n 2: g:7\n  1: 7\n  !CFGChecksum: 7\n !CFGChecksum: 1\n' >llvm-old.prof
printf 'f:30:9\n 1: 9\n 2: 9\n 3: g:12\n  1: 12\n  !CFGChecksum: 7\n !CFGChecksum: 2\n' >llvm-new.prof
expect_match "without shapes, calls are the anchors" ' 3: g:19 1: 19$' "$(records llvm-{old,new}.prof)"

# The function is newer in a sum that also has a still newer program.
printf '# hotline 1: built 99000000\n[tool]:1:1\n 1: 1\n !CFGChecksum: 5\n' >tool.prof
hotline merge -o mixed.prof old.prof tool.prof
check "each function keeps its own build time" \
    cmp <(hotline merge -o - old.prof tool.prof new.prof) <(hotline merge -o - mixed.prof new.prof)

# build ID COUNT SAMPLES CALL: a recording of one source, with or without the probe of its call.
build() {
    printf %b "# hotline 1: binary $3 $1\n[f]:$2:$2\n 1: $2\n$4 !CFGChecksum: 1\n # hotline 1: samples $3\n"
}
build aa 100 100 ' 2: 100 g:100\n' >called.prof
build aa 1 1 ' 2: 1 g:1\n' >glimpsed.prof
build bb 1800 100 '' >inlined.prof
expect_match "a call that another build has inlined does not look rare" ' 1: 1900 2: 1000 g:1000$' \
    "$(records called.prof inlined.prof)"
expect_match "and is left to inference if it was hardly seen" ' 1: 1801$' "$(records glimpsed.prof inlined.prof)"
undisclosed() {
    echo "# hotline 1: built ${1}000000" && build - "${@:2}"
}
expect_match "builds without an id differ by their times" ' 1: 1900 2: 1000 g:1000$' \
    "$(records <(undisclosed 10 100 100 ' 2: 100 g:100\n') <(undisclosed 20 1800 100 ''))"
expect_match "the recordings of one build just add up" ' 1: 1900 2: 100 g:100$' \
    "$(records called.prof <(build aa 1800 100 ''))"

printf '# hotline 1: built 10000000\n[g]:0:0\n !CFGChecksum: 0\n[k]:0:0\n !CFGChecksum: 0\n' >idle.prof
hotline merge -o files.prof old.prof idle.prof
check "one build gives the same from files and from pipes" \
    cmp files.prof <(hotline merge -o - <(cat old.prof) <(cat idle.prof))
expect_equal "and lists as idle only what never ran" '[k]:0:0' "$(grep ':0:0$' files.prof)"

# A stack that was cut short starts at g, which another window did not see at all.
printf '# hotline 1: built 10000000\n[g:2 @ h]:1:1\n 1: 1\n !CFGChecksum: 8\n' | cat old.prof - >partial.prof
hotline merge -o leaf.prof partial.prof idle.prof
check "an idle function that heads a context does not depend on the grouping" \
    cmp <(hotline merge -o - partial.prof idle.prof new.prof) <(hotline merge -o - leaf.prof new.prof)

cp old.prof rolling.prof
for number in {11..40}; do
    version "$number" 000180118022 "[f]:1:1\n 1: 1\n !CFGChecksum: $number\n" |
        hotline merge -o rolling.prof rolling.prof - 2>>all-notes
    grep -c '^#> \[[0-9]*=f\]' rolling.prof || true
done >kept
expect_equal "versions do not pile up" 16 "$(sort -n kept | tail -n 1)"
expect_match "and their counts stay" '^\[f\]:44:39$' "$(<rolling.prof)"
expect_match "merge says when it folds them" 'more than 16 builds, or versions' "$(<all-notes)"
