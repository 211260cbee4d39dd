# zlib: the deflate library, through its own small gzip.
PACKAGE=zlib BINARY=minigzip EDITABLE=. MAIN_LOOP=

prepare() {
    rm -r contrib examples
    ./configure --static
}

build() {
    make minigzip CC="$CC" CFLAGS="$FLAGS -D_LARGEFILE64_SOURCE=1 -DHAVE_HIDDEN"
}

inputs() {
    # shellcheck source=../source-trees.sh
    source "$BENCH/source-trees.sh"
    source_trees 3
    "$(baseline)" <training >training.gz
    "$(baseline)" <measured >measured.gz
}

train() {
    "$@" <"$INPUTS/training"
    "$@" -1 <"$INPUTS/training"
    "$@" -9 <"$INPUTS/training.part"
    "$@" -d <"$INPUTS/training.gz"
}

measure() {
    "$@" <"$INPUTS/measured.part"
    "$@" -2 <"$INPUTS/measured.part"
    "$@" -8 <"$INPUTS/measured.part"
    "$@" -d <"$INPUTS/measured.gz"
}

# The strategies that search for no matches: Huffman codes alone, and run lengths.
untrained() {
    local strategy
    for strategy in -h -r -h -r; do
        "$@" $strategy <"$INPUTS/measured"
    done
}

result() {
    cksum
}
