# shellcheck shell=bash
# --huge-pages gives the hot code all that Linux needs to map it with 2 MiB pages.
# shellcheck source=../lib/ordering.sh
source "$TESTSUITE/lib/ordering.sh"
# shellcheck source=../lib/manual.sh
source "$TESTSUITE/lib/manual.sh"

HUGE=$((2 << 20))
"$GCC" -O2 -fPIC -ffunction-sections -c "$SRCDIR/inputs/collapse.c" -o app.o
sized_functions setup=1500000 large=1000000 warm=1500000 | as -o filler.o
flat_profile often=1000 >small.prof
flat_profile often=1000 large=1000 warm=1 >large.prof
traces 1:main,setup,often >app.traces

# Prints how many huge pages lie between the symbols, if one segment holds them at aligned offsets.
huge_pages_in() {
    local start end type offset address size alignment rest
    start=$(address_of "$1" __hot_text_start) end=$(address_of "$1" __hot_text_end)
    readelf -lW "$1" | while read -r type offset address _ size rest; do
        alignment=${rest##* }
        if [[ $type == LOAD ]] && ((address <= start && end <= address + size && alignment >= HUGE &&
            start % HUGE == 0 && end % HUGE == 0 && (start - address + offset) % HUGE == 0)); then
            echo $(((end - start) / HUGE))
        fi
    done
}

# expect_huge NAME PAGES LINK_ARGUMENT...
expect_huge() {
    "$GCC" "${@:3}" app.o filler.o -o app
    expect_equal "$1: the file has whole huge pages" "$2" "$(huge_pages_in app)"
    [[ " $* " == *' -shared '* ]] || check "$1: and is loaded on them" ./app
}

ldgen --profile small.prof --huge-pages -o order.ld app.o filler.o 2>summary
expect_match 'the summary counts the pages' '2 MiB pages .*: 1$' "$(<summary)"
for mode in -shared -no-pie -static -Wl,--gc-sections -Wl,-z,noseparate-code -pie; do
    expect_huge "the script with $mode" 1 $mode -Wl,-T,order.ld
done
result=$(sync app && ./app collapse)
if [[ $result == refused ]]; then
    skip_part 'the kernel gives no huge pages for files'
else
    expect_equal 'Linux maps a huge page' 2048 "$result"
fi
code_blocks docs/ordering.md c >manual.c
"$GCC" -O2 -Wall -Werror manual.c app.o -Wl,-T,order.ld -o manual
check "the manual's constructor links and runs" ./manual
strip app
check_not 'a stripped binary does not name the symbols' grep -a hot_text app

ldgen --profile small.prof --traces app.traces --huge-pages -o order.ld app.o filler.o
expect_huge 'with start-up code that fits in' 1 -Wl,-T,order.ld
expect_equal 'which shares the page' "$(address_of app __hot_text_start)" "$(address_of app main)"
ldgen --traces app.traces --huge-pages -o order.ld app.o filler.o
expect_huge 'with traces alone' 1 -Wl,-T,order.ld
ldgen --profile large.prof --hot 100 --huge-pages -o order.ld app.o filler.o
expect_huge 'with more hot code than a page' 2 -Wl,-T,order.ld

links=('script -Wl,-T,order')
have_tool ld.lld && links+=('script -fuse-ld=lld -Wl,-T,order')
have_new_ld && links+=('script -Bbin -Wl,-T,order' "ordering-file -Bbin -Wl,-z,max-page-size=$HUGE,--section-ordering-file,order")
printf '%s\n' .text '.globl code_from' code_from: '.section .note.GNU-stack,"",%progbits' | as -o marker.o
for link in "${links[@]}"; do
    read -ra words <<<"$link"
    for marker in '' marker.o; do
        name="$link $marker"
        ldgen --profile large.prof --traces app.traces --huge-pages --format "${words[0]}" -o order $marker app.o filler.o
        expect_huge "$name" 1 "${words[@]:1}" $marker
        check_not "$name: its bounds move with the program" grep -i ' a __hot_text' <(nm app)
        expect_equal "$name: start-up code that does not fit stays before" \
            "$(address_of app __hot_text_start)" "$(address_of app often)"
        expect_equal "$name: and warm code fills the page" "${marker:+code_from }main setup often large warm" \
            "$(order_of app code_from main setup often large warm)"
    done
    [[ ${words[0]} != ordering-file ]] ||
        expect_failure 'an ordering file stops a link that would not align it' 1 'needs -Wl,-z,max-page-size=2097152' \
            "$GCC" -Bbin -Wl,--section-ordering-file,order app.o filler.o -o app
done

ldgen --profile small.prof -o order.ld app.o filler.o
"$GCC" -Wl,-T,order.ld app.o filler.o -o app
check_not 'without the option there are no such pages' ./app

for format in gold symbols; do
    expect_failure "--format $format is refused" 2 'needs --format script or ordering-file' \
        ldgen --profile small.prof --huge-pages --format $format -o order app.o
done
expect_failure 'so is --compress alone' 2 'needs --profile or --traces' ldgen --compress --huge-pages -o order app.o
