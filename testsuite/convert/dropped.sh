# shellcheck shell=bash
# What does not reach the profile is counted by reason.
# shellcheck source=testsuite/lib/converting.sh
. "$TESTSUITE/lib/converting.sh"
read -ra probes <<<"$(hotline flags --cc "$GCC" probes)"
printf '#include <stdio.h>\nint main(void) { return puts(""); }\n' >app.c
"$GCC" -O2 -no-pie "${probes[@]}" app.c -o app

symbol() {
    nm app | awk -v name="$1" '$3 == name { print $1 }'
}

# range COUNT FIRST LAST
range() {
    printf '%d\n 0x%s/0x0/P/-/-/0 0x0/0x%s/P/-/-/0\n' "$1" "$3" "$2"
}

main=$(symbol main) start=$(symbol _start)
plt=$(objdump -d app | awk '/<puts@plt>:/ { print $1 }')
{ range 1 "$main" "$main" && range 20 "$plt" "$plt"; } >stubs.txt
expect_match "the PLT is no loss" ' 1 mapped and 0 dropped$' \
    "$(profile_of app stubs.txt 2>&1 >/dev/null)"
{ range 300 "$start" "$start" && range 4000 "$main" "$start"; } >lost.txt
expect_match "other ranges are dropped, each for its reason" \
    ' 1 mapped and 4300 dropped \(300 in functions without probes, 4000 not within one function\)$' \
    "$(profile_of app stubs.txt lost.txt 2>&1 >/dev/null)"
objcopy --rename-section .plt=.stubs --rename-section .plt.sec=.stubs2 app renamed
expect_match "as is code without a symbol" ' 20 dropped \(20 outside any function\)$' \
    "$(profile_of renamed stubs.txt 2>&1 >/dev/null)"
