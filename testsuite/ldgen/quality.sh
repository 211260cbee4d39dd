# shellcheck shell=bash
# On a program of some size, the order is good, complete and reproducible.
# shellcheck source=../lib/ordering.sh
source "$TESTSUITE/lib/ordering.sh"

awk -f "$TESTSUITE/bench/synthetic-traces.awk" -v functions=12000 -v traces=12 -v calls=1500 \
    -v sizes=sizes >all.traces
order() {
    ldgen --sizes sizes --format symbols "$@"
}
end_pages() {
    awk -f "$TESTSUITE/bench/score-order.awk" sizes "$1" all.traces | awk '{ printf "%.1f", $3 }'
}

order --traces all.traces --jobs 1 -o one 2>summary
order --traces all.traces --jobs 7 -o seven
expect_same_file 'the number of threads does not matter' one seven
expect_equal 'each traced function is listed once' \
    "$(grep -x 'function_[0-9]*' all.traces | sort)" "$(sort one)"
expect_match 'the prediction agrees with another model' \
    "$(end_pages /dev/null) before, $(end_pages one) after" "$(<summary)"

grep , all.traces | tr , '\n' >concatenated
check 'the order beats that of first calls' \
    awk "BEGIN { exit !($(end_pages one) < 0.9 * $(end_pages concatenated)) }"

mapfile -t runs < <(grep , all.traces)
traces "1:${runs[0]}" "3:${runs[1]}" >a.traces
traces "2:${runs[2]}" >b.traces
order --traces a.traces --traces b.traces -o ab
tac sizes >reversed
ldgen --sizes reversed --format symbols --traces b.traces --traces a.traces -o ba
expect_same_file 'nor does the order of the inputs' ab ba
