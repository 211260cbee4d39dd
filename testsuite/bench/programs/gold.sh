# The gold linker: C++ with templates, virtual calls and the standard containers.
PACKAGE=binutils-source BINARY=gold/ld-new EDITABLE='gold elfcpp' MAIN_LOOP=

prepare() {
    rm -r binutils cpu gas gprof gprofng ld libctf opcodes gold/po/*.po bfd/po/*.po
    (cd bfd && ./configure --disable-nls && make bfdver.h)
    (cd gold && ./configure --enable-gold --disable-nls --disable-werror --disable-threads \
        --with-system-zlib --without-zstd)
}

build() {
    make -C gold ld-new CC="$CC" CXX="$CXX" CFLAGS="$FLAGS" CXXFLAGS="$FLAGS" \
        LIBIBERTY="$($CC -print-file-name=libiberty.a)"
}

# Some of its own files, compiled for debugging, with no strings left for the linker to merge.
inputs() {
    local name tree=$WORK/source/tree
    for name in archive mapfile readsyms; do
        g++ -c -gdwarf-4 -fno-merge-debug-strings -fPIC -ffile-prefix-map="$WORK"=. \
            -DHAVE_CONFIG_H -I"$tree"/{gold,include,elfcpp} "$tree/gold/$name.cc"
    done
}

# link_archives 'OPTION...' 'LIBRARY...' GOLD...: links all of some libraries that come with GCC.
# shellcheck disable=SC2086 # these are lists of words
link_archives() {
    local file files=()
    for file in crtbeginS.o $(printf 'lib%s.a ' $2) crtendS.o; do
        files+=("$($GCC -print-file-name="$file")")
    done
    for _ in {1..6}; do
        "${@:3}" $1 -z muldefs -o linked --whole-archive "${files[@]}"
    done
    cksum linked
}

train() {
    link_archives '-shared --eh-frame-hdr' 'tsan atomic' "$@"
    link_archives '-pie -E -e 0 --gc-sections --icf=safe --unresolved-symbols=ignore-all' \
        'tsan lsan itm' "$@"
    link_archives '-r -S' c "$@"
}

measure() {
    link_archives '-shared --gc-sections --icf=all --eh-frame-hdr -O2' 'stdc++ stdc++fs asan' "$@"
    link_archives -r 'stdc++ ubsan' "$@"
}

# Indexing debug information, of which the libraries have none.
untrained() {
    for _ in {1..6}; do
        "$@" -shared -z muldefs --gdb-index -o linked "$INPUTS"/*.o{,,,}
    done
    cksum linked
}
