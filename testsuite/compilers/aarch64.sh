# shellcheck shell=bash disable=SC2046
# The main job with a cross compiler, under qemu-user; and what is x86-only says so.
cross=${AARCH64_GCC:-aarch64-linux-gnu-gcc-12}
require_tool "$cross" qemu-aarch64
hotline flags --cc "$cross" >/dev/null 2>&1 || unsupported "needs make GCC=$cross"
QEMU_LD_PREFIX=$(realpath "$(dirname "$("$cross" -print-file-name=libc.so.6)")/..")
export QEMU_LD_PREFIX
objdump=$("$cross" -print-prog-name=objdump)
cp "$SRCDIR/inputs/shapes.c" .

flags() {
    hotline flags --cc "$cross" "$@"
}

calls_of_scramble() {
    "$objdump" -d --disassemble=work "$1" | grep -c $'\tbl\t.*<scramble>' || true
}

"$GCC" -O2 shapes.c -o native
"$cross" -O2 -ffunction-sections shapes.c -o stock
"$cross" -O2 -fchecking $(flags probes) shapes.c -o probed
check "probes change no code" cmp <("$objdump" -s -j .text stock | tail -n +3) \
    <("$objdump" -s -j .text probed | tail -n +3)
expect_match "and are there" ' \.debug\.hotline\.probes ' "$("$objdump" -h probed)"

"$GCC" -O2 $(hotline flags --cc "$GCC" instrument) shapes.c -o counted-here
"$cross" -O2 -fchecking $(flags instrument) shapes.c -o counted
hotline record -o native.prof -- ./counted-here
hotline record -o app.prof -- qemu-aarch64 ./counted
expect_match "indirect calls have their targets" ';often:4950 .*;seldom:50$' "$(<app.prof)"
expect_equal "the counts are those of a native run" "$(grep '^[^ #]' native.prof | cut -d: -f1,3)" \
    "$(grep '^[^ #]' app.prof | cut -d: -f1,3)"

expect_equal "GCC alone leaves the hot call" 1 "$(calls_of_scramble stock)"
for lto in "" -flto; do
    "$cross" -O2 -fchecking $lto $(flags profile=app.prof probes) shapes.c -o optimised
    expect_equal "the profile inlines it $lto" 0 "$(calls_of_scramble optimised)"
    expect_equal "and the program is right $lto" "$(./native)" "$(qemu-aarch64 ./optimised)"
done

hotline trace -o app.traces -- qemu-aarch64 ./counted
"$cross" -O2 -mtune=cortex-a53 $(flags instructions=listing) -c shapes.c
ldgen --traces app.traces -o order.ld shapes.o
ldgen --traces app.traces --format symbols -o order.txt shapes.o
"$cross" shapes.o -Wl,-T,order.ld -o ordered
expect_equal "every function is ordered" 5 "$(wc -l <order.txt)"
check "they lie in the script's order" \
    awk -f "$TESTSUITE/bench/in-order.awk" <("$objdump" -t ordered) order.txt
expect_equal "the ordered program is right" "$(./native)" "$(qemu-aarch64 ./ordered)"
expect_match "instructions are listed" $'^work\tcortex-a53\t.*\tblr x[0-9]+$' "$(cat listing/*)"

expect_failure "measuring them is refused" 1 'only for x86-64, and .* compiles for aarch64' \
    hotline sched measure --cc "$cross" -o measured.csv listing
echo 'B 700 800 1 0' >branches
expect_failure "so is converting samples" 1 'only for x86-64' \
    hotline convert --binary probed -o converted.prof branches
expect_failure "and the plugin of the native compiler" 1 'whose (target|version) is' \
    "$cross" $(hotline flags --cc "$GCC") -c shapes.c
