# shellcheck shell=bash
# What perf script prints on machines, in versions and for events that a test cannot count on.
# shellcheck source=testsuite/lib/converting.sh
. "$TESTSUITE/lib/converting.sh"
read -ra probes <<<"$(hotline flags --cc "$GCC" probes)"
cat >app.c <<'EOF'
volatile int sink;
__attribute__((noipa)) void leaf(void) { sink++; }
__attribute__((noipa)) void again(int n) { if (n) again(n - 1); else leaf(); sink++; }
int main(void) { again(2); return 0; }
EOF
"$GCC" -O1 "${probes[@]}" -pie -fPIE app.c -o app

# call_at CALLER CALLEE: the address of that call, which is five bytes long.
call_at() {
    echo $((0x$(objdump -d --disassemble="$1" app | sed -nE "s/^ *([0-9a-f]+):.*call.*<$2>/\1/p")))
}

leaf=$((0x$(nm app | awk '$3 == "leaf" { print $1 }'))) base=$((0x550000000000))
to_leaf=$(call_at again leaf) to_itself=$(call_at again again) from_main=$(call_at main again)
path='/a (b)/PERF_RECORD_MMAP/app'

# mappings [FIELDS]: a library has code at the same offsets as the program.
mappings() {
    printf '%sPERF_RECORD_MMAP2 7/7: [%#x(0x4000) @ 0 08:01 1 0]: r-xp %s\n' "${1-}" $base "$path" \
        "${1-}" $((base * 2)) /gone/lib.so
}

# result FORMAT ARGUMENT...: the profile and the summary for twenty samples that printf so prints.
result() {
    local i
    {
        mappings "${leading-}"
        # shellcheck disable=SC2059
        for ((i = 0; i < 20; i++)); do printf -- "$@"; done
    } | profile_of app - 2>&1
}

# expect_as NAME EXPECTED FORMAT ARGUMENT...
expect_as() {
    expect_equal "$1" "$2" "$(result "${@:3}")"
}

ip=$(printf ' %16x' $((base + leaf)))
plain=$(result '%s\n' "$ip")
expect_match "a plain sample" '20 samples read, 20 in the binary' "$plain"
expect_as "a physical address after the ip" "$plain" '%s%16x 4K\n' "$ip" 0x1234
expect_as "a data address with a symbol and a file" "$plain" \
    'page-faults: %16x x (/gone/lib.so)%s f(int (*)()) const (%s)\n' $((base * 2)) "$ip" "$path"
expect_as "registers and an instruction" "$plain" '%s ABI:2    AX:0x1 %16x insn: 48 01\n' "$ip" 0
expect_as "a tracepoint among the samples" "$plain" \
    '%16s     7 1.000000: syscalls:sys_exit_brk: 0x55d0\n%s\n' app "$ip"
expect_as "namespaces" "$plain" 'PERF_RECORD_NAMESPACES 7/7 - nr_namespaces: 1\n\t\t[0/net: 7/0x1]\n%s\n' "$ip"
for name in S 1 a:1:2; do
    printf '%16s %5d %16x\n' $name 7 $leaf >first.txt
    expect_match "the first thread is called $name" '1 in the binary' "$(profile_of app first.txt 2>&1)"
done

run=$(printf ' %#x/0x1/P/-/-/0  0x1/%#x/P/-/-/0 ' $((base + leaf)) $((base + leaf)))
branches=$(result '%s%s\n' "$ip" "$run")
expect_match "a sample with branches" ' 20 mapped' "$branches"
expect_as "fields around the branches" "$branches" '%s ABI:2    AX:0x1 %s ilen: 2 insn: 48 01%16x\n' "$ip" "$run" 0
expect_as "branches after a source line" "$branches" '%s\n  app.c:2%s\n' "$ip" "$run"
expect_as "branches after a stack and registers" "$branches" '\n\t%16x (%s)\n ABI:2    AX:0x1 %s\n' $leaf "$path" "$run"
expect_as "branches as offsets" "$branches" '%s %#x(%s)/0x1(x)/P/-/-/0  0x1(x)/%#x(%s)/P/-/-/0\n' \
    "$ip" $leaf "$path" $leaf "$path"

# stack DISTANCE: a format for a stack whose frames lie that far from their calls.
stack() {
    printf '\\t%16x f (%s)\\n' $leaf "$path" $((to_leaf + $1)) "$path" $((to_itself + $1)) "$path" \
        $((to_itself + $1)) "$path" $((from_main + $1)) "$path"
}

stacks=$(result "\n$(stack 5)")
expect_match "return addresses give a context" \
    '^\[main:[0-9]+( @ again:[0-9]+){3} @ leaf\]:[1-9]' "$stacks"
expect_as "so do return addresses less one" "$stacks" "\n$(stack 4)"
expect_as "and the addresses of the calls" "$stacks" "\n$(stack 0)"
expect_as "files with offsets" "$stacks" "\n$(stack 5 | sed 's/app)/app+0x1000)/g')"
expect_as "a deleted file" "$stacks" "\n$(stack 5 | sed 's/app)/app (deleted))/g')"
leading='#1 timer     7 ' expect_as "events of a thread whose name starts as a comment" "$stacks" \
    "#1 timer     7 \n$(stack 5)\n"
leading='12345 ' expect_as "a pid is no repeat count" "$stacks" "12345\n$(stack 5)\n"
leading='app ' expect_as "an empty stack is no error" "$stacks" "app \n\napp \n$(stack 5)\n"
expect_as "frames that are only marked as inlined, or repeated without a mark" "$stacks" \
    '\n\t%16x a (inlined)\n\t%16x leaf (inlined)\n\t%16x b (inlined)\n%b' $leaf $leaf $((to_leaf + 4)) \
    "$(printf '\\t%16x f (%s)\\n' $((to_itself + 4)) "$path" $((to_itself + 4)) "$path" \
        $((from_main + 4)) "$path" $((from_main + 4)) "$path")"
expect_match "an inlined frame of another file is not the program's" '20 samples read, 0 mapped' \
    "$(result '\n\t%16x copy+0x33 (inlined)\n\t%16x main (%s)\n' $leaf $((from_main + 4)) "$path")"

other_mappings='PERF_RECORD_MMAP -1/0: [0xffffffff81000000(0x1000000) @ 0xffffffff81000000]: x [kernel.kallsyms]_text
PERF_RECORD_MMAP2 34/34: [0x1000000(0x4000) @ 0 08:01 2 0]: r-xp /gone/other'
for name in '' 'app ' '12 34 ' 'worker 34 '; do
    expect_match "stacks with no pid and no file, among the mappings of others, of '$name'" '20 in the binary' \
        "$(result "$other_mappings\n$name\n$(stack 5 | sed 's/ f ([^\\]*//g')\n")"
done
