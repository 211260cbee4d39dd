# llvm-exegesis's own test files fall into the clusters that LLVM gives them.
require_corpus

# Each row's cluster and last value.
groups() {
    awk -F, '/^[0-9]+,/ { print $1, $NF }'
}

same_as_llvm() {
    local file=$CORPUS/exegesis/$1.yaml
    hotline sched analyze --clusters ours.csv "${@:2}" "$file" >report
    expect_equal "$1" "$(groups <"$file.expected")" "$(groups <ours.csv)"
    expect_equal "$1: the columns" "$(head -1 "$file.expected")" "$(head -1 ours.csv)"
}

same_as_llvm analysis-epsilons --min-points 1 --epsilon 9
same_as_llvm analysis-naive-clusterization --min-points 1 --clustering naive
same_as_llvm analysis-uops --min-points 1
expect_match "it says that there are no classes" 'names no scheduling classes' "$(<report)"
