# shellcheck shell=bash
# Stripping takes the probes and their names out of a binary, and its debug file keeps them.
# shellcheck source=testsuite/lib/converting.sh
. "$TESTSUITE/lib/converting.sh"
read -ra probes <<<"$(hotline flags --cc "$GCC" probes source-root=.)"
read -ra for_llvm <<<"$(hotline flags --cc "$GCC" probes probe-sections=llvm source-root=.)"
cp "$INPUTS"/{calls.c,twins.cc} .

# What is left of a static function's name or path, and of Hotline's sections and symbols.
remains_in() {
    grep -aoE 'calls\.c;|twins\.cc;|;note|\.hotline|pseudo_probe' "$1" | sort -u | xargs
}

# expect_whole NAME BINARY TRACE
expect_whole() {
    profile_of "$2" "$3" >whole.prof
    expect_counts "$1" "$(count_lines <whole.prof)" \
        '[work]|5: 120 other:80 calls.c;leaf:40' '[work:3 @ calls.c;leaf]|1: 120'
    expect_match "$1: with its shapes" '^# hotline 1: shapes .*;leaf' "$(<whole.prof)"
}

"$GCC" -O2 -fPIC "${probes[@]}" -c calls.c
"$GXX" -O2 -fPIC "${probes[@]}" -Dwork=other_work -c twins.cc
build_traced app "$GXX" calls.o twins.o
expect_match "a build has names to lose" 'hotline.*calls.c;' "$(remains_in app)"
for command in strip 'strip -g' 'strip --strip-unneeded -R .comment -R .note' 'objcopy -S' eu-strip \
    llvm-strip-22; do
    have_tool "${command%% *}" || continue
    cp app bare
    $command bare
    expect_equal "$command leaves nothing" "" "$(remains_in bare)"
done
ar rc libboth.a calls.o twins.o
strip -g libboth.a
expect_equal "strip -g leaves nothing in an archive" "" "$(remains_in libboth.a)"
check "which still links" "$GXX" tracer.o libboth.a -lZydis -o from-archive

for linker in bfd gold lld; do
    have_tool "ld.$linker" || continue
    for option in -s -Wl,-S; do
        "$GXX" -shared "-fuse-ld=$linker" $option calls.o twins.o -o libbare.so
        expect_equal "$linker $option leaves nothing" "" "$(remains_in libbare.so)"
    done
    build_traced linked "$GXX" "-fuse-ld=$linker" -gz -Wl,--gc-sections calls.o twins.o
    expect_whole "$linker: compressed and collected" linked linked.txt
    expect_no_match "$linker: code that was dropped has no counts" 'scan.*:[1-9]' "$(profile_of linked)"
    "ld.$linker" -r -X calls.o twins.o -o partial.o
    build_traced from-partial "$GXX" partial.o
    expect_whole "$linker: through a partial link" from-partial from-partial.txt
    strip -g linked
    expect_equal "$linker: strip -g leaves no symbol of a group" "" "$(remains_in linked)"
done
if have_tool ld.gold; then
    build_traced linked "$GCC" -fuse-ld=gold -Wl,--compress-debug-sections=zlib-gnu calls.o
    expect_whole "sections that compression has renamed" linked linked.txt
fi
build_traced linked "$GCC" -O2 -flto -s "${probes[@]}" calls.c
expect_equal "-flto -s leaves nothing" "" "$(remains_in linked)"

mkdir shipped
objcopy --only-keep-debug --compress-debug-sections app app.debug
strip -o shipped/app app
expect_failure "a stripped binary says what it lacks" 1 'stripped.*--debug-file' \
    profile_of shipped/app app.txt
id=$(readelf -n app | awk '/Build ID/ { print $3 }')
install -D app.debug "debug/.build-id/${id:0:2}/${id:2}.debug"
HOTLINE_DEBUG_PATH=debug expect_whole "a debug file is found by build id" shipped/app app.txt
cp app.debug shipped
objcopy --add-gnu-debuglink=app.debug shipped/app
expect_whole "and by its link" shipped/app app.txt
if have_tool eu-strip; then
    eu-strip -f split.debug -o split app
    expect_whole "eu-strip's debug file" split app.txt
fi

# The assembly is what version 0.1.0 wrote.
"$GCC" -c "$INPUTS/probes-0.1.0.s" -o old.o
echo 'int old_sum(int); int work(void) { return old_sum(50); }' >new.c
build_traced mixed "$GCC" -O2 "${probes[@]}" new.c old.o
mixed_counts=('[work]|2: 1 old_sum:1' '[work:2 @ old_sum]|2: 50' '[work:2 @ old_sum:3 @ old.c;step]|1: 50')
expect_counts "a link with an object of 0.1.0" "$(profile_of mixed | count_lines)" "${mixed_counts[@]}"
objcopy --only-keep-debug mixed mixed.debug
objcopy -S --add-gnu-debuglink=mixed.debug mixed
expect_counts "and with half its probes in a debug file" "$(profile_of mixed | count_lines)" \
    "${mixed_counts[@]}"

"$GCC" -O2 -flto "${for_llvm[@]}" -c calls.c
build_traced for-llvm "$GCC" -O2 "${probes[@]}" calls.o
expect_match "probe-sections=llvm reaches an LTO link" ' \.pseudo_probe ' "$(objdump -h for-llvm)"
expect_whole "and is read" for-llvm for-llvm.txt
