# LevelDB: a key-value store in C++, made of many small virtual functions.
PACKAGE=leveldb BINARY=driver EDITABLE='db table util' MAIN_LOOP=

# No optional library is used, whichever are installed.
prepare() {
    cmake -B out -DLEVELDB_{BUILD_TESTS,BUILD_BENCHMARKS,INSTALL}=OFF -DHAVE_{CRC32C,SNAPPY}=OFF
    rm {db,table,util}/*_test.cc db/leveldbutil.cc util/{env_windows,histogram,testutil}.cc
    cp "$WORKLOADS/leveldb-driver.cc" .
}

# CMake would give the compiler absolute paths, and -fprofile-use would then not find the counts of
# static functions in another copy of the tree.
# shellcheck disable=SC2086 # these are lists of words
build() {
    local sources=({db,table,util}/*.cc helpers/memenv/memenv.cc)
    local options="$FLAGS -DNDEBUG -fno-rtti -pthread -I. -Iinclude -Iout/include"
    make "${sources[@]/%.cc/.o}" CXX="$CXX" \
        CXXFLAGS="$options -std=c++11 -fno-exceptions -DLEVELDB_PLATFORM_POSIX"
    ar rcs libleveldb.a "${sources[@]/%.cc/.o}"
    $CXX $options -o driver leveldb-driver.cc libleveldb.a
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
