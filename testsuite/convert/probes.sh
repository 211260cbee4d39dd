# shellcheck shell=bash
# A complete trace of a probed program gives its exact counts, in their contexts.
# shellcheck source=testsuite/lib/converting.sh
. "$TESTSUITE/lib/converting.sh"
read -ra probes <<<"$(hotline flags --cc "$GCC" probes source-root=.)"
cp "$INPUTS"/{calls.c,split.cc} .

build_traced calls "$GCC" -O2 "${probes[@]}" calls.c
profile_of calls >calls.prof
counts=$(count_lines <calls.prof)
expect_counts "direct and indirect calls have their targets" "$counts" \
    '[work]|3: 120 calls.c;leaf:120' '[work]|5: 120 other:80 calls.c;leaf:40'
expect_counts "one function is counted apart for each caller" "$counts" \
    '[work:3 @ calls.c;leaf:2 @ calls.c;note]|2: 60' '[work:5 @ calls.c;leaf:2 @ calls.c;note]|2: 0'
expect_counts "a tail call has its target, and its frame is put back" "$counts" \
    '[work:4 @ forward]|2: 120 calls.c;leaf:120' \
    '[work:4 @ forward:2 @ calls.c;leaf:2 @ calls.c;note]|2: 120'
expect_counts "a cold context joins its function, inlinees and all" "$counts" \
    '[once]|1: 1' '[calls.c;leaf]|1: 1' '[calls.c;leaf:2 @ calls.c;note]|1: 1'
expect_match "a function that did not run has an empty record" '^\[never\]:0:0$' "$(cat calls.prof)"
expect_no_match "a probe with no address gets no count" '^\[work:3 @ calls.c;leaf\]\|2:' "$counts"
expect_match "the head counts the entries" '^\[work:5 @ other\]:80:80$' "$(cat calls.prof)"
expect_equal "each function has its shapes" 6 "$(grep -c ': shapes ' calls.prof)"

grep -v $'^\t' calls.txt >no-stack.txt
expect_counts "without a call stack, inline contexts remain" \
    "$(profile_of calls no-stack.txt | count_lines)" \
    '[calls.c;leaf]|1: 281' '[calls.c;leaf:2 @ calls.c;note]|2: 180'

./calls plain >plain.txt
expect_counts "plain samples are divided by the length of their block" \
    "$(profile_of calls plain.txt | count_lines)" \
    "[calls.c;leaf:2 @ calls.c;note]|2: $((180 * 16))" "[other]|1: $((80 * 16))" \
    "[forward]|2: $((120 * 16)) calls.c;leaf:$((120 * 16))"

read -ra use <<<"$(hotline flags --cc "$GCC" profile=calls.prof source-root=. verbose)"
message=$("$GCC" -O2 "${use[@]}" -c calls.c -o optimised.o 2>&1)
expect_match "the plugin applies the profile" '7 current \(1 never ran\)' "$message"

build_traced split "$GXX" -O2 "${probes[@]}" split.cc
expect_match "GCC split the function" 'guardedi\.part' "$(nm split)"
expect_counts "a split-off part continues the body that was inlined" "$(profile_of split | count_lines)" \
    '[work:3 @ _Z5firsti:2 @ split.cc;_ZL7guardedi]|1: 200' \
    '[work:3 @ _Z5firsti:2 @ split.cc;_ZL7guardedi]|3: 50' \
    '[work:4 @ _Z6secondi:2 @ split.cc;_ZL7guardedi]|3: 100' \
    '[work:3 @ _Z5firsti]|3: 200 split.cc;_ZN12_GLOBAL__N_17CounterC2Ei:200'

"$GCC" -O2 -fPIC "${probes[@]}" -c calls.c
for layout in -no-pie -Wl,-z,noseparate-code -Wl,--gc-sections -fuse-ld=gold -fuse-ld=lld; do
    have_linker_for "$layout" || continue
    build_traced linked "$GCC" calls.o "$layout"
    expect_counts "linked with $layout" "$(profile_of linked | count_lines)" \
        '[work]|5: 120 other:80 calls.c;leaf:40' '[work:3 @ calls.c;leaf:2 @ calls.c;note]|2: 60'
done

"$GCC" -shared calls.o -o libcalls.so
build_traced user "$GCC" -Wl,--no-as-needed,-z,now ./libcalls.so
expect_counts "a shared library is counted" "$(profile_of libcalls.so user.txt | count_lines)" \
    '[work]|4: 120' '[work]|5: 120 other:80 calls.c;leaf:40'

objcopy --dump-section .debug.hotline.probes=probes.bin calls
head -c -1 probes.bin >cut.bin
objcopy --update-section .debug.hotline.probes=cut.bin calls damaged
expect_failure "a damaged probe section is refused" 1 '^damaged\(.debug.hotline.probes\): offset [0-9]+: ' \
    profile_of damaged calls.txt
