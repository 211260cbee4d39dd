# shellcheck shell=bash
# llvm-profgen decodes the same probes as hotline, from the plugin's sections and from Clang's.
# shellcheck source=testsuite/lib/converting.sh
. "$TESTSUITE/lib/converting.sh"
require_tool llvm-profgen-22 clang-22 ld.lld-22
read -ra probes <<<"$(hotline flags --cc "$GCC" probes probe-sections=llvm)"

# llvm-profgen finds a function by the GUID of its symbol, so these have no statics.  It leaves out
# inlined code unless there is debug info.
sed 's/^APART static/APART/; s/^static inline/inline/' "$INPUTS/calls.c" >calls.c
build_traced by-gcc "$GCC" -O2 -g -w "${probes[@]}" calls.c
objcopy -R .hotline_shapes by-gcc # or Hotline would also count the probes that have no address
build_traced by-clang clang-22 -O2 -g -w -fpseudo-probe-for-profiling -Dnoipa=noinline calls.c

# The symbol of a function that ThinLTO exports is not the name of its probes, so a sentinel leads them.
printf 'int inner(void);\nint work(void) { return inner(); }\n' >outer.c
sed 's/^int work/__attribute__((noinline)) static int hidden/; $a int inner(void) { return hidden(); }' \
    calls.c >inner.c
build_traced renamed clang-22 -O2 -g -w -fpseudo-probe-for-profiling -Dnoipa=noinline outer.c inner.c \
    -flto=thin -fuse-ld=lld
expect_match "ThinLTO renamed a function" 'hidden.*\.llvm\.' "$(nm renamed)"

# Without a call stack, llvm-profgen nests what was inlined.
nonzero_counts() {
    hotline merge --nest -o - "$1" | count_lines | grep -v ': 0$'
}

for binary in by-gcc by-clang renamed; do
    sed -i '/^\t/d; s/^ 0x/ 0&/' "$binary.txt"
    llvm-profgen-22 --binary="$binary" --perfscript="$binary.txt" --format=text --output=theirs.prof
    profile_of "$binary" >ours.prof
    expect_match "$binary: the loop is counted" '(work|hidden.*)\|[0-9]+: 120$' \
        "$(nonzero_counts ours.prof)"
    expect_same_file "$binary: the same counts" <(nonzero_counts theirs.prof) <(nonzero_counts ours.prof)
done
