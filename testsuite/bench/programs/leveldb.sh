# LevelDB: a key-value store in C++, made of many small virtual functions.
PACKAGE=leveldb BINARY=driver EDITABLE='db table util' MAIN_LOOP=

prepare() {
    cp "$WORKLOADS/leveldb-driver.cc" .
}

# No optional library is used, whichever are installed.  The check of thread safety brings -Werror.
# shellcheck disable=SC2086 # these are lists of words
build() {
    [[ -d out ]] || CXXFLAGS="-DNDEBUG $FLAGS" cmake -B out -DCMAKE_BUILD_TYPE=None \
        -DLEVELDB_{BUILD_TESTS,BUILD_BENCHMARKS,INSTALL}=OFF \
        -DHAVE_{CRC32C,SNAPPY,TCMALLOC,CLANG_THREAD_SAFETY}=OFF
    make -C out leveldb
    $CXX $FLAGS -DNDEBUG -fno-rtti -pthread -I. -Iinclude -o driver leveldb-driver.cc \
        out/libleveldb.a
}

# Source code and manuals, from two projects.
inputs() {
    fetch lua5.4 lua
    fetch pugixml pugixml
    cat lua/src/*.[ch] lua/doc/manual.html >training.txt
    cat pugixml/src/*pp pugixml/docs/*.adoc pugixml/tests/test_*.cpp >measured.txt
    rm -r lua pugixml
}

train() {
    "$@" "$INPUTS/training.txt" update 3
}

measure() {
    "$@" "$INPUTS/measured.txt" update 3
}

untrained() {
    "$@" "$INPUTS/measured.txt" reverse 80
}
