# RE2: a library of regular expressions in C++, with several matching engines.
PACKAGE=re2 BINARY=driver EDITABLE='re2 util' MAIN_LOOP=
# Otherwise malloc returns each copy of the text to the kernel, which costs many page faults.
export MALLOC_TOP_PAD_=$((64 << 20))

# Debian's tarball lacks the generated tables, which are made from the package unicode-data.
prepare() {
    sed -i 's/^from six.moves //; s|^\(_UNICODE_DIR =\).*|\1 "/usr/share/unicode"|' re2/unicode.py
    make REBUILD_TABLES=1 re2/{perl_groups,unicode_casefold,unicode_groups}.cc
    cp "$WORKLOADS/re2-driver.cc" .
}

# shellcheck disable=SC2086 # these are lists of words
build() {
    make obj/libre2.a CXX="$CXX" CXXFLAGS="$FLAGS"
    $CXX $FLAGS -DNDEBUG -pthread -I. -o driver re2-driver.cc obj/libre2.a
}

# Source code, prose and markup, from two projects.
inputs() {
    fetch lua5.4 lua
    fetch pugixml pugixml
    cat lua/src/*.[ch] lua/doc/manual.html >training.txt
    cat pugixml/src/*pp pugixml/docs/{manual.html,*.adoc,samples/*.cpp} \
        pugixml/tests/test_{dom,xpath}*.cpp >measured.txt
    rm -r lua pugixml
}

train() {
    "$@" "$INPUTS/training.txt" 14 \
        find 'luaL_check\w+' find '(?i)garbage.collect(or|ion)' find '^\s*#\s*(if|ifdef|else)\b' \
        find '\b(error|warning|fail(ed|ure)?)\b' find '[\w.+-]+@[\w-]+\.[\w.]+' \
        find '\d+\.\d+\.\d+' find '\s+$' find '\p{Lu}\p{Ll}+ \p{Lu}' \
        extract '^#define\s+(\w+)(\([^)]*\))?\s+(.*)' extract '(\w+)->(\w+)' \
        extract '<a (name|href)="([^"]*)">' extract '/\*\s*(.*?)\s*\*/' \
        extract '\b(0x[0-9a-fA-F]+|\d+)\b' extract '^(\s*)(\w+) = (.*);$' \
        replace '<code>([^<]*)</code>' replace '\b([A-Z][A-Z_]{3,})\b' replace '( )\s+'
}

measure() {
    "$@" "$INPUTS/measured.txt" 12 \
        find 'xpath_\w+_set' find '(?i)utf-?(8|16|32)' find '^\s*(for|while|switch)\s*\(' \
        find '\b(allocat(e|or|ion)|memory|buffer)\b' find '[a-z]+ing\s+[a-z]+s\b' \
        find '.{100,}' find '[^\x00-\x7f]' find '\pL{12,}' \
        extract '^\s*#\s*include\s+([<"])([^>"]+)' extract '(\w+)::(\w+)' \
        extract '(https?)://([\w.-]+)(/[^\s"<]*)?' extract '"((?:[^"\\\n]|\\.)*)"' \
        extract '&(#\d+|[a-z]+);' extract '^\s*return ([^;]+);$' \
        replace '//\s*(.*)$' replace '\b([a-z]+)_t\b' replace '(\t)+'
}

# Groups in very long matches are left to the NFA; in short ones, two other engines find them.
untrained() {
    "$@" "$INPUTS/measured.txt" 24 \
        extract '(?s)<h2 id="([^"]*)">(.*?)</h2>(.*?)<div class="sect1">' \
        extract '(?s)namespace (\w+)\s*\{(.*?)\n\}'
}
