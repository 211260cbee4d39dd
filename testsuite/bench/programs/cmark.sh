# cmark: the reference parser of CommonMark, with generated scanners.
PACKAGE=cmark BINARY=src/cmark EDITABLE=src MAIN_LOOP=

# CMake's files hold absolute paths, so only its headers are kept.
prepare() {
    cmake -B configured -DCMARK_SHARED=OFF -DCMARK_TESTS=OFF
    mv configured/src/*.h src
    rm -r configured
    cp "$WORKLOADS/cmark-driver.c" src/main.c
}

# shellcheck disable=SC2086 # these are lists of words
build() {
    local sources=(src/*.c)
    make -f /dev/null "${sources[@]/%.c/.o}" CC="$CC" \
        CFLAGS="$FLAGS -std=c99 -Isrc -DNDEBUG -DCMARK_STATIC_DEFINE"
    $CC $FLAGS -o src/cmark src/*.o
}

# pages PACKAGE FOLDER: the longer pages of a project's web site.
pages() {
    local file
    fetch "$1" package
    mkdir "$2"
    find package/docs/content -type f -name '*.md' -size +4k | sort | while read -r file; do
        cp "$file" "$2/${file//\//-}"
    done
    rm -r package
}

inputs() {
    pages hugo training
    pages rclone measured
}

train() {
    "$@" html plain 32 "$INPUTS"/training/*
    "$@" html smart,unsafe 32 "$INPUTS"/training/*
}

measure() {
    "$@" html unsafe 22 "$INPUTS"/measured/*
    "$@" html smart,validate 22 "$INPUTS"/measured/*
}

# These share a renderer that HTML does not use.
untrained() {
    local format
    for format in commonmark latex man; do
        "$@" $format plain 6 "$INPUTS"/measured/*
    done
}

result() {
    cksum
}
