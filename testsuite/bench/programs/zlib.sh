# zlib: the deflate library, through its own small gzip.
PACKAGE=zlib BINARY=minigzip EDITABLE=. MAIN_LOOP=

prepare() {
    rm -r contrib examples
    ./configure --static
}

build() {
    make minigzip CC="$CC" CFLAGS="$FLAGS -D_LARGEFILE64_SOURCE=1 -DHAVE_HIDDEN"
}

# Two source trees: C with HTML and XML, and Haskell with documents in many formats.  A part is
# a sample of the files.
inputs() {
    fetch libxml2 training.tree
    fetch pandoc measured.tree
    local name
    for name in training measured; do
        find $name.tree -type f | sort | xargs -d '\n' cat >$name
        find $name.tree -type f | sort | split -n r/1/3 | xargs -d '\n' cat >$name.part
        "$(baseline)" <$name >$name.gz
        rm -r $name.tree
    done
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
