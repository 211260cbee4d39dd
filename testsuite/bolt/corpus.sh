# shellcheck shell=bash
# LLVM's own test files give what merge-fdata gives.
require_corpus
# shellcheck source=../lib/bolt.sh
source "$TESTSUITE/lib/bolt.sh"

for file in "$CORPUS"/bolt-fdata/*.fdata; do
    expect_equal "${file##*/}" "$(sort "$file.expected")" "$(hotline merge -o - "$file" | sort)"
done

for file in "$CORPUS"/bolt-yaml/*.yaml; do
    hotline merge -o "${file##*/}" "$file"
    expect_equal "${file##*/}" "$(yaml_facts "$file.expected")" "$(yaml_facts "${file##*/}")"
done

# The binaries are not at hand, so these are only added up.
for file in "$CORPUS"/bolt-preagg/*.txt; do
    if [[ $file == *bad-hex* ]]; then
        expect_failure "${file##*/}" 1 ":1: 'notahex' is not an address" hotline show "$file"
        continue
    fi
    expect_equal "${file##*/}" \
        "$(awk '/^B/ { b += $4; m += $5 } /^F/ { f += $4 } /^S/ { s += $3 }
                END { print b + 0, m + 0, f + 0, s + 0 }' "$file")" \
        "$(hotline show "$file" | awk 'NR > 1 { print $NF }' | xargs)"
done

require_tool merge-fdata-22
for file in *.yaml; do
    merge-fdata-22 "$file" >again 2>log
    expect_same_file "merge-fdata reads our $file" "$CORPUS/bolt-yaml/$file.expected" again
done
