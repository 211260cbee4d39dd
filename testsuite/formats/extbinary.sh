# shellcheck shell=bash
# Extbinary profiles: nothing is lost, LLVM reads ours, we read LLVM's, and the plugin takes both.

cp "$SRCDIR"/*.prof .
for name in nested contexts; do
    hotline merge --to extbinary -o $name.bin $name.prof
    hotline merge --to extbinary --compress -o $name.packed $name.prof
    hotline merge --to extbinary --md5 -o $name.md5 $name.prof
    expect_same_file "$name: there and back" $name.prof <(hotline merge -o - $name.bin)
    expect_same_file "$name: compressed" $name.prof <(hotline merge -o - $name.packed)
    check "$name: MD5 names stay the same MD5s" cmp $name.md5 \
        <(hotline merge -o - $name.md5 | hotline merge --to extbinary -o - -)
done
seq -f 'function_number_%g:1:1' 500 >many.prof
check "compression pays" test "$(hotline merge --to extbinary --compress -o - many.prof | wc -c)" \
    -lt "$(($(hotline merge --to extbinary -o - many.prof | wc -c) / 2))"

head -c -9 nested.bin >cut.bin
expect_failure "a cut file" 1 '^cut.bin: offset [0-9]+: .*cut short' hotline show cut.bin
expect_failure "--compress on text" 2 'needs --to extbinary' hotline merge --compress -o x nested.prof

cat >u.c <<'END'
static int __attribute__((noinline)) odd(int x) { return x % 2 ? 3 * x + 1 : x / 2; }
int main(void)
{
    int steps = 0;
    for (int x = 27; x != 1; x = odd(x))
        steps++;
    return steps != 111;
}
END
read -ra flags < <(hotline flags --cc "$GCC" instrument)
"$GCC" -O2 "${flags[@]}" u.c -o u
hotline record -o u.text -- ./u
compile_with() {
    read -ra flags < <(hotline flags --cc "$GCC" "profile=$1")
    "$GCC" -O2 "${flags[@]}" -S u.c -o /dev/null -fdump-tree-optimized=stdout | grep 'count:'
}
compile_with u.text >text.counts
unscaled=$(awk '{ printf "%.0f\n", $NF / 2 ^ 22 }' text.counts | sort -nu | xargs)
expect_equal "the plugin applies the text profile" "1 41 70 111" "$unscaled"
for option in --to=extbinary --compress --md5; do
    hotline merge --to extbinary $option -o u.bin u.text
    expect_same_file "and the same counts from $option" text.counts <(compile_with u.bin)
done

require_tool llvm-profdata-22
llvm() {
    llvm-profdata-22 merge --sample --extbinary-write-vtable-type-prof "$@"
}
for name in nested contexts; do
    grep -v '^#' $name.prof >plain.prof
    for file in $name.bin $name.packed; do
        expect_same_file "LLVM reads $file" plain.prof <(llvm --text "$file" -o -)
    done
    llvm --extbinary --use-md5 plain.prof -o llvm.md5
    expect_same_file "LLVM reads $name.md5" <(llvm --text llvm.md5 -o -) <(llvm --text $name.md5 -o -)
    expect_same_file "we read its MD5 names" <(llvm --text llvm.md5 -o -) <(hotline merge -o - llvm.md5)
    llvm --extbinary --compress-all-sections plain.prof -o llvm.bin
    expect_same_file "we read its $name" plain.prof <(hotline merge -o - llvm.bin)
done
llvm --extbinary --split-layout nested.prof -o llvm.bin
expect_same_file "its split layout" <(llvm --text llvm.bin -o -) <(hotline merge -o - llvm.bin)
llvm-profdata-22 merge --sample --binary nested.prof -o llvm.bin
expect_same_file "its plain binary" <(grep -v vtables nested.prof) <(hotline merge -o - llvm.bin)

printf 'cold_one\ncold_two\n' >symbols
llvm --extbinary --gen-partial-profile --prof-sym-list=symbols nested.prof -o llvm.bin
hotline merge --to extbinary -o ours.bin llvm.bin
show() {
    llvm-profdata-22 show --sample --show-prof-sym-list --detailed-summary "$1" | sort
    llvm-profdata-22 show --sample --show-sec-info-only "$1" | grep -o partial
}
expect_same_file "its symbol list, flags and summary are passed on" <(show llvm.bin) <(show ours.bin)
