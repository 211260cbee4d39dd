# shellcheck shell=bash
# The order files of lld and gold, in place of traces.
# shellcheck source=../lib/ordering.sh
source "$TESTSUITE/lib/ordering.sh"

for name in x y; do
    {
        c_functions step | sed 's/^/static /'
        echo "__attribute__((noipa)) int from_$name(int v) { return step(v) * 2; }"
    } >$name.c
done
cat >main.c <<EOF
$(c_functions parse_header parse_body idle)
__attribute__((hot, noipa)) int often(int x) { return x * 7; }
int from_x(int), from_y(int);
int main(int n, char **v) { return from_x(n) - from_y(n) + often(parse_header(parse_body(n))) != 161; }
EOF
read -ra plugin < <(hotline flags --cc "$GCC")
"$GCC" -O2 "${plugin[@]}" -c main.c x.c y.c
objects=(main.o x.o y.o)
"$GCC" "${objects[@]}" -o previous

# expect_order NAME EXPECTED LDGEN-OPTION...: both from the objects and from the binary.
expect_order() {
    local inputs
    for inputs in previous "${objects[*]}"; do
        # shellcheck disable=SC2086
        ldgen "${@:3}" -o order.ld $inputs 2>summary
        "$GCC" -Wl,-T,order.ld "${objects[@]}" -o app
        expect_equal "$1, from $inputs" "$2" "$(ordered app)"
    done
}

# expect_lines NAME EXPECTED LINE...
expect_lines() {
    printf '%s\n' "${@:3}" >list
    expect_order "$1" "$2" --traces list
}

expect_lines 'symbols' 'often from_y main' often from_y main often
check 'the program runs' ./app
expect_lines 'a symbol stands for all its static functions' 'main step step idle' main step idle
static_section=$(readelf -SW y.o | grep -om 1 '\.text\.step[^ ]*')
expect_lines 'sections' 'often step main' .text.hot.often "$static_section" .text.startup.main
expect_match 'each names one function' 'matched 3 of 3' "$(<summary)"
expect_lines 'sections whose prefix has changed' 'main idle often' .text.main .text.hot.idle .text.often
expect_lines 'patterns, which yield to names' 'parse_body from_x from_y often parse_header' \
    '.text.*parse_*' '.text.from_[xy]' '*ften' .text.parse_header
expect_lines 'stale names and data' 'idle main' idle removed .text.gone '.text.none*' .rodata.table main
expect_match 'are counted' 'matched 2 of 5 traced names' "$(<summary)"
expect_match 'apart' 'list: passed over 1 sections outside \.text' "$(<summary)"
printf '\xef\xbb\xbf# hot first\r\n\r\n  often \t# why\r\n\t#idle\r\nmain \r\nfrom_x' >'list é.txt'
expect_order 'ordinary variants are read' 'often main from_x' --traces 'list é.txt'

traces '1:from_y,y.c;step,main,often' >app.traces
ldgen --traces app.traces --format gold -o gold.txt previous
expect_order "ldgen's own list for gold" 'from_y step main often' --traces gold.txt

printf '%s\n' idle parse_body >other.txt
traces 2:main,often >two.traces
expect_order 'beside a heavier trace' 'main often idle parse_body' --traces other.txt --traces two.traces
expect_order 'its path is its label' 'idle parse_body main often' --traces other.txt --traces two.traces --weight other.txt=3
flat_profile idle=9 >idle.prof
expect_order 'hot code leaves it' 'parse_body idle' --traces other.txt --profile idle.prof
expect_match 'it can be held out' '^ldgen +4096 ' "$(ldgen --traces two.traces --held-out other.txt previous)"

seq 3000 | awk '{ printf "function_%d\t%d\n", $1, 9 + $1 * 37 % 900 }' >sizes
seq 3000 | awk '{ print "function_" $1 * 7 % 3001 }' >long.txt
expect_same_file 'a file that is alone keeps its order exactly' long.txt \
    <(ldgen --traces long.txt --sizes sizes --format symbols -o -)
expect_same_file 'also as patterns' long.txt \
    <(sed 's/^/.text*./' long.txt | ldgen --traces - --sizes sizes --format symbols -o -)

# refuses NAME PATTERN CONTENT
refuses() {
    printf '%b' "$3" >bad
    expect_failure "$1" 1 "$2" ldgen --traces bad -o out previous
}
refuses 'two names on a line' "^bad:3: expected one symbol .* 'idle often'" 'main\n\nidle often\n'
refuses 'a demangled name' "^bad:2: .*as the linker spells it.* 'parse\(int\)'" 'main\nparse(int)\n'
refuses 'names with commas' '^bad:1: expected one' 'main,idle\n'
refuses 'a control character' '^bad:2: .*0x1b' 'main\n\033[1midle\n'
refuses 'traces that have lost their tag' "^bad:1: .*':temporal_prof_traces'" ':ir\n1\n1\n1\nmain\n'
refuses 'comments alone' '^bad:2: no symbol or section' '# one\n# two\n'
refuses 'a linker script' '^bad:1: expected one' "$(<order.ld)"
refuses 'UTF-16' '^bad: .*UTF-16' '\xff\xfem\0\n\0'
refuses "another program's file" 'no traced name' 'one\ntwo\n'
refuses 'data alone' 'name no function' '.rodata.table\n'
