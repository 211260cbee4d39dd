# shellcheck shell=bash
# For tests that run what the manual shows.

# code_blocks PAGE LANGUAGE: prints the page's fenced blocks in that language, and fails if none.
code_blocks() {
    awk -v fence='```' -v language="$2" '
        $0 == fence { inside = 0 }
        inside { print; found = 1 }
        $0 == fence language { inside = 1 }
        END { exit !found }' "$TESTSUITE/../$1"
}

# The manual says gcc and g++; this makes them the compilers under test.
use_compilers_by_plain_names() {
    local directory=$PWD/compilers
    mkdir "$directory"
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$(command -v "$GCC")" >"$directory/gcc"
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$(command -v "$GXX")" >"$directory/g++"
    chmod +x "$directory"/*
    PATH=$directory:$PATH
}
