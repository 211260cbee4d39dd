# shellcheck shell=bash
# A converted profile knows the distinct samples behind it, and where it came from.
# shellcheck source=testsuite/lib/converting.sh
. "$TESTSUITE/lib/converting.sh"
read -ra probes <<<"$(hotline flags --cc "$GCC" probes source-root=.)"
cp "$INPUTS/calls.c" .
cat >ident.s <<'END'
.ident "clang version 7 (/home/somebody/src)"
.ident "written by somebody"
.section .note.GNU-stack
END
build_traced calls "$GCC" -O2 -no-pie -g "${probes[@]}" calls.c ident.s
id=$(readelf -n calls | awk '/Build ID/ { print $3 }')

# ranges FUNCTION...: one sample, which runs the first instruction of each.
ranges() {
    local name address
    for name; do
        address=$(nm calls | awk -v name="$name" '$3 == name { print $1 }')
        printf ' 0x%s/0x0/P/-/-/0 0x0/0x%s/P/-/-/0' "$address" "$address"
    done
    echo
}

# samples_by_function ARGUMENT...
samples_by_function() {
    profile_of calls "$@" | awk '$4 == "function-samples" { print $6 "=" $5 }' | xargs
}

{
    ranges other other other
    ranges other once
    ranges once
    echo 5
    ranges other
} >few.txt
expect_equal "a sample counts once for each function that it touches" "once=2 other=7" \
    "$(samples_by_function few.txt)"
expect_equal "likewise by line" "once=2 other=7" "$(samples_by_function --lines few.txt)"
expect_equal "inputs add up" "once=4 other=14" "$(samples_by_function few.txt few.txt)"

profile_of calls few.txt >few.prof
expect_match "the total is stored" ': total-samples 8$' "$(<few.prof)"
expect_match "and the build id and the compilers" ": binary 8 $id GCC: .*; clang version 7$" \
    "$(<few.prof)"
expect_no_match "but no path, and no other .ident" "somebody|$PWD" "$(<few.prof)"

address=$(nm calls | awk '$3 == "other" { print $1 }')
printf ' %s\n' "$address" "$address" "$address" >three.txt
expect_equal "plain samples are counted as they are" other=3 "$(samples_by_function three.txt)"
check "the order of the inputs does not matter" \
    cmp <(profile_of calls calls.txt few.txt) <(profile_of calls few.txt calls.txt)

hotline convert --binary calls --to preagg -o few.preagg few.txt
expect_no_match "pre-aggregated records have no samples" ' (total-|function-)?samples' \
    "$(profile_of calls few.preagg)"
expect_match "so beside others they make lower bounds" ': unknown-samples$' \
    "$(profile_of calls few.preagg few.txt)"
