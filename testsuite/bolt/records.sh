# shellcheck shell=bash
# Pre-aggregated records of each kind, written by hand, and the fdata that they make.
# shellcheck source=../lib/bolt.sh
source "$TESTSUITE/lib/bolt.sh"

id=0123456789abcdef
"$GCC" "$SRCDIR/inputs/blocks.s" -Wl,-q,--build-id=0x$id -o program
"$GCC" "$SRCDIR/inputs/blocks.s" -Wa,-L -Wl,-q,--discard-none,--build-id=0x$id -o labelled

address_of() {
    echo "0x$(nm "$1" | awk -v name="$2" '$3 == name { print $1 }')"
}

# records BINARY: replaces each @label on standard input by its address.  Local labels are looked up
# in the copy that has them, and move along with main.
records() {
    local name script='' moved=$(($(address_of "$1" main) - $(address_of labelled main)))
    for name in main first second; do
        script+=$(printf 's/@%s/%x/g;' $name "$(address_of "$1" $name)")
    done
    for name in again back more loop finish; do
        script+=$(printf 's/@%s/%x/g;' $name $(($(address_of labelled .L$name) + moved)))
    done
    sed "$script"
}

convert() {
    records program | hotline convert --binary program --to "$1" -o - -
}

records program >all.txt <<END
B X:7f0000001234 @main 1 0
F @main @again 1
T @again @second @second 9
R @second @back @back 9
T $id:@back ${id^^}:@first @first 9
B @first @more 9 0
F @more @loop 8
T @loop @again @again 7 2
T @loop @again ffffffffffffffff 1
f @more @finish 1
B @finish X:0 1 0
B feedface:@again feedface:@second 5 0
END
cat >expected <<'END'
0 [unknown] 0 1 main 0 0 1
1 main 1 1 main 6 0 1
1 main 6 1 second/1 0 0 9
1 main b 1 first/1 0 0 9
1 main 12 1 main 6 2 8
1 main 12 1 main 14 0 1
END
hotline convert --binary program --to fdata -o all.fdata all.txt
expect_same_file "branches and falls are counted, but not returns or other binaries" \
    expected all.fdata
hotline convert --binary program --to preagg -o again.txt all.txt
expect_equal "pre-aggregated text loses nothing" "$(<expected)" "$(convert fdata <again.txt)"
expect_equal "samples need no option, and keep their event" $'no_lbr cycles\n1 main b 5' \
    "$(convert fdata <<<$'E cycles\nS @back 2\nS X:1 4\nS @back 3')"

expect_failure "records of another build" 1 "of build id feedface, but that of .*program is $id" \
    convert fdata <<<'B feedface:@again feedface:@second 5 0'
for format in fdata preagg; do
    expect_failure "records that miss the code make no $format" 1 'none of the 5 records fits' \
        convert $format <<<'B 900000 900010 5 0'
done
expect_failure "a run through a return" 1 'none of the 2 records fits' \
    convert fdata <<<'F @main @first 2'
expect_failure "a line that was cut short" 1 ":2: expected 'T SOURCE TARGET END COUNT'" \
    convert fdata <<<$'F 1 2 3\nT 1 2 3'
expect_failure "an address with 0x" 1 ":1: '0x10' is not an address" convert fdata <<<'F 0x10 20 3'
expect_failure "YAML for a plain binary" 1 'only a binary from llvm-bolt --enable-bat' \
    convert bolt-yaml <all.txt
strip -o stripped program
expect_failure "a stripped binary" 1 '^stripped: this is stripped' \
    hotline convert --binary stripped --to fdata -o out all.txt

sed 's/size\tsecond, .*/size second, 1 << 62/' "$SRCDIR/inputs/blocks.s" >endless.s
"$GCC" endless.s -Wl,-q,--build-id=0x$id -o endless
expect_equal "a function ends with the code, whatever its size" "$(<expected)" \
    "$(hotline convert --binary endless --to fdata -o - all.txt)"

# note BYTES: converts with a translation that has those tables.
note() {
    printf %b "$1" >tables
    printf '\5\0\0\0%b\0\0\0\1\0\0\0BOLT\0\0\0\0' "\\x$(printf %x "$(wc -c <tables)")" |
        cat - tables >note
    objcopy --add-section .note.bolt_bat=note program noted
    hotline convert --binary noted --to fdata -o out all.txt
}
expect_failure "a translation of 2^60 functions" 1 '^noted\(.note.bolt_bat\): offset [0-9]+: ' \
    note '\x80\x80\x80\x80\x80\x80\x80\x80\x10\0'
expect_failure "a cold part without a function" 1 'belongs to function 3 of 0' note '\0\1\1\3\0\0\0'

require_tool llvm-bolt-22
perf2bolt program again.txt -o theirs.fdata
expect_equal "perf2bolt makes the same of our text" "$(sort expected)" "$(sort theirs.fdata)"
objcopy --redefine-sym .Lback=back labelled named
perf2bolt named again.txt -o theirs.fdata
expect_equal "and a symbol within a function starts a block for both" "$(sort theirs.fdata)" \
    "$(hotline convert --binary named --to fdata -o - again.txt | sort)"

# In the translation, a fall comes from the start of its block, so that it sorts before the calls
# and the taken branch.
optimise program all.fdata rewritten --enable-bat -reorder-blocks=none >log
records rewritten >rewritten.txt <<'END'
T X:0 @main @again 1
B @back @first 9 0
B @again @second 9 0
F @more @finish 1
B @loop @again 8 0
END
hotline convert --binary rewritten --to fdata -o ours.fdata rewritten.txt
hotline convert --binary rewritten --to bolt-yaml -o ours.yaml rewritten.txt
optimise program ours.fdata /dev/null -w derived.yaml >log
expect_equal "a block's calls go by offset, and its taken branch before its fall" \
    $'order main 0 succ 1\norder main 1 calls 0x0 0x5\norder main 1 succ 1 2' "$(order_of ours.yaml)"
expect_equal "as in the YAML that llvm-bolt derives from our fdata" \
    "$(order_of derived.yaml)" "$(order_of ours.yaml)"

optimise program all.fdata untranslated >log
expect_failure "a binary that was rewritten without a translation" 1 'without --enable-bat' \
    hotline convert --binary untranslated --to fdata -o out rewritten.txt
