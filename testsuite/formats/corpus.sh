# shellcheck shell=bash
# Public profiles and remarks give LLVM's verdict and content.

require_corpus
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

require_tool llvm-profdata-22
for expected in "$CORPUS"/sample-{text,binary}/*.expected; do
    file=${expected%.expected}
    hotline merge --to extbinary -o out.bin "$file"
    expect_same_file "LLVM reads our extbinary of ${file##*/}" "$expected" \
        <(llvm-profdata-22 merge --sample --text out.bin -o -)
done
