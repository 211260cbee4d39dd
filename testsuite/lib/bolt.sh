# shellcheck shell=bash
# What the tests and the benchmark of BOLT's formats share.

BOLT_LIB=$(dirname "${BASH_SOURCE[0]}")
BOLT_OPTIONS=(-reorder-blocks=ext-tsp -reorder-functions=cdsort -split-functions -split-all-cold)

# perf2bolt BINARY RECORDS OPTION...: the program of that name is llvm-bolt with one more option.
perf2bolt() {
    llvm-bolt-22 -aggregate-only --pa -p "$2" "$1" "${@:3}" >>bolt.log 2>&1
}

# optimise BINARY PROFILE OUTPUT [OPTION...]: prints BOLT's report.
optimise() {
    llvm-bolt-22 "$1" -data "$2" -o "$3" "${BOLT_OPTIONS[@]}" "${@:4}" 2>&1
}

# content_of YAML, and order_of YAML, which cuts local names to the form "name/N".
yaml_facts() {
    awk -f "$BOLT_LIB/yaml-facts.awk" "$1" | LC_ALL=C sort
}

content_of() {
    yaml_facts "$1" | sed '/^order /d'
}

order_of() {
    yaml_facts "$1" | sed -n 's|/[^ ]*/|/|; /^order /p'
}
