# shellcheck shell=bash
# What the output may replace, and inputs that have no effect on it.
# shellcheck source=testsuite/lib/reporting.sh
. "$TESTSUITE/lib/reporting.sh"

hotline merge --to extbinary --md5 -o hashed.prof nested.prof
cp nested.prof other.prof
ln -s other.prof link.html
for file in other.prof link.html hashed.prof build.remarks run.traces before; do
    cp "$file" kept
    expect_failure "$file as input and output" 2 "would overwrite the input" hotline report -o "./$file" nested.prof "$file"
    expect_failure "$file where the output's name was forgotten" 2 "would overwrite '$file', which is a" \
        hotline report -o "$file" nested.prof
    expect_failure "$file as the output of stacks" 2 "would overwrite" hotline report --to folded -o "$file" nested.prof
    check "$file is as it was" cmp kept "$file"
done

for format in html pprof folded html; do
    check "$format replaces an earlier output" hotline report --to $format -o out nested.prof build.remarks
done
check "also a page that quotes remarks" grep -q "remark: 'big' inlined into" out
check "which is replaced" hotline report -o out nested.prof

expect_failure "a name for stacks needs a format" 2 "give --to pprof" hotline report -o app.pb.gz nested.prof
check "any will do" hotline report --to html -o app.folded nested.prof

hotline report --to folded --source-root . -o out hashed.prof before build.remarks run.traces 2>messages
for unused in binaries remarks traces 'source roots'; do
    expect_match "stacks do not use $unused" "the $unused are not used" "$(<messages)"
done
expect_match "nor can they name hashes" "MD5 names" "$(<messages)"
