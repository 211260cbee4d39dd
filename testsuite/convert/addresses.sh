# shellcheck shell=bash
# Files of addresses: made without symbols, and converted later to what the samples would give.
# shellcheck source=testsuite/lib/converting.sh
. "$TESTSUITE/lib/converting.sh"
read -ra probes <<<"$(hotline flags --cc "$GCC" probes source-root=.)"
cp "$INPUTS/calls.c" .
build_traced calls "$GCC" -O2 -g "${probes[@]}" calls.c
./calls plain >plain.txt
id=$(readelf -n calls | awk '/Build ID/ { print $3 }')
mkdir deployed rebuilt
strip -o deployed/calls calls
for name in calls plain; do
    hotline convert --binary "$PWD/deployed/calls" --to addresses -o $name.addr $name.txt
done
check_not "the file has no folder's name" grep -qa deployed calls.addr

for option in --to=text --to=extbinary --lines --to=fdata --to=preagg; do
    for name in calls plain; do
        profile_of calls $option $name.txt >direct
        check "$name, $option: the same as from the samples" \
            cmp direct <(profile_of calls $option $name.addr)
    done
done
grep -v $'^\t' calls.txt >no-stack.txt
hotline convert --binary deployed/calls --to addresses -o no-stack.addr no-stack.txt
profile_of calls calls.txt no-stack.txt >direct
expect_same_file "several files" direct <(profile_of calls no-stack.addr - <calls.addr)
hotline convert --binary deployed/calls --to addresses -o both.addr calls.addr no-stack.addr
expect_same_file "or their sum" direct <(profile_of calls both.addr)
cp calls renamed
expect_same_file "the binary is known by its build id" direct <(profile_of renamed both.addr)
objcopy --only-keep-debug calls calls.debug
expect_same_file "--debug-file" direct \
    <(profile_of deployed/calls --debug-file calls.debug both.addr)

# refuses NAME PATTERN BINARY ARGUMENT...
refuses() {
    expect_failure "$1" 1 "$2" profile_of "${@:3}"
}
"$GCC" -O1 "${probes[@]}" calls.c tracer.o -lZydis -o rebuilt/calls
cp rebuilt/calls else
refuses "another build" "^calls.addr: recorded from another build of calls, with build id $id," \
    rebuilt/calls calls.addr
refuses "another program" "^calls.addr: none of its samples .* in calls, with build id $id," \
    else calls.addr
hotline convert --binary rebuilt/calls --recorded-as calls --to addresses -o rebuilt.addr calls.addr
refuses "one wrong file among right ones" '^rebuilt.addr: .*another build' \
    calls calls.addr rebuilt.addr
refuses "a debug file alone" '^calls.debug: a debug file' calls.debug calls.addr
refuses "a stripped binary" 'is stripped' deployed/calls calls.addr
hotline convert --binary calls --to preagg -o calls.preagg calls.addr
refuses "records without samples" 'needs samples' calls --to addresses calls.preagg

objcopy -R .note.gnu.build-id calls deployed/anonymous
cp deployed/anonymous other-name
hotline convert --binary deployed/anonymous --recorded-as calls --to addresses \
    -o anonymous.addr calls.txt
expect_equal "without build ids, names are compared" "$(profile_of calls | count_lines)" \
    "$(profile_of deployed/anonymous anonymous.addr | count_lines)"
refuses "and must agree" 'none of its samples' other-name anonymous.addr

hotline convert --binary else --recorded-as calls --to addresses -o else.addr calls.addr
hotline convert --binary calls --binary else --to addresses -o two.addr calls.addr else.addr
expect_failure "a binary that is not named is left out" 0 'left out else, with build id [0-9a-f]+ ' \
    hotline convert --binary calls -o one.prof two.addr
expect_equal "and the other is converted" "$(profile_of calls | count_lines)" \
    "$(count_lines <one.prof)"
expect_equal "both can be named" 2 "$(profile_of calls --binary else two.addr | grep -c ': binary')"

# Version 2 lacks the time of the end, and version 1 also the list of observations.  Each is one
# byte here.  The time follows 12 bytes of heading, the samples and two durations.
without_time() {
    head -c 15 calls.addr | tail -c +10 && tail -c +17 calls.addr
}
{ head -c 8 calls.addr && printf '\2' && without_time; } >second.addr
expect_same_file "a file of version 2" <(profile_of calls calls.addr) <(profile_of calls second.addr)
{ head -c 8 calls.addr && printf '\1' && without_time | head -c -1; } >first.addr
expect_same_file "a file of version 1" <(profile_of calls calls.addr) <(profile_of calls first.addr)

head -c -3 calls.addr >cut.addr
refuses "a file that is cut short" '^cut.addr: offset [0-9]+: ' calls cut.addr
cat calls.addr calls.addr >twice.addr
refuses "files that were concatenated" '^twice.addr: offset [0-9]+: more follows' calls twice.addr
{ head -c 8 calls.addr && printf '\4' && tail -c +10 calls.addr; } >later.addr
refuses "a later version" '^later.addr: .*version 4' calls later.addr
for command in show "merge -o out"; do
    # shellcheck disable=SC2086 # several words
    expect_failure "$command says what the file is" 1 'a recording of addresses; hotline convert' \
        hotline $command calls.addr
done
