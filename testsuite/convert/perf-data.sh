# shellcheck shell=bash
# Real recordings by perf, with the timer that every machine has.
# shellcheck source=testsuite/lib/converting.sh
. "$TESTSUITE/lib/converting.sh"
require_perf
read -ra probes <<<"$(hotline flags --cc "$GCC" probes)"

# Build ids come with the mappings: perf takes a second to collect them afterwards.
record() {
    perf record -q --buildid-mmap --no-bpf-event -e cpu-clock:u -F 2000 -o "$@"
}

"$GCC" -O2 -fno-omit-frame-pointer "${probes[@]}" -c "$INPUTS/spin.c"
"$GCC" spin.o -o spin

# expect_as_perf NAME BINARY DATA: the samples that perf finds in the program's functions are mapped.
expect_as_perf() {
    local count
    count=$(perf script -G -i "$3" -F ip,sym | grep -cE ' (spin|step|main)$')
    expect_match "$1" " $count mapped" "$(hotline convert --binary "$2" -o "$2.prof" "$3" 2>&1)"
    expect_match "$1: the loop is the hottest" '^\[(main:[0-9]+ @ )?spin\]' \
        "$(grep -m 1 -v '^#' "$2.prof")"
}

ln -s spin link
record stacks.data -g sh -c './link & ./spin; wait'
expect_as_perf "four processes at once, one through a link" spin stacks.data
expect_match "call stacks give contexts" '^\[main:[0-9]+ @ spin\]' "$(cat spin.prof)"
perf script -i stacks.data --show-mmap-events --show-task-events >stacks.txt
expect_same_file "perf script's own choice of fields" spin.prof <(profile_of spin stacks.txt)
mv spin renamed
expect_same_file "renamed since, and read from a pipe" spin.prof \
    <(profile_of renamed - < <(cat stacks.data))

for layout in -no-pie -Wl,-z,noseparate-code -fuse-ld=gold -fuse-ld=lld; do
    have_linker_for "$layout" || continue
    "$GCC" spin.o "$layout" -o spin
    record plain.data ./spin
    expect_as_perf "linked with $layout" spin plain.data
done

expect_failure "rebuilt since" 1 'rebuilt since' profile_of spin stacks.data
head -c 300 stacks.data >cut.data
expect_failure "half a file" 1 '^cut.data: perf' profile_of renamed cut.data
