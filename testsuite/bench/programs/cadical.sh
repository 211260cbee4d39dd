# CaDiCaL: a SAT solver in C++, which spends its time chasing pointers through clauses.
PACKAGE=cadical BINARY=build/cadical EDITABLE=src MAIN_LOOP=

# Without build.hpp, which holds the date and would be made anew by every build.
prepare() {
    ./configure
    sed -i '/^version.o: build.hpp/d' build/makefile
    rm makefile
}

build() {
    make -C build cadical CXX="$CXX" CXXFLAGS="-DNDEBUG -DNBUILD $FLAGS"
}

# formula NAME ARGUMENT...
formula() {
    awk -f "$WORKLOADS/cadical-formula.awk" "${@:2}" >"$1.cnf"
}

# The circuits that come with it, and some classic problems.
inputs() {
    cp "$WORK"/source/tree/test/cnf/{add128,prime65537,prime4294967297}.cnf .
    formula training-factor factor 14 150000001
    formula training-colour colour 100 680 1
    formula training-random random 200 860 1
    formula measured-colour colour 120 850 2
    formula measured-random random 220 940 2
    formula large-factor factor 26 2251799813685119
    formula large-colour colour 700 6000 3
}

# solve 'OPTION...' 'FORMULA...' CADICAL...: it exits with 10 or 20 if it has an answer.
# shellcheck disable=SC2086 # these are lists of words
solve() {
    local name
    for name in $2; do
        "${@:3}" $1 "$INPUTS/$name.cnf" || (($? == 10 || $? == 20))
    done
}

# -c limits the number of conflicts.
train() {
    solve '-c 12000' 'add128 prime65537 training-factor training-colour training-random' "$@"
}

measure() {
    solve '-c 10000' 'prime4294967297 measured-colour measured-random' "$@"
}

# No search, but three ways of simplifying a formula that are off by default.
untrained() {
    local options='-P3 -c 0 --no-probe --no-vivify --block --cover --covermineff=1e8'
    solve "$options --condition --conditionmineff=1e8 --conditionmaxeff=1e8" \
        'large-factor large-colour' "$@"
}

# The answers and some counts, without the timings.
result() {
    awk '/^[sv] / { print } /^c (conflicts|propagations|covered|eliminated):/ { print $2, $3 }'
}
