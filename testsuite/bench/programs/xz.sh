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

# Two source trees: C with HTML and XML, and Haskell with documents in many formats.  A part is
# a sample of the files.
inputs() {
    fetch libxml2 training.tree
    fetch pandoc measured.tree
    local name
    for name in training measured; do
        find $name.tree -type f | sort | xargs -d '\n' cat >$name
        find $name.tree -type f | sort | split -n r/1/14 | xargs -d '\n' cat >$name.part
        "$(baseline)" -k $name
        rm -r $name.tree
    done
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
