# shellcheck shell=bash
# A binary that BOLT has rewritten gives a probe-based profile only if BOLT moved the probes too.
# shellcheck source=testsuite/lib/converting.sh
. "$TESTSUITE/lib/converting.sh"
# shellcheck source=testsuite/lib/bolt.sh
. "$TESTSUITE/lib/bolt.sh"
require_tool llvm-bolt-22
cp "$INPUTS/calls.c" .

for sections in debug llvm; do
    read -ra probes <<<"$(hotline flags --cc "$GCC" probes probe-sections=$sections source-root=.)"
    build_traced $sections "$GCC" -O2 -Wl,-q "${probes[@]}" calls.c
    hotline convert --binary $sections --to fdata -o $sections.fdata $sections.txt
    optimise $sections $sections.fdata $sections.bolt >&2
    ./$sections.bolt >$sections.bolt.txt
done
expect_counts "LLVM's sections follow the code" "$(profile_of llvm.bolt | count_lines)" \
    '[work]|5: 120 other:80 calls.c;leaf:40'
expect_failure "Hotline's are refused" 1 'BOLT has moved its code.*probe-sections=llvm' \
    profile_of debug.bolt
