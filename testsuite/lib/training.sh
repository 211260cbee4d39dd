# shellcheck shell=bash disable=SC2046
# For tests that train a program and look at what its profile makes of it.  They may set $compiler.

# with 'PLUGIN_OPTION...' ARGUMENT...: runs the compiler at -O2 with the plugin.
with() {
    # shellcheck disable=SC2086 # a list of words
    "${compiler:-$GCC}" -O2 -fchecking $(hotline flags --cc "$GCC" $1) "${@:2}"
}

# train ARGUMENT...: builds `trained` with counters, and records one run of it in app.prof.
train() {
    with instrument "$@" -o trained
    hotline record -o app.prof -- ./trained >trained.out
}

# as_samples EXACT_PROFILE: the same counts, as a long recording might have given them.
as_samples() {
    grep -v '^# hotline' "$1"
}

# code_of FILE FUNCTION: the disassembly of a function, with its clones and cold parts.
code_of() {
    objdump -dr --no-show-raw-insn "$1" |
        awk -v name="$2" '/^[0-9a-f]+ <.*>:$/ { wanted = $2 ~ "^<" name "[.>]" } wanted'
}

# count_in FILE FUNCTION PATTERN: how many lines of it match.
count_in() {
    local code
    code=$(code_of "$1" "$2")
    if [[ $code ]]; then
        grep -cE "$3" <<<"$code" || true
    else
        echo "no function $2"
    fi
}

# calls FILE CALLER CALLEE: how often the one calls the other or a clone of it, in a linked program.
calls() {
    count_in "$1" "$2" "(call|jmp) .*<$3(\.[a-z_]+\.[0-9]+)*>"
}
