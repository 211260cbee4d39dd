# shellcheck shell=bash
# What the tests of ldgen share.

# traces [LABEL=]WEIGHT:NAME,NAME...: prints a trace file with one trace for each argument.
traces() {
    local trace head
    printf '%s\n' :temporal_prof_traces $# $#
    for trace; do
        head=${trace%%:*}
        [[ $head != *=* ]] || echo "# label: ${head%=*}"
        printf '%s\n' "${head#*=}" "${trace#*:}"
    done
}

# symbols_in BINARY SECTION: the functions and data there, by address, on one line.
symbols_in() {
    objdump -t "$1" | awk -F '\t' -v section="$2" '
        $1 ~ / [FO] / && substr($1, 26) == section {
            print substr($1, 1, 16), substr($2, 18)
        }' | sed -E 's/^(.{17}) *(\.hidden )?/\1/' | LC_ALL=C sort | cut -c 18- | paste -sd ' '
}

# ordered BINARY: what the script placed.
ordered() {
    symbols_in "$1" .text.ordered
}

# order_of BINARY NAME...: just these functions, by address.
order_of() {
    nm -n "$1" | cut -c 20- | grep -xF "$(printf '%s\n' "${@:2}")" | paste -sd ' '
}

# have_new_ld: links bin/ld, for -Bbin, to a GNU ld that has --section-ordering-file.  That is
# $NEW_LD, or else the compiler's own.  If it is too old, that is reported.
have_new_ld() {
    local linker=${NEW_LD:-$("$GCC" -print-prog-name=ld)}
    if [[ $("$linker" --help) != *--section-ordering-file* ]]; then
        skip_part 'needs GNU ld 2.43 as ld or NEW_LD'
        return 1
    fi
    mkdir bin && ln -s "$(command -v "$linker")" bin/ld
}

# sized_functions NAME=BYTES...: prints assembly for functions of those sizes, which cannot be run.
sized_functions() {
    local function name
    for function; do
        name=${function%=*}
        printf '%s\n' ".section .text.$name,\"ax\"" ".globl $name" ".type $name,%function" \
            "$name: .skip ${function#*=}" ".size $name,.-$name"
    done
    echo '.section .note.GNU-stack,"",%progbits'
}

# flat_profile NAME=COUNT...: prints a profile in which the functions call nothing.
flat_profile() {
    local function
    for function; do
        printf '%s:%d:1\n 1: %d\n' "${function%=*}" "${function#*=}" "${function#*=}"
    done
}

# address_of BINARY NAME: in decimal.
address_of() {
    echo $((16#$(nm "$1" | awk -v name="$2" '$3 == name { print $1 }')))
}

# c_functions NAME...: prints a C function for each name.
c_functions() {
    local name
    for name; do
        echo "__attribute__((noipa)) int $name(int x) { return x + ${#name}; }"
    done
}
