# SQLite: a database engine, compiled as one very large file.
PACKAGE=sqlite3 BINARY=speedtest EDITABLE=sqlite3.c MAIN_LOOP=sqlite3VdbeExec

prepare() {
    ./configure --disable-shared --disable-tcl --disable-readline --disable-load-extension CFLAGS=
    make sqlite3.c
    cp "$WORKLOADS/sqlite-driver.c" .
}

# shellcheck disable=SC2086 # these are lists of words
build() {
    make sqlite3.lo CC="$CC" CFLAGS="$FLAGS"
    $CC $FLAGS -I. -Dmain=speedtest_main -o speedtest sqlite-driver.c test/speedtest1.c sqlite3.o -lm
}

train() {
    "$@" --sql <"$WORKLOADS/sqlite-training.sql"
    "$@" --memdb --size 8 --testset orm,cte,fp
}

measure() {
    "$@" --memdb --size 50 --testset main --verify
}

untrained() {
    "$@" --sql <"$WORKLOADS/sqlite-untrained.sql"
}

# The rest of what speedtest1 prints is timings.
result() {
    grep -E 'Verification Hash|^checksum'
}

# The test program compiles the engine again with other macros, so the profile is also stale.  It
# refuses to run as root.
TESTS_SUMMARY='errors out of'
own_tests() {
    ./configure --disable-shared --disable-readline CFLAGS=
    make quicktest CC="$CC" CFLAGS="$FLAGS"
}
