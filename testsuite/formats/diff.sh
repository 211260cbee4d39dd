# shellcheck shell=bash
# hotline diff on profiles and on remarks.

printf 'f:0:0\n 1: 60\n 2: 20\nu.c;g:0:0\n 1: 20\n' >a.prof
printf '[x:1 @ f]:0:0\n 1: 100\n[f]:0:0\n 1: 200\n 2: 400\n[g]:0:0\n 1: 200\n[h]:0:0\n 1: 100\n' >b.prof
text=$(hotline diff a.prof b.prof)
expect_match "overlap ignores scale, contexts and a missing path" '^overlap: +70.00%' "$text"
expect_match "overlap of whole functions" '^function overlap: +90.00%' "$text"
expect_equal "the functions that differ, most first" "25.00% f 5.00% h" \
    "$(awk '/%.*%/ { print $1, $NF }' <<<"$text" | xargs)"

hotline merge --md5 -o hashed.prof a.prof
expect_match "hashed against plain names" '^overlap: +100.00%' "$(hotline diff hashed.prof a.prof)"

cp "$SRCDIR/contexts.prof" old.prof
sed 's/Checksum: 77/Checksum: 78/' old.prof >new.prof
expect_match "an edited function has nothing in common" '50.00% +edited  leaf' \
    "$(hotline diff old.prof new.prof)"
grep -v Checksum old.prof >lines.prof
expect_no_match "probes and lines have no locations in common" '^overlap' \
    "$(hotline diff old.prof lines.prof)"

expect_failure "another program" 1 'none of its 3 functions is among the 2' hotline diff a.prof old.prof

cat >a.remarks <<'END'
leaf inlined into main at callsite main:9
leaf inlined into main at callsite u.c;step:1 @ main:2
u.c;step inlined into main at callsite main:2
quiet will not be inlined into main at callsite main:5
END
cat >b.remarks <<'END'
remark: 'leaf' will not be inlined into 'main' with (count=7): too large at callsite main:9;
u.c;step inlined into main at callsite main:2
END
rows() {
    hotline diff "$@" | sed -n '/^differences/,$p' | tail -n +3 | xargs
}
cold='inlined refused leaf into main at main:9:0 too large'
hot='inlined absent leaf into main at u.c;step:1:0 @ main:2:0'
expect_equal "decisions that differ, by their own counts" "7 $cold - $hot" "$(rows a.remarks b.remarks)"
expect_equal "and by a profile's" "3000 $hot 2 $cold" "$(rows --profile old.prof a.remarks b.remarks)"
expect_equal "equal remarks" "" "$(rows a.remarks a.remarks)"
expect_failure "two kinds" 1 'a.prof is a sample profile' hotline diff a.remarks a.prof
expect_failure "one file" 2 'two files' hotline diff a.prof
