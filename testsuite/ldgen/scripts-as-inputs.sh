# shellcheck shell=bash
# Inputs of a link that are linker scripts, as many libraries are.
# shellcheck source=../lib/ordering.sh
source "$TESTSUITE/lib/ordering.sh"

mkdir lib 'far away' searched
for name in one two three four; do
    c_functions $name | "$GCC" -O2 -ffunction-sections -c -xc - -o $name.o
done
echo 'int one(int), two(int), three(int), four(int); int main(void) { return one(two(three(four(0)))) != 15; }' |
    "$GCC" -O2 -ffunction-sections -c -xc - -o main.o
ar rc lib/libbeside.a one.o
ar rcT 'far away/libthin.a' two.o
ar rc searched/libfound.a three.o
cat >lib/libwrap.so <<EOF
/* Not this: INPUT ( main.o ) */
OUTPUT_FORMAT($(ld --print-output-format))
GROUP ( libbeside.a , "$PWD/far away/libthin.a" libinner.so AS_NEEDED ( libm.so.6 -lm ) )
EOF
echo 'INPUT(libfound.a four.o)' >lib/libinner.so
traces 1:three,main,four,one,two >app.traces

ldgen --traces app.traces -o order.ld -Lsearched main.o lib/libwrap.so
"$GCC" -Wl,-T,order.ld -Lsearched main.o lib/libwrap.so -o app
expect_equal "the files that scripts name are ordered" 'three main four one two' "$(ordered app)"
check "and the program runs" ./app

# same_order NAME INPUT...
same_order() {
    expect_same_file "$1" order.ld <(ldgen --traces app.traces -o - -Lsearched main.o lib/libwrap.so "${@:2}")
}

for library in libm.so libm.a libc.so libgcc_s.so libpthread.a; do
    path=$("$GCC" -print-file-name=$library)
    [[ ! -e $path ]] || same_order "beside the system's $library" "$path"
done
same_order "beside an earlier order" order.ld
same_order "which -T may name" -T order.ld
same_order "an archive that is also given by another path" "$PWD/lib/libbeside.a"
echo 'INPUT(loop.so)' >loop.so
same_order "a script that names itself" loop.so
printf 'alias = main;\r\n' >alias.ld
same_order "an assignment" alias.ld

expect_match "an archive that is not found is mentioned" 'not reading libfound.a, which lib/libinner.so' \
    "$(ldgen --traces app.traces -o out main.o lib/libwrap.so 2>&1)"
printf '/* a\n */\nGROUP ( one.o' >cut.so
expect_failure "a script that is cut short" 1 '^cut.so:3: .*cut short' ldgen --traces app.traces -o out main.o cut.so
echo 'INPUT(app.traces)' >wrong.so
expect_failure "a script that names something else" 1 '^app.traces: .*named by wrong.so' \
    ldgen --traces app.traces -o out main.o wrong.so
