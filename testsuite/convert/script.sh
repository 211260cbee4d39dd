# shellcheck shell=bash
# The forms of perf script's text, whose samples are whose, and what is refused.
# shellcheck source=testsuite/lib/converting.sh
. "$TESTSUITE/lib/converting.sh"
read -ra probes <<<"$(hotline flags --cc "$GCC" probes)"
cp "$INPUTS/calls.c" .
build_traced calls "$GCC" -O2 "${probes[@]}" calls.c
id=$(readelf -n calls | awk '/Build ID/ { print $3 }')
other=$((0x$(nm calls | awk '$3 == "other" { print $1 }')))
low=$((0x550000000000)) high=$((0x7f0000000000))

# mapping PID BASE PATH [IDENTITY]
mapping() {
    printf '%5d PERF_RECORD_MMAP2 %d/%d: [%#x(0x4000) @ 0 %s]: r-xp %s\n' "$1" "$1" "$1" "$2" \
        "${4:-08:01 1 0}" "$3"
}

# sample PID BASE
sample() {
    printf '%5d %16x\n' "$1" $(($2 + other))
}

# expect_samples NAME COUNT [OPTION...]: that many in the text on standard input are the binary's.
expect_samples() {
    expect_match "$1" " $2 mapped and 0 dropped" "$(profile_of calls "${@:3}" - 2>&1 >/dev/null)"
}

{ mapping 7 $low /gone/calls; mapping 8 $high /gone/calls; sample 7 $low; sample 8 $high; } >two.txt
expect_samples "two processes at different addresses" 2 <two.txt
{ mapping 7 $low /gone/calls; mapping 8 $low /gone/else; sample 7 $low; sample 8 $low; } |
    expect_samples "two programs at one address" 1
{
    mapping 7 $low /gone/calls
    mapping 8 $low /gone/else
    echo '    7 PERF_RECORD_FORK(9:9):(7:7)'
    echo '    7 PERF_RECORD_FORK(7:10):(7:7)'
    sample 9 $low
    sample 10 $low
    echo '    9 PERF_RECORD_COMM exec: a:b:9/9'
    sample 9 $low
} | expect_samples "children and threads inherit mappings until exec" 2
{ mapping 7 $low '/gone/new name (deleted)' "<$id>"; sample 7 $low; } |
    expect_samples "a renamed binary is known by its build id" 1
ln -s calls link
{ mapping 7 $low "$PWD/link"; sample 7 $low; } | expect_samples "so is a link to it" 1
{ mapping 7 $low /gone/old; sample 7 $low; } | expect_samples "--recorded-as" 1 --recorded-as old
{
    mapping 7 $low /gone/calls
    printf '%16s 7 [001] 12.5: %10d cycles:u: %16x add(int) (/gone/calls)\n' cc1 400 $((low + other))
    printf 'c 2 7/7 12.5: 400 cycles:u: \n\t%16x f (inlined)\n\t%16x g (/gone/calls)\n\n' $other $other
    printf '    7 \n\t%16x (/gone/calls)\n\t%16x (/gone/else)\n\n' $other $other
    printf '    7 \n\t%16x (/gone/else)\n\n' $other
    printf '    7 \n\t%16x (/gone/calls)\n\n' $((low + other))
} | expect_samples "other fields, and frames as offsets or addresses" 4
{
    mapping 7 $low /gone/calls
    printf '25\n %x %#x(/a b)/0x1(x)/M/-/-/0/RET 0x1(x)/%#x(/a b)/P/-/-/0\n' 1 $((low + other)) \
        $((low + other))
} | expect_samples "a repeat count, and branches with their files" 25

profile_of calls >plain.prof
{ printf '\xef\xbb\xbf'; sed 's/$/ \r/' calls.txt | head -c -1; } >'d o s.txt'
expect_same_file "ordinary variants" plain.prof <(profile_of calls 'd o s.txt')
expect_same_file "the order of inputs does not matter" <(profile_of calls two.txt calls.txt) \
    <(profile_of calls calls.txt two.txt)

# ---- No silent nothing, and no partial output ----

convert() {
    hotline convert --binary calls -o kept.prof "$@"
}

cp plain.prof kept.prof
{ mapping 7 $low "$PWD/calls" '<0123abcd>'; sample 7 $low; sample 7 $low; } >foreign.txt
expect_failure "another build's samples: the counts" 1 '2 samples read, 0 mapped, 2 dropped' \
    convert foreign.txt
expect_failure "another build's samples: the mappings" 1 '2 in .*/calls, build id 0123abcd' \
    convert foreign.txt
sample 7 $low >unmapped.txt
expect_failure "no mappings" 1 --show-mmap-events convert unmapped.txt
{ mapping 7 $low /gone/calls; other=$((0x$(nm calls | awk '$3 == "main" { print $1 }'))) sample 7 $low; } >main.txt
expect_failure "only code without probes ran" 1 '1 dropped: the code that ran has no probes' \
    convert main.txt
head -c -15 calls.txt >cut.txt
expect_failure "a branch cut short" 1 "^cut.txt:$(wc -l <calls.txt): .*cut short" convert cut.txt
head -c -4 two.txt >cut.txt
expect_failure "an address cut short" 1 '^cut.txt:4: .*cut short' convert cut.txt
head -c 50 two.txt >cut.txt
expect_failure "a mapping cut short" 1 '^cut.txt:1: .*cut short' convert cut.txt
tr '\n' '\r' <two.txt >cr.txt
expect_failure "lines that end in CR" 1 '^cr.txt: .*CR alone' convert cr.txt
echo 'Once upon this time' >prose.txt
expect_failure "other text" 1 '^prose.txt:1: expected a sample' convert prose.txt
expect_failure "a profile" 1 '^plain.prof: expected samples' convert plain.prof
expect_failure "an empty file" 1 'empty' convert /dev/null
expect_failure "--lines without debug info" 1 'no debug info' convert --lines calls.txt
expect_same_file "failures leave the old file" plain.prof kept.prof
expect_failure "an unknown format" 2 "unknown format 'x'" convert --to x calls.txt
expect_failure "no binary" 2 --binary hotline convert -o x calls.txt
expect_failure "an object file" 1 'not a linked' hotline convert --binary tracer.o -o x calls.txt
