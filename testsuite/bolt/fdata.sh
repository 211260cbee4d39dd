# shellcheck shell=bash
# Merging and showing fdata.

cat >a.fdata <<'END'
1 main 30 1 a\ b\\ 0 0 2
4 main 8 4 table 10 5
1 main 17 1 _Z4leafi/u.c/1 0 1 9
0 [unknown] 0 1 main 0 0 1
1 main 17 1 _Z4leafi/u.c/1 0 1 1
END
printf '\xef\xbb\xbf1 main 17  1 _Z4leafi/u.c/1 0 2 30 \r\n\r\n2 main A 2 main 1f 0 4' >b.fdata
cat >expected <<'END'
0 [unknown] 0 1 main 0 0 1
2 main a 2 main 1f 0 8
1 main 17 1 _Z4leafi/u.c/1 0 6 70
1 main 30 1 a\ b\\ 0 0 2
4 main 8 4 table 10 5
END
hotline merge -o sum a.fdata --weighted 2,b.fdata
expect_same_file "equal records add up, and memory accesses come last" expected sum
hotline merge -o other b.fdata b.fdata a.fdata
expect_same_file "the order of the inputs does not matter" sum other

printf 'boltedcollection\nno_lbr cycles\n1 f 4 3\n' >c.fdata
printf 'no_lbr branches:u cycles\nboltedcollection\n1 f 4 2\n4 f 4 3 [unknown] 7ff0 1\n' >d.fdata
expect_equal "headers come in either order, and events are kept" \
    $'no_lbr branches:u cycles\nboltedcollection\n1 f 4 5\n4 f 4 3 [unknown] 7ff0 1' \
    "$(hotline merge -o - c.fdata d.fdata)"
expect_failure "samples and branches do not mix" 1 '^c.fdata: this counts samples' \
    hotline merge -o sum a.fdata c.fdata
{ echo boltedcollection && cat a.fdata; } >e.fdata
expect_failure "nor do plain and rewritten binaries" 1 '^e.fdata: this was collected on a binary' \
    hotline merge -o sum a.fdata e.fdata
expect_same_file "a failure leaves the old file" expected sum
expect_failure "a header alone is nothing" 1 'no records' hotline merge -o sum - <<<no_lbr

echo '1 f 0 1 g 0 0 18446744073709551610' >large.fdata
expect_match "an overflow is told" 'sums overflow' "$(hotline merge -o sum large.fdata{,} 2>&1)"
expect_equal "and saturates" '1 f 0 1 g 0 0 18446744073709551615' "$(<sum)"

while IFS='|' read -r name line; do
    expect_failure "$name is refused" 1 '^bad.fdata:2: expected a (branch|memory access): KIND' \
        hotline show "$(printf '1 f 0 1 g 0 0 1\n%s' "$line" >bad.fdata && echo bad.fdata)"
done <<'END'
a line that was cut short|1 f 0 1 g 0 7
a line cut in a name|1 f 0 1 g\
an unknown kind|6 f 0 1 g 0 0 1
a line of no kind|# f 0 1 g 0 0 1
an offset with 0x|1 f 0x10 1 g 0 0 1
a count of 65 bits|1 f 0 1 g 0 0 18446744073709551616
a negative count|1 f 0 1 g 0 0 -1
one count too many|1 f 0 1 g 0 0 1 1
half a memory access|4 f 0 1 g 0 1
a late header|no_lbr
END

summary=$(hotline show a.fdata)
expect_match "the summary counts records" '^memory records: +1$' "$summary"
expect_match "names are demangled" '0 +10 +leaf\(int\)/u.c/1$' "$summary"
expect_match "a function is found by its plain name" '10 +2 +main\+0x17 +leaf\(int\)/u.c/1\+0x0' \
    "$(hotline show -f leaf a.fdata)"
expect_match "JSON has names without fdata's escapes" '"function": *"a b\\(\\|u005c)"' \
    "$(hotline show --json a.fdata)"
expect_failure "an ambiguous name is refused" 1 "'f' may be 'f/1' or 'f/2'" \
    hotline show -f f - <<<'1 f/1 0 1 f/2 0 0 1'
