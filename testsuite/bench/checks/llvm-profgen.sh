# llvm-profgen decodes the same probes.  Both tools are told that each instruction ran once.  It
# cannot find static functions, so only external ones are compared, with all that they inline.
TESTSUITE=$BENCH/..
# shellcheck source=../../lib/converting.sh
source "$TESTSUITE/lib/converting.sh"
"$BENCH/build" "$PROGRAM" llvm-probes+debug
folder=$WORK/llvm-probes+debug described=$WORK/llvm-probes+debug/described

# With flow graphs Hotline would go on to make the counts consistent.
objcopy -R .hotline_shapes "$(binary_of llvm-probes+debug)" "$described"

external_counts() {
    hotline merge --nest -o - "$1" | count_lines | sed -E '/^[^ |]*;/d; s/(\|[0-9]+: [0-9]+).*/\1/'
}

each_instruction "$described" | as_runs | sed 's/^/ ffff/' >"$folder/runs"
llvm-profgen-22 --binary="$described" --perfscript="$folder/runs" --format=text \
    --output="$folder/theirs" 2>"$folder/warnings"
hotline convert --binary "$described" -o "$folder/ours" "$folder/runs"
external_counts "$folder/theirs" >"$folder/expected"
[[ -s $folder/expected ]] || die "llvm-profgen decoded no probes"
at_most "probes of $(wc -l <"$folder/expected") that llvm-profgen decodes otherwise" \
    "$(external_counts "$folder/ours" | comm -3 - "$folder/expected" | wc -l)" 0
