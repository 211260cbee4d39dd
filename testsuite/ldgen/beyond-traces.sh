# shellcheck shell=bash
# Ordering by content, and ordering data.
# shellcheck source=../lib/ordering.sh
source "$TESTSUITE/lib/ordering.sh"

# link OBJECT... -- LDGEN-OPTION...
link() {
    local objects=()
    while [[ $1 != -- ]]; do objects+=("$1"); shift; done
    ldgen "${@:2}" -o order.ld "${objects[@]}"
    "$GCC" -shared -Wl,-T,order.ld "${objects[@]}" -o out.so
}

# Three kinds of function, dealt out in turn.
for copy in 1 2 3; do
    for kind in 3 5 7; do
        echo "void kind${kind}_$copy(volatile long *p) {"
        for line in 1 2 3 4 5 6; do echo "p[$kind] = $((kind * line * 1234567891011));"; done
        echo "p[0] = $copy; }"
    done
done | "$GCC" -O2 -ffunction-sections -xc -c - -o similar.o
link similar.o -- --compress --traces <(traces 1:kind5_2)
expect_equal 'code that never ran follows, like with like' 'kind5_2 3 2 3' \
    "$(ordered out.so | cut -d ' ' -f 1) $(ordered out.so | tr ' ' '\n' | sed '1d; s/_.*//' | uniq -c | awk '{ print $1 }' | xargs)"

cat >data.c <<'EOF'
extern const int elsewhere[4];
static const int unused[4] = {1, 2, 3, 4}, near[4] = {5, 6, 7, 8};
int idle(int i) { return unused[i]; }
int first(int i) { return elsewhere[i]; }
int second(int i) { return near[i] + "text"[i]; }
int main(int n, char **v) { return first(n) + second(n) + idle(n) != 10 + 6 + 'e' + 2; }
EOF
echo 'const int elsewhere[4] = {9, 10, 11, 12}, other[4] = {1};' >tables.c
"$GCC" -O2 -fPIC -fno-inline -ffunction-sections -fdata-sections -c data.c tables.c
link data.o tables.o -- --traces <(traces 1:first,second)
expect_equal 'data is ordered as its users are' 'elsewhere near' "$(symbols_in out.so .rodata.ordered)"
expect_no_match 'and is not made executable' '\.text.*\.rodata' "$(readelf -lW out.so)"
for mode in -pie -static; do
    "$GCC" $mode -Wl,-T,order.ld data.o tables.o -o app
    check "ordered data is intact with $mode" ./app
done
link data.o tables.o -- --no-data --traces <(traces 1:first,second)
expect_equal '--no-data leaves it' '' "$(symbols_in out.so .rodata.ordered)"

# Enough pages to be worth aligning.
for i in {1..40}; do
    printf '.section .text.f%d,"ax"\n.globl f%d\nf%d: .skip %d\n' "$i" "$i" "$i" 32000
done | as --noexecstack -o large.o
link large.o -- --traces <(traces "1:$(seq -s , -f f%g 40)")
expect_match 'much ordered code starts on a page' '0000 T ' "$(nm -n out.so | grep -m 1 ' T f')"
expect_match 'and asks the loader to keep it there' 'R E 0x10000$' "$(readelf -lW out.so)"
