# shellcheck shell=bash
# Line-based profiles, from binaries that have only debug info.
# shellcheck source=testsuite/lib/converting.sh
. "$TESTSUITE/lib/converting.sh"
cp "$INPUTS"/{calls.c,split.cc} .

build_traced calls "$GCC" -O2 -g calls.c
profile_of calls >calls.prof
counts=$(count_lines <calls.prof)
expect_counts "lines count from the declaration, and inlinees nest" "$counts" \
    'calls.c;leaf:2 @ calls.c;note|2: 281' 'calls.c;leaf:2 @ calls.c;note|3: 180'
expect_counts "a line that has code and no samples is 0" "$counts" 'calls.c;leaf|4: 0'
expect_counts "calls and tail calls have targets" "$counts" \
    'work|5: 120 other:80 calls.c;leaf:40' 'forward|3: 120 calls.c;leaf:120'
expect_match "the head counts the calls" '^calls.c;leaf:[0-9]+:281$' "$(cat calls.prof)"

build_traced split "$GXX" -O2 -g split.cc
expect_counts "C++ functions have linkage names, static or not" "$(profile_of split | count_lines)" \
    '_Z5firsti:2 @ split.cc;_ZL7guardedi|2: 200' '_Z5firsti:3 @ _Z5twiceIiET_S0_|2: 200' \
    'split.cc;_ZN12_GLOBAL__N_17CounterC2Ei|0: 200'

mkdir -p src build
cp calls.c src/
read -ra plugin <<<"$(hotline flags --cc "$GCC" probes source-root=.)"
(cd build && build_traced rooted "$GCC" -O2 -g "${plugin[@]}" ../src/calls.c)
expect_counts "paths are the plugin's, if it was used" \
    "$(profile_of build/rooted --lines build/rooted.txt | count_lines)" \
    'src/calls.c;leaf:2 @ src/calls.c;note|3: 180'

# ---- Separate debug files ----

objcopy --only-keep-debug --compress-debug-sections calls calls.debug
objcopy --strip-all calls stripped
expect_failure "a stripped binary is refused" 1 'neither probes nor debug info' \
    profile_of stripped calls.txt
expect_same_file "--debug-file" calls.prof <(profile_of stripped --debug-file calls.debug calls.txt)
expect_failure "another binary's debug file is refused" 1 'not the debug file of stripped' \
    profile_of stripped --debug-file split calls.txt
objcopy --add-gnu-debuglink=calls.debug stripped linked
expect_same_file "a debug link" calls.prof <(profile_of linked calls.txt)
id=$(readelf -n calls | awk '/Build ID/ { print $3 }')
install -D calls.debug "debug/.build-id/${id:0:2}/${id:2}.debug"
expect_same_file "by build id" calls.prof <(HOTLINE_DEBUG_PATH=debug profile_of stripped calls.txt)

# ---- Inline stacks agree with addr2line -i ----

addr2line_stacks() {
    each_instruction "$1" | addr2line -a -f -i -e "$1" | awk '
        function finish() { if (stack != "") print stack; stack = "" }
        /^0x/ { finish(); next }
        { name = $1; sub(/\..*/, "", name); getline
          if (!sub(/^.*unit[0-9]\.c:/, "") || $1 + 0 == 0) next
          stack = stack == "" ? name "|" ($1 - 100) : name ":" ($1 - 100) " @ " stack }
        END { finish() }' | LC_ALL=C sort -u
}

compare_with_addr2line() {
    each_instruction "$2" | as_runs >"$2.txt"
    counts=$(profile_of "$2" | count_lines)
    expect_same_file "$1: as addr2line" <(addr2line_stacks "$2") \
        <(sed -E 's/unit[0-9].c;//g; s/: [0-9]+.*//' <<<"$counts" | LC_ALL=C sort -u)
    expect_match "$1: statics have the file they were declared in" \
        '^unit2.c;local:3 @ unit2.c;middle:3 @ unit2.c;inner\|4: 1$' "$counts"
}

unit=1
for debug in -gdwarf-4 -gdwarf-5 -g0 "-g -gz"; do
    cp "$INPUTS/nested.c" "unit$unit.c"
    # shellcheck disable=SC2086
    "$GCC" -O2 -fPIC $debug -DUNIT=$unit -c "unit$unit.c"
    unit=$((unit + 1))
done
"$GCC" -shared -gz unit?.o -o mixed
compare_with_addr2line "DWARF 4, 5, none and compressed" mixed
expect_no_match "code without debug info is left out" entry3 "$counts"

for unit in 1 2; do
    "$GCC" -O2 -fPIC -g -flto -DUNIT=$unit -c "unit$unit.c"
done
"$GCC" -O2 -g -flto -shared unit[12].o -o whole
compare_with_addr2line LTO whole

"$GCC" -O2 -fPIC -shared -g -DUNIT=2 unit2.c -o joined
"$GCC" -O2 -fPIC -shared -g -gsplit-dwarf -DUNIT=2 unit2.c -o apart
each_instruction joined | as_runs >joined.txt
expect_same_file "split DWARF" <(profile_of joined | grep -v ': binary ') \
    <(profile_of apart joined.txt | grep -v ': binary ')
