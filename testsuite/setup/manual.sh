# The manual holds together: its links and the sources' references to it lead somewhere, the README
# lists every page, the messages that it explains are still given, and the README's commands work.
source "$TESTSUITE/lib/manual.sh"
top=$TESTSUITE/..

# A comment in a fenced block looks like a heading.
# shellcheck disable=SC2016 # these are Markdown's backquotes
anchors() {
    sed -n '/^```/,/^```/!s/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

# resolves FILE[#ANCHOR]
resolves() {
    [[ -e ${1%%#*} ]] && { [[ $1 != *'#'* ]] || grep -qxF -- "${1#*#}" <(anchors "${1%%#*}"); }
}

# broken_links PAGE...
broken_links() {
    local page link
    for page; do
        while read -r link; do
            [[ $link != '#'* ]] || link=${page##*/}$link
            (cd "${page%/*}" && resolves "$link") || echo "${page##*/}: $link"
        done < <(grep -oE '\]\([^):]+\)' "$page" | tr -d ']()')
    done
}

# broken_references PATH...: the pages and anchors that these sources name and the manual lacks.
broken_references() {
    local file reference
    while IFS=: read -r file reference; do
        (cd "$top" && resolves "$reference") || echo "${file#"$top"/}: $reference"
    done < <(grep -rIHoE 'docs/[a-z-]+\.md(#[a-z0-9_-]+)?' "$@")
}

expect_equal "every link leads somewhere" "" "$(broken_links "$top"/README.md "$top"/docs/*.md)"
printf '%s\n' '# Here' '```sh' '# code' '```' '[a](#here) [b](#code) [c](gone.md)' >planted.md
expect_equal "and that check can fail" $'planted.md: planted.md#code\nplanted.md: gone.md' \
    "$(broken_links ./planted.md)"

expect_equal "every page that a source names exists" "" \
    "$(broken_references "$top"/{Makefile,.ci,.packaging,docs,gcc-plugin,ldgen,profile-io,testsuite})"
printf 'See docs/%s.\n' reference.md#limits reference.md#gone gone.md >planted.txt
expect_equal "and so can that one" 2 "$(broken_references planted.txt | wc -l)"

expect_equal "the README lists every page" "$(cd "$top" && printf '%s\n' docs/*.md)" \
    "$(sed -En 's/^\| \[[^]]*\]\(([^)]*)\).*/\1/p' "$top/README.md" | sort)"

strings "$BUILD"/bin/* "$BUILD"/lib/hotline/*/*.{so,a} >messages
# shellcheck disable=SC2016 # these are Markdown's backquotes
grep -E '^\| `' "$top/docs/troubleshooting.md" | cut -d'|' -f2 | grep -oE '`[^`]+`' | tr -d '`' |
    sed 's/ \.\.\. /\n/g' >explained
check "some messages are explained" test -s explained
expect_equal "each is one that Hotline gives" "" \
    "$(while read -r part; do grep -qF -- "$part" messages || echo "$part"; done <explained)"

use_compilers_by_plain_names
cat >app.c <<'EOF'
#include <time.h>
__attribute__((noipa)) int step(int n) { return n % 3 ? n + 1 : n / 2 + 7; }
int main(void)
{
    for (int n = 0; clock() < CLOCKS_PER_SEC / 3;)
        for (int i = 0; i < 1000000; i++)
            n = step(n);
}
EOF
hotline() {
    [[ $1 != optimize ]] || set -- "$@" --record-time 1 --measure-time 0
    command hotline "$@"
}
export -f hotline
check "the README's commands work" bash -e <(code_blocks README.md sh)
check "they give a verdict" test -s optimized/verdict
expect_match "and a profile" 'step' "$(<app.prof)"
expect_match "and an order" '\.text\.ordered.* step$' "$(objdump -t app)"
