# shellcheck shell=bash
# Weights, labels, costs and --evaluate.
# shellcheck source=../lib/ordering.sh
source "$TESTSUITE/lib/ordering.sh"

order() {
    ldgen --sizes sizes --format symbols -o - "$@"
}

# The letters that the ordered names start with, each run of one letter once.
runs_of() {
    order "$@" | cut -c 1 | uniq | paste -sd ''
}

list() {
    seq -f "$1%g" "$2" "${4:-1}" "$3" | paste -sd ,
}

for count in 3 60 900; do
    seq $count | awk '{ printf "a%d\t%d\t16\nb%d\t%d\t16\n", $1, 9 + $1 * 37 % 900, $1, 9 + $1 * 53 % 500 }' >sizes
    traces "first=2:$(list a 1 $count)" "second=3:$(list b 1 $count)" >two.traces
    expect_equal "the heavier of two traces of $count comes first" ba "$(runs_of --traces two.traces)"
    expect_equal "also after --weight, with $count" ab "$(runs_of --traces two.traces --weight first=4)"
done
expect_equal 'weight 0 leaves a trace out' b "$(runs_of --traces two.traces --weight first=0)"
expect_failure 'an unknown label' 1 "no trace has the label 'third'" order --traces two.traces --weight third=1

one=$(list a 1 900 2),$(list b 1 400) two=$(list b 200 900),$(list a 1 900 3) three=$(list a 300 900)
mapfile -t copies < <(yes "1:$one" | head -n 10)
order --traces <(traces "10:$one" "4:$two") >weighted
expect_same_file 'weight 10 is ten copies' weighted <(order --traces <(traces "4:$two" "${copies[@]}"))
expect_same_file 'weight 0 is no copy' weighted <(order --traces <(traces "0:$three" "10:$one" "4:$two"))
expect_same_file 'only the ratio of weights matters' weighted <(order --traces <(traces "5:$one" "2:$two"))
check_not 'but that does' cmp -s weighted <(order --traces <(traces "1:$one" "4:$two"))

traces "10:$one" "4:$two" >train.traces
traces "1:$three" "2:$(list b 1 900 7)" >test.traces
for cost in root entropy gini; do
    ldgen --sizes sizes --traces train.traces --held-out test.traces --cost $cost --format symbols -o $cost >table
    expect_equal "the evaluation of $cost agrees with another model" \
        "$(awk -f "$TESTSUITE/bench/score-order.awk" sizes $cost test.traces)" \
        "$(awk '$1 == "ldgen" { print $3, $4 }' table | xargs)"
done
check_not 'costs differ' cmp -s root gini

printf 'f\t3000\ng\t9000\nh\t3000\n' >sizes
expect_equal 'a table worked out by hand' \
    'order page-size end area original 4096 3.00 2.00 ldgen 4096 2.00 1.50 bound 4096 2.00 1.50' \
    "$(ldgen --evaluate --page-size 4096 --sizes sizes --traces <(traces 1:f,h) | xargs)"
