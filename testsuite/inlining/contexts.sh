# shellcheck shell=bash
# A callee's profile for a context goes with it, so two inlined copies get opposite layouts; and a
# context that is not inlined goes back to the callee.
# shellcheck source=../lib/outline.sh
source "$TESTSUITE/lib/outline.sh"

cat >pick.c <<'EOF'
void yes(int), no(int);
__attribute__((used)) void pick(int x) {
    if (x & 1) { yes(x); yes(x + 1); yes(x + 2); yes(x + 3); yes(x + 4); }
    else { no(x); no(x + 1); no(x + 2); no(x + 3); no(x + 4); }
}
EOF
cat >callers.c <<'EOF'
void pick(int);
volatile int sink;
__attribute__((noipa)) void yes(int x) { sink += x; }
__attribute__((noipa)) void no(int x) { sink -= x; }
__attribute__((noipa)) void left(int x) { pick(x); sink++; }
__attribute__((noipa)) void right(int x) { pick(x); sink--; }
int main(void) { left(1); right(2); return sink != -5; }
EOF
cat pick.c callers.c >whole.c

# shellcheck disable=SC2046
"$GCC" -O2 $(hotline flags --cc "$GCC" probes) -fdump-tree-all -c whole.c

# context CALLER YES NO
context() {
    printf '[%s]:2000:1000\n 1: 1000\n 2: 1000 pick:1000\n !CFGChecksum: %s\n' "$1" "$(checksum_of "$1")"
    printf '[%s:2 @ pick]:7000:1000\n 1: 1000\n' "$1"
    probe_of pick 'call of yes' | sed "s/.*/ &: $2/"
    probe_of pick 'call of no' | sed "s/.*/ &: $3/"
    echo " !CFGChecksum: $(checksum_of pick)"
}
{ context left 990 10 && context right 10 990; } >app.prof

# build 'GCC ARGUMENTS' OPTION...
build() {
    # shellcheck disable=SC2046,SC2086
    "$GCC" -O2 -fchecking $1 $(hotline flags --cc "$GCC" profile=app.prof "${@:2}") -o app
    ./app
}

first_call() {
    objdump -d --disassemble="$1" app | sed -nE 's/.*\t(call|jmp) .*<([a-z]+)>$/\2/p' | head -1
}

echo "pick will not be inlined into left at callsite left:0" >left.remarks
echo "pick will not be inlined into right at callsite right:0" >right.remarks
for sources in whole.c "-flto pick.c callers.c" "-flto -flto-partition=max -g pick.c callers.c"; do
    build "$sources"
    expect_equal "opposite layouts: $sources" "yes no" "$(first_call left) $(first_call right)"
    build "$sources" replay=left.remarks
    expect_equal "replay wins, and pick keeps left's counts: $sources" "pick yes no" \
        "$(first_call left) $(first_call pick) $(first_call right)"
    build "$sources" replay=right.remarks
    expect_equal "or right's: $sources" no "$(first_call pick)"
done

hotline merge --nest -o app.prof app.prof
build whole.c
expect_equal "a nested profile does the same" "yes no" "$(first_call left) $(first_call right)"
