# shellcheck shell=bash
# Recording changes no code, and replaying what was recorded gives the same decisions.
# shellcheck source=../lib/remarks.sh
source "$TESTSUITE/lib/remarks.sh"
cp "$SRCDIR/inputs/words.cc" .

# build PROGRAM 'GCC FLAGS' OPTION...
build() {
    # shellcheck disable=SC2046,SC2086
    "$GXX" -O2 $2 $(hotline flags --cc "$GCC" "${@:3}") words.cc -o "$1"
}

build plain ""
for lto in "" -flto; do
    build recorded "$lto" remarks="O=2/recorded$lto.d"
    build replayed "$lto -g -fchecking" replay="O=2/recorded$lto.d" replay-fallback=never \
        remarks="replayed$lto.d"
    decisions "O=2/recorded$lto.d" >before
    decisions "replayed$lto.d" >after
    check "there are many decisions $lto" test "$(wc -l <before)" -gt 500
    expect_same_file "all recur, and none is added $lto" before after
    expect_equal "the program is right $lto" "$(./plain)" "$(./replayed)"
    [[ $lto ]] || objcopy -O binary -j .text recorded recorded.text
done
objcopy -O binary -j .text plain plain.text
check "recording leaves the code as it is" cmp plain.text recorded.text
