# Zstandard: a compressor whose inner loops are specialised and tuned by hand.
PACKAGE=libzstd BINARY=programs/obj/zstd EDITABLE='lib programs' MAIN_LOOP=

prepare() {
    rm -r build contrib doc tests
}

# This target has neither threads nor the formats of other libraries.
build() {
    # Clang writes these after the objects, which depend on them.
    touch -c -r Makefile programs/obj/*.d
    make -C programs obj/zstd BUILD_DIR=obj CC="$CC" CFLAGS="$FLAGS" FLAGS="$FLAGS" ASFLAGS= \
        ALREADY_APPENDED_NOEXECSTACK=1 HAVE_PTHREAD=0 HAVE_ZLIB=0 HAVE_LZMA=0 HAVE_LZ4=0 \
        ZSTD_LEGACY_SUPPORT=0
}

# Two source trees: C with HTML and XML, and Haskell with documents in many formats.  A part is
# a sample of the files.
inputs() {
    fetch libxml2 training.tree
    fetch pandoc measured.tree
    local name
    for name in training measured; do
        find $name.tree -type f | sort | xargs -d '\n' cat >$name
        "$(baseline)" -q $name
    done
    find measured.tree -type f | sort | split -n r/1/8 | xargs -d '\n' cat >measured.part
    rm -r ./*.tree
}

train() {
    "$@" -c "$INPUTS"/training{,}
    "$@" -c -1 "$INPUTS"/training{,}
    "$@" -c -9 "$INPUTS/training"
    "$@" -c -d "$INPUTS"/training.zst{,,,,,}
}

measure() {
    "$@" -c "$INPUTS"/measured{,}
    "$@" -c -2 "$INPUTS"/measured{,}
    "$@" -c -8 "$INPUTS"/measured{,}
    "$@" -c -d "$INPUTS"/measured.zst{,,,,,,,}
}

# The high levels use binary trees and an optimal parser.
untrained() {
    "$@" -c -16 "$INPUTS/measured.part"
    "$@" -c -19 "$INPUTS/measured.part"
}

result() {
    cksum
}
