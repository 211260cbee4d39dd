# shellcheck shell=bash
# An executable and its shared libraries in one run.
# shellcheck source=../lib/ordering.sh
source "$TESTSUITE/lib/ordering.sh"

# The executable and libpack each have a static `init` in a util.c, a hidden `crc` and `sum`, and an
# exported `report`.  Of these, the run uses only the library's init and crc, both sums, and the
# executable's report.  It never enters libidle.
mkdir main pack idle
APART='__attribute__((noipa))'
for folder in main pack; do
    cat >$folder/util.c <<EOF
#pragma GCC visibility push(hidden)
static $APART int init(int x) { return x + 1; }
$APART int crc(int x) { return x * 3; }
$APART int sum(int x) { return x + 5; }
$APART int ${folder}_util(int x) { return crc(init(x)); }
#pragma GCC visibility pop
$APART int report(int x) { return x - 1; }
EOF
done
cat >pack/pack.c <<EOF
int pack_util(int), sum(int), report(int);
$APART int unpack(int x) { return -x; }
$APART int pack(int x) { return report(sum(pack_util(x))); }
EOF
echo 'int pack(int), sum(int); int main(int n, char **v) { return sum(pack(n)) != 15; }' >main/main.c
c_functions idle >idle/idle.c

# compile HOTLINE_OPTION...
compile() {
    local file
    read -ra flags < <(hotline flags --cc "$GCC" source-root="$PWD" "$@")
    for file in */*.c; do "$GCC" -O2 -fPIC "${flags[@]}" -c "$file" -o "${file%c}o"; done
}

# link [FOLDER]: with the orders in that folder.
link() {
    "$GCC" "${flags[@]}" -shared ${1:+"-Wl,-T,$1/libidle.so.ld"} idle/*.o -o libidle.so
    "$GCC" "${flags[@]}" -shared ${1:+"-Wl,-T,$1/libpack.so.ld"} pack/*.o -o libpack.so
    "$GCC" "${flags[@]}" ${1:+"-Wl,-T,$1/app.ld"} main/*.o libpack.so libidle.so -Wl,-rpath,"$PWD" -o app
}

compile instrument
link
hotline record -o app.prof -- ./app
hotline trace -o app.traces -- ./app
compile
link
mkdir previous objects
cp app libpack.so libidle.so previous

placed_in() {
    ordered "$1" | tr ' ' '\n' | sort | xargs
}

# expect_placed NAME FOLDER
expect_placed() {
    link "$2"
    expect_equal "$1: the executable" 'main report sum' "$(placed_in app)"
    expect_equal "$1: the library" 'crc init pack pack_util sum' "$(placed_in libpack.so)"
    expect_equal "$1: the one that did not run" '' "$(placed_in libidle.so)"
    check "$1: it runs" ./app
}

echo main/*.o libpack.so libidle.so >app.rsp
modules=(--module objects/libpack.so.ld pack/*.o --module objects/app.ld @app.rsp --module objects/libidle.so.ld idle/*.o)
for source in '--traces app.traces' '--profile app.prof'; do
    read -ra words <<<"$source"
    ldgen "${words[@]}" "${modules[@]}" 2>summary
    expect_placed "objects, $source" objects
    expect_match "each module has a summary, $source" '^ldgen: objects/app.ld: ordered 3 of 6 ' "$(<summary)"
    [[ $source == --profile* ]] || expect_match 'all names are found' 'matched 7 of 7' "$(<summary)"
    [[ $("$GCC" -dumpmachine) == x86_64* ]] || continue
    ldgen "${words[@]}" --output-dir linked previous/{app,libpack.so,libidle.so}
    expect_placed "binaries, $source" linked
done

ldgen --traces <(traces 1:crc) "${modules[@]}"
link objects
expect_equal 'namesakes that nothing tells apart are all ordered' 'crc crc' "$(ordered app) $(ordered libpack.so)"
ldgen --traces <(traces '1:src/pack/util.c;init,main') "${modules[@]}"
link objects
expect_equal 'a path picks the module after the source root has moved' 'main init' "$(ordered app) $(ordered libpack.so)"
printf '%s\n' pack main unpack >order.txt
ldgen --traces order.txt "${modules[@]}"
link objects
expect_equal 'an order file covers all modules' 'main pack unpack' "$(ordered app) $(ordered libpack.so)"

ldgen --profile app.prof --module objects/app.ld main/*.o --module objects/libpack.so.ld --huge-pages pack/*.o
expect_equal '--huge-pages in one module' objects/libpack.so.ld "$(grep -l __hot_text_start objects/*)"
ldgen --profile app.prof --huge-pages "${modules[@]}"
expect_equal 'and in all that have hot code' 'objects/app.ld objects/libpack.so.ld' "$(grep -l 'ALIGN(2097152)' objects/* | xargs)"
echo 'extern char __hot_text_start[], __hot_text_end[]; int main(void) { return __hot_text_end - __hot_text_start != 0; }' >bounds.c
"$GCC" bounds.c idle/*.o -Wl,-T,objects/libidle.so.ld -o bounds
check 'the bounds are equal in one that has none' ./bounds
expect_equal '--evaluate has a table for each' 'objects/libpack.so.ld: order objects/app.ld: order objects/libidle.so.ld:' \
    "$(ldgen --traces app.traces --evaluate "${modules[@]}" | grep -oE '^(order|.*:$)' | xargs)"

echo old >first.ld
expect_failure 'an order that cannot be written' 1 'no/second.ld' \
    ldgen --traces app.traces --module first.ld main/*.o --module no/second.ld pack/*.o
expect_equal 'keeps the others as they were' 'first.ld old' "$(echo first.ld*) $(<first.ld)"
expect_failure 'objects for --output-dir' 1 '^pack/pack.o: .*linked binaries' \
    ldgen --traces app.traces --output-dir out app pack/pack.o
expect_failure 'several binaries for -o' 1 'or with --module or --output-dir' ldgen --traces app.traces -o out app libpack.so

# refuses PATTERN ARGUMENT...
refuses() {
    expect_failure "the usage '${*:2}'" 2 "$1" ldgen --traces app.traces "${@:2}"
}
refuses "overwrite the code in 'libpack.so'" --module libpack.so pack/*.o
refuses "overwrite the code in 'pack/pack.o'" -o pack/*.o
refuses "overwrite the input './app.traces'" -o ./app.traces pack/*.o
refuses "overwrite the input 'app.prof'" --profile app.prof -o app.prof pack/*.o
refuses "two orders would go to 'pack/../a.ld'" --module a.ld main/*.o --module pack/../a.ld pack/*.o
refuses 'before the first --module' main/main.o --module a.ld pack/*.o
refuses 'no inputs follow --module a.ld' --module a.ld --module b.ld pack/*.o
refuses "two orders would go to 'out/app.ld'" --output-dir out app previous/app
refuses 'only one of' -o a.ld --module b.ld pack/*.o
refuses 'goes with -o' --sizes sizes --module a.ld
