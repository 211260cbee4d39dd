# shellcheck shell=bash
# Clang 14 and Clang 22 place their probes in different ways.  Both are read, also side by side.
# shellcheck source=testsuite/lib/converting.sh
. "$TESTSUITE/lib/converting.sh"
require_tool clang-14 clang-22 ld.lld-14 ld.lld-22
options=(-O2 -w -fpseudo-probe-for-profiling -fno-unique-internal-linkage-names)

# unit NAME TIMES: NAME() calls two functions of its own so often, one of them a static `twin`.
unit() {
    cat >"$1.c" <<EOF
static volatile int sink;
#define KEPT __attribute__((noinline))
int unused_$1(int x) { return x ? sink++ : sink--; }
KEPT static void twin(void) { sink += $2; }
KEPT void inner_$1(int x) { if (x & 1) sink = $2; }
void $1(void) { for (int i = 0; i < $2; i++) { inner_$1(i); twin(); } }
EOF
}
unit dead 7
unit left 30
unit right 50
echo 'void left(void), right(void); int work(void) { left(); right(); return 0; }' >work.c

# expect_all NAME BINARY
expect_all() {
    expect_counts "$1" "$(profile_of "$2" | hotline merge --flatten -o - - | count_lines)" \
        'inner_left|1: 30' 'inner_left|2: 15' 'inner_right|1: 50' 'inner_right|2: 25' 'twin|1: 80'
}

for version in 14 22; do
    lld=--ld-path=$(command -v "ld.lld-$version")
    for flags in -fno-function-sections -ffunction-sections -Wl,--gc-sections \
        "-ffunction-sections -Wl,--gc-sections $lld" "-Wl,--gc-sections $lld" "-flto $lld" \
        "-flto=thin $lld"; do
        [[ $version$flags != 14-Wl,--gc-sections ]] || continue # GNU ld drops all its probes
        read -ra more <<<"$flags"
        build_traced app "clang-$version" "${options[@]}" "${more[@]}" dead.c left.c right.c work.c
        expect_all "Clang $version, ${flags/$lld/with lld}" app
    done
    "clang-$version" "${options[@]}" -c left.c -o "left-$version.o"
    "clang-$version" "${options[@]}" -c right.c -o "right-$version.o"
done

read -ra probes <<<"$(hotline flags --cc "$GCC" probes probe-sections=llvm)"
"$GCC" -O2 "${probes[@]}" -c work.c
build_traced app "$GCC" left-14.o right-22.o work.o
expect_all "Clang 14, then 22, then GCC" app
build_traced app "$GCC" work.o left-22.o right-14.o
expect_all "the other way round" app
