# shellcheck shell=bash
# LLVM's text profile format, both ways: what is kept, what is tolerated and what is refused.

for name in nested contexts; do
    hotline merge -o out.prof "$SRCDIR/$name.prof"
    expect_same_file "$name.prof comes back unchanged" "$SRCDIR/$name.prof" out.prof

    { printf '\xef\xbb\xbf'; sed 's/$/ \t\r\n\r/' "$SRCDIR/$name.prof"; } | head -c -4 >'é saved.prof'
    hotline merge -o - - <'é saved.prof' >out.prof
    expect_same_file "$name.prof with a BOM, CRLF, blanks and no final newline" \
        "$SRCDIR/$name.prof" out.prof
done

# reads NAME INPUT EXPECTED, both for printf %b.
reads() {
    expect_equal "$1" "$(printf %b "$3")" "$(printf %b "$2" | hotline merge -o - -)"
}
reads "repeats add up" 'f:1:1\n 2: 1\n 1: 1 g:1\nf:2:2\n 1: 2 g:2\n' 'f:3:3\n 1: 3 g:3\n 2: 1'
reads "a target repeated in a line keeps its last count" 'f:1:1\n 1: 9 g:1  g:2\n' 'f:1:1\n 1: 9 g:2'
reads "comments, !Flat and over-indentation" '# a\nf:1:1\n  # b\n    1: 1\n !Flat\n' 'f:1:1\n 1: 1'
reads "plain names among contexts" 'f:2:0\n[f:1 @ g]:1:0\n' '[f]:2:0\n[f:1 @ g]:1:0'
reads "a missing checksum is 0" 'f:2:0\ng:1:0\n !CFGChecksum: 5\n' \
    'f:2:0\n !CFGChecksum: 0\ng:1:0\n !CFGChecksum: 5'
reads "a name that starts like another format" 'PERFILE2:1:0\n' 'PERFILE2:1:0'
reads "a large offset keeps its discriminator" 'f:1:0\n 70000.0: 1\n' 'f:1:0\n 70000.0: 1'

# refuses NAME INPUT PATTERN
refuses() {
    printf %b "$2" >bad.prof
    expect_failure "$1" 1 "^bad.prof:$3" hotline merge -o old.prof bad.prof
}
echo old >old.prof
refuses "a bad header" 'f:1:x\n 1: 1\n' "1: expected 'FUNCTION"
refuses "a body without a header" ' 1: 1\n' "1: .*before any indented line"
refuses "a negative count" 'f:1:1\n 1: -1\n' "2: expected a count"
refuses "a count beyond 64 bits" 'f:1:1\n 1: 18446744073709551616\n' "2: .*64 bits"
refuses "an offset beyond 16 bits" 'f:1:1\n 65536: 1\n' "2: .*65535"
refuses "tab indentation" 'f:1:1\n\t1: 1\n' "2: .*tab"
refuses "a count after metadata" 'f:1:1\n !Attributes: 1\n 1: 1\n' "3: .*metadata"
refuses "unknown metadata" 'f:1:1\n !Attribute: 1\n' "2: expected '!CFG"
refuses "a context without a site" '[f @ g]:1:1\n' "1: expected 'CALLER"
refuses "a cut target" 'f:1:1\n 1: 5 g:3 lea' "2: expected 'TARGET"
refuses "a cut header" 'f:1:1\n 1: 5\ng:1' "3: expected 'FUNCTION"
refuses "a cut record" 'f:1:1\n !CFGChecksum: 1\ng:9:1\n 1: 1' "4: .*cut short"
refuses "cut shapes" 'f:1:1\n# hotline 1: shapes 12ab3' "2: expected 'shapes"
refuses "a later version" '# hotline 2: exact\nf:1:1\n' "1: .*version 2"
refuses "only comments" '# hotline 1: exact\n' "1: .*no records"
refuses "zeros left by a crash" "$(seq -f 'f%g:1:1' 200)\n\0\0" "201: a NUL"
refuses "an empty file" '' " expected .*an empty file"
refuses "a .gcda file" 'adcg*22B\0\0\0\1\0\0\0\0\0\0\0\xa1' " .*gcda.*-fprofile-use"
refuses "perf.data" 'PERFILE2\0' " .*hotline convert"
refuses "lines that end in CR" '# a comment\rf:1:1\r 1: 1\r' " .*end in CR alone; tr "
refuses "UTF-16" '\xff\xfef\0:\0' " .*UTF-16; iconv"
gzip <"$SRCDIR/nested.prof" >packed.gz
expect_failure "a compressed file" 1 'packed.gz: .*unpack it' hotline merge -o old.prof packed.gz
expect_failure "a program" 1 'ELF file' hotline show "$BUILD/bin/hotline"
expect_failure "a missing file" 1 '^absent: No such file' hotline merge -o old.prof absent
expect_equal "failures leave the old output" old "$(<old.prof)"

awk 'BEGIN { printf "["; for (i = 0; i < 100000; i++) printf "f:1 @ "; print "g]:1:1" }' >deep.prof
expect_failure "a context 100,000 deep" 1 '^deep.prof:1: .*limit of 4096' hotline show deep.prof
awk 'BEGIN { print "f:1:1"; for (i = 1; i < 4200; i++) { s = s " "; print s "1: f:1" } }' >deep.prof
expect_failure "inlinees too deep" 1 '^deep.prof:4097: .*limit of 4096' hotline show deep.prof
{ head -c 1100000 /dev/zero | tr '\0' n; echo :1:1; } >long.prof
expect_failure "a name too long" 1 '^long.prof:1: .*limit' hotline show long.prof
