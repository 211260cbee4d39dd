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

# link_archives 'OPTION...' 'LIBRARY...' GOLD...: links all of some libraries that come with GCC.
# shellcheck disable=SC2086 # these are lists of words
link_archives() {
    local library archives=()
    for library in $2; do
        archives+=("$($GCC -print-file-name="lib$library.a")")
    done
    for _ in {1..10}; do
        "${@:3}" $1 -z muldefs -o linked --whole-archive "${archives[@]}"
    done
    cksum linked
}

train() {
    link_archives '-shared --eh-frame-hdr' 'tsan gomp' "$@"
    link_archives '-pie -E -e 0 --gc-sections --icf=safe --unresolved-symbols=ignore-all' \
        'tsan lsan itm' "$@"
    link_archives '-static -e 0 --unresolved-symbols=ignore-all' c "$@"
}

measure() {
    link_archives '-shared --gc-sections --icf=all --eh-frame-hdr -O2' 'stdc++ stdc++fs asan' "$@"
    link_archives -r 'stdc++ ubsan' "$@"
}
