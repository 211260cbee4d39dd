# GCC's C compiler proper: C++, with far more code than the caches hold and no loop that dominates.
PACKAGE=gcc-12-source BINARY=build/gcc/cc1 EDITABLE='gcc libcpp' MAIN_LOOP=

# The generated sources and three small libraries are made here, and `build` leaves them alone.
# shellcheck disable=SC2164 # lib.sh sets -e
prepare() {
    rm -r c++tools contrib fixincludes g*tools lto-plugin zlib libcpp/po \
        lib{ada,asan,atomic,cc1,cody,ffi,gcc,gfortran,go,gomp,itm,objc,offloadmic,phobos} \
        lib{quadmath,sanitizer,ssp,stdc++-v3,vtv} \
        gcc/{{,cp/}ChangeLog*,ada,d/dmd,fortran,go,jit,po,testsuite}
    # Clang passes for GCC 4.2, and would get other assertions.
    sed -i 's/(GCC_VERSION >= 4005)/1/' {gcc,libcpp}/system.h
    mkdir build
    cd build
    ../configure --enable-languages=c --without-{isl,zstd} --with-system-zlib {C,CXX}FLAGS=-O2 \
        --disable-{bootstrap,checking,nls,lto,plugin,analyzer,multilib}
    make configure-{gcc,libcpp} all-build-lib{iberty,cpp} all-lib{iberty,backtrace,decnumber}
    make -C libcpp localedir.h
    # With nothing to compile or archive the objects, this makes only what they depend on.
    make -C gcc libbackend.a libcommon-target.a build/genchecksum checksum-options CXXFLAGS=-O1 \
        {COMPILE,POSTCOMPILE,AR,RANLIB}=:
    gcc/build/genchecksum gcc/checksum-options >gcc/cc1-checksum.cc
    rm -r build-* gcc/build
}

# Of the disabled analyzer, all files but one are empty, though they read many headers.
# shellcheck disable=SC2164 # lib.sh sets -e
build() {
    local settings=(CC="$CC" CXX="$CXX" CXXFLAGS="$FLAGS" WARN_CXXFLAGS=-Wno-narrowing) generated
    make -C build/libcpp libcpp.a "${settings[@]}"
    cd build/gcc
    generated=(Makefile s-* *.{cc,def,h,inc,mk,pd} */*.h)
    make cc1 "${settings[@]}" "${generated[@]/#/--old-file=}" ANALYZER_OBJS=analyzer/analyzer-pass.o
}

# preprocess PACKAGE FILE...: keeps the macros' definitions, for -g3.
preprocess() {
    local file
    fetch "$1" package
    for file in "${@:2}"; do
        gcc -E -dD -O2 -Ipackage -o "$(basename "$file" .c).i" "package/$file"
    done
    rm -r package
}

inputs() {
    preprocess lua5.4 src/l{parser,table,strlib,gc}.c
    preprocess zlib {deflate,trees}.c
    preprocess libwebp src/{dec/vp8l_dec,enc/histogram_enc,utils/huffman_encode_utils}.c
}

# translate 'OPTION...' 'NAME...' CC1...
# shellcheck disable=SC2086 # these are lists of words
translate() {
    local name
    for name in $2; do
        "${@:3}" -quiet -fpreprocessed $1 -o - <"$INPUTS/$name.i"
    done
}

train() {
    translate -O2 'lparser ltable lstrlib lgc deflate trees' "$@"
}

measure() {
    translate -O2 'vp8l_dec histogram_enc huffman_encode_utils' "$@"
}

# Debug information and the tracking of variables.  The sanitizers would not do: what they emit
# depends on the compiler that built cc1.
untrained() {
    translate "-O1 -g3 -fdebug-prefix-map=$PWD=." 'vp8l_dec histogram_enc huffman_encode_utils' "$@"
}

result() {
    cksum
}
