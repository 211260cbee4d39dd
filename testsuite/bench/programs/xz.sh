# XZ Utils: a compressor made of match finders and a range coder.
PACKAGE=xz-utils BINARY=src/xz/xz EDITABLE='src/liblzma src/xz' MAIN_LOOP=

prepare() {
    ./configure --disable-shared --disable-nls --disable-threads --disable-sandbox \
        --disable-dependency-tracking CFLAGS=
    rm -r po4a/man po*/*.po po/*.gmo tests/files
}

build() {
    make -C src/liblzma liblzma.la CC="$CC" CFLAGS="$FLAGS"
    make -C src/xz xz CC="$CC" CFLAGS="$FLAGS"
}

inputs() {
    # shellcheck source=../source-trees.sh
    source "$BENCH/source-trees.sh"
    source_trees 14
    "$(baseline)" -k training measured
}

train() {
    "$@" -c "$INPUTS/training.part"
    "$@" -c -d "$INPUTS"/training.xz{,}
}

measure() {
    "$@" -c -5 "$INPUTS"/measured.part{,}
    "$@" -c -d "$INPUTS/measured.xz"
}

# The low levels use hash chains and a greedy parser.
untrained() {
    "$@" -c -1 "$INPUTS"/measured.part{,,,,,}
}

result() {
    cksum
}
