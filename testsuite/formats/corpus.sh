# shellcheck shell=bash
# Public profiles, remarks, traces and samples give LLVM's verdict and content.

require_corpus
# shellcheck source=testsuite/lib/recorded.sh
. "$TESTSUITE/lib/recorded.sh"

for file in "$CORPUS"/sample-{text,binary}/*; do
    if [[ -f $file.expected ]]; then
        hotline merge -o out.prof "$file"
        expect_same_file "${file##*/}" "$file.expected" out.prof
    elif [[ $file != *.expected ]]; then
        expect_failure "${file##*/}" 1 "${file##*/}:[0-9]+: " hotline merge -o out.prof "$file"
    fi
done

decisions() {
    grep -oE '(will not be )?inlined into' "$1" | sort
}
for file in "$CORPUS"/inline-remarks/*; do
    hotline merge -o out.remarks "$file"
    expect_equal "${file##*/}: decisions and refusals" \
        "$(decisions "$file")" \
        "$(decisions out.remarks)"
done

for expected in "$CORPUS"/temporal-traces/*.expected; do
    file=${expected%.expected}
    hotline merge -o "${file##*/}" "$file"
    expect_equal "${file##*/}" "$(traces "$expected")" "$(traces "${file##*/}")"
done

# The binaries are not at hand.  This one has code at their addresses, so no branch is dropped.
echo '.globl f; .type f, @function; f: .fill 4096; .size f, 4096' |
    "$GCC" -x assembler - -nostdlib -static -o stand-in \
        -Wl,-e,f,-Ttext-segment=0x201000,-z,noseparate-code,-z,max-page-size=4096
for file in "$CORPUS"/perf-script/*; do
    expect_equal "${file##*/}: every branch is read" \
        "$(awk '/^[0-9]+$/ { times = $1 } /^ 0x/ { sum += NF * (times ? times : 1) } END { print sum }' "$file")" \
        "$(hotline convert --binary stand-in --recorded-as inline-cs-pseudoprobe.perfbin --to preagg -o - "$file" |
            awk '/^B/ { sum += $4 } /^T/ { sum += $5 } END { print sum }')"
done

require_tool llvm-profdata-22
for expected in "$CORPUS"/sample-{text,binary}/*.expected; do
    file=${expected%.expected}
    hotline merge --to extbinary -o out.bin "$file"
    expect_same_file "LLVM reads our extbinary of ${file##*/}" "$expected" \
        <(llvm-profdata-22 merge --sample --text out.bin -o -)
done
for expected in "$CORPUS"/temporal-traces/*.expected; do
    ours=$(basename "$expected" .expected)
    expect_equal "LLVM reads our $ours" "$(traces "$expected")" \
        "$(traces <(llvm-profdata-22 merge --text "$ours" -o -))"
done
