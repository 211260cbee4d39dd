# shellcheck shell=bash
# Thin archives, response files, the plugin's objects, and the previous link's binary.
# shellcheck source=../lib/ordering.sh
source "$TESTSUITE/lib/ordering.sh"

mkdir x y lib
for name in x y; do
    cat >$name/util.c <<EOF
void abort(void);
static __attribute__((noipa)) int init(int v) { return v + '$name'; }
__attribute__((noipa)) int from_$name(int v) { if (v < 0) abort(); return init(v) * 2; }
EOF
done
echo 'int from_x(int), from_y(int); int main(int n, char **v) { return from_x(n) + 2 != from_y(n); }' >main.c

# compile FLAG...
compile() {
    local file
    for file in main x/util y/util; do "$GCC" -O2 "$@" -c $file.c -o $file.o; done
}

# Whose `init` was ordered shows in the constant that it adds.
ordered_init() {
    objdump -d -j .text.ordered app | sed -n 's/.*lea *0x78(.*/x/p; s/.*lea *0x79(.*/y/p' | paste -sd ''
}

read -ra plugin < <(hotline flags --cc "$GCC")
compile "${plugin[@]}"
traces '1:from_y,y/util.c;init,main' >app.traces
ldgen --traces app.traces -o order.ld main.o x/util.o y/util.o
"$GCC" -Wl,-T,order.ld main.o x/util.o y/util.o -o app
expect_equal "the plugin's objects" 'from_y init main y' "$(ordered app) $(ordered_init)"

printf '%s\n' '"main.o" x/util.o' "y/util.o x/util.o -L. -lm -Wl,--as-needed $("$GCC" -print-file-name=libm.so.6)" >link.rsp
ldgen --traces app.traces -o response.ld @link.rsp
expect_same_file "a link's response file" order.ld response.ld

for build in plugin plain; do
    [[ $build == plugin ]] && flags=("${plugin[@]}") || flags=(-ffunction-sections)
    for lto in -fno-lto '-flto -flto-partition=max'; do
        # shellcheck disable=SC2206
        options=("${flags[@]}" $lto)
        compile "${options[@]}"
        "$GCC" -O2 "${options[@]}" main.o x/util.o y/util.o -o previous
        ldgen --traces <(traces 1:from_y,from_x.cold,main) -o order.ld previous
        "$GCC" -O2 "${options[@]}" -Wl,-T,order.ld main.o x/util.o y/util.o -o app
        expect_equal "the previous binary, $build $lto" 'from_y from_x.cold main' "$(ordered app)"
        check "and it runs, $build $lto" ./app
        [[ $build == plugin ]] || continue
        ldgen --traces app.traces -o order.ld previous
        "$GCC" -O2 "${options[@]}" -Wl,-T,order.ld main.o x/util.o y/util.o -o app
        expect_equal "statics in the previous binary, $lto" y "$(ordered_init)"
    done
done
for name in unused used; do
    [[ $name == used ]] && attribute=hot || attribute=cold
    echo "__attribute__((noinline, $attribute)) inline int shared(int x) { return x * x; }
          int $name(int x) { return shared(x) + 1; }" | "$GXX" -O1 -freorder-functions -ffunction-sections -xc++ -c - -o $name.o
done
echo 'int used(int); int main() { return used(2) != 5; }' | "$GXX" -xc++ -c - -o user.o
ar rc copies.a unused.o used.o
ldgen --traces <(traces 1:_Z6sharedi) -o order.ld user.o copies.a
"$GXX" -Wl,-T,order.ld user.o copies.a -o app
expect_equal "the copy of an inline function that the linker takes, whatever its prefix" _Z6sharedi "$(ordered app)"

strip previous
expect_failure 'a stripped binary' 1 '^previous: no symbol table' ldgen --traces app.traces -o out previous

compile -ffunction-sections
echo 'int marker(void) { return 1; }' | "$GCC" -xc -c - -o marker.o
sed 's/from_y/from_z/' y/util.c >z.c
"$GCC" -O2 -ffunction-sections -c z.c
ar rcT lib/thin.a x/util.o z.o marker.o
ldgen --traces <(traces '1:marker,z.c;init,main') -o order.ld main.o y/util.o lib/thin.a
"$GCC" -Wl,-T,order.ld,-u,from_z,-u,marker main.o y/util.o lib/thin.a -o app
expect_equal 'a thin archive' 'marker init main y' "$(ordered app) $(ordered_init)"
head -c -9 lib/thin.a >lib/cut.a
expect_failure 'half a thin archive' 1 '^lib/cut\.a: offset' ldgen --traces app.traces -o out lib/cut.a
rm z.o
expect_failure 'a lost member' 1 'z\.o: No such file.*member of lib/thin\.a' ldgen --traces app.traces -o out lib/thin.a
