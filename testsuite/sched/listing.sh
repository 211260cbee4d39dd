# The plugin's listing gives GCC's own view of each instruction, and changes nothing.
# shellcheck disable=SC2046,SC2086 # the flags are a list of words
[[ $($GCC -dumpmachine) == x86_64* ]] || unsupported "needs x86-64"

compile() {
    "$GCC" -O2 -march=x86-64-v2 "$SRCDIR/inputs/kernel.c" $(hotline flags --cc "$GCC" "${@:2}") $1
}
# field NUMBER MNEMONIC DIRECTORY
field() {
    awk -F'\t' "\$7 ~ /^$2/ { print \$$1; exit }" "$3"/*.instructions
}

compile '-mtune=znver3 -g -gno-record-gcc-switches -S -o plain.s'
compile '-mtune=znver3 -g -gno-record-gcc-switches -S -o listed.s' instructions=zen
check "the assembly is unchanged" cmp plain.s listed.s
expect_equal "every instruction is listed, but not the asm" \
    "$(grep -P '^\t[a-z]' plain.s | grep -v nop | tr -d '\t ')" \
    "$(grep -v '^#' zen/* | cut -f7 | tr -d ' ')"
expect_match "a row" $'^mix\tznver3\t\\*muldi3_1/[0-9]\timul\\.[0-9]+\t3\t-\timulq %' "$(cat zen/*)"
expect_equal "popcnt and pdep share a class" "$(field 4 popcnt zen)" "$(field 4 pdep zen)"

compile '-mtune=core2 -c' instructions=core
check "the class follows -mtune" test "$(field 4 imul zen)" != "$(field 4 imul core)"

compile '-o instrumented' instrument
hotline record -o kernel.prof -- ./instrumented
compile '-c' profile=kernel.prof instructions=counted
expect_equal "a profile gives counts" "1000 0" "$(field 6 imul counted) $(field 6 pdep counted)"
compile '-flto -o linked' profile=kernel.prof instructions=lto
expect_equal "also under LTO" 1000 "$(field 6 imul lto)"
