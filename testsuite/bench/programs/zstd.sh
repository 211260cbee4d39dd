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

inputs() {
    # shellcheck source=../source-trees.sh
    source "$BENCH/source-trees.sh"
    source_trees 8
    "$(baseline)" -q training measured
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
