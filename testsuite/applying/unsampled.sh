# shellcheck shell=bash disable=SC2046
# What a long recording never saw is set apart, but only if it was there to be seen.
cat >app.c <<'EOF'
volatile int sink;
void busy(void) { sink /= 7; }
void idle(void) { sink /= 11; }
void added(void) { sink /= 13; }
EOF
echo 'int elsewhere(int n) { return n / 7; }' >other.c

# write_profile COUNT
write_profile() {
    printf '[busy]:%d:%d\n 1: %d\n !CFGChecksum: %s\n[idle]:0:0\n[elsewhere]:0:0\n' "$1" "$1" "$1" \
        "$checksum" >app.prof
}

# rare_functions OPTION...
rare_functions() {
    "$GCC" -O2 $(hotline flags --cc "$GCC" profile=app.prof "$@") -c app.c other.c 2>messages
    objdump -h app.o other.o | sed -En 's/.* \.text\.unlikely\.([a-z]+) .*/\1/p' | xargs
}

echo 'void busy(void); int main(void) { busy(); }' >main.c
"$GCC" -O2 $(hotline flags --cc "$GCC" instrument) app.c main.c -o counted
hotline record -o exact.prof -- ./counted
checksum=$(sed -n '/^busy:/,/CFGChecksum/s/.*CFGChecksum: //p' exact.prof)

write_profile 1000000
expect_equal "in any file, and not a new function" "idle elsewhere" "$(rare_functions)"
expect_equal "an empty record is not stale" "" "$(<messages)"
expect_no_match "it is compiled for speed" "idiv" "$(objdump -d other.o)"
expect_equal "unsampled=size sets the same ones apart" "idle elsewhere" "$(rare_functions unsampled=size)"
expect_match "and compiles them for size" "idiv" "$(objdump -d other.o)"
hotline merge --to extbinary -o app.prof app.prof
expect_equal "from an indexed profile" "idle elsewhere" "$(rare_functions)"
write_profile 1000
expect_equal "a short recording says nothing" "" "$(rare_functions)"
