# The manual holds together: its links lead somewhere, the README lists every page, the messages
# that it explains are still given, and the README's commands work.
source "$TESTSUITE/lib/manual.sh"
top=$TESTSUITE/..

anchors() {
    sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

broken_links() {
    local page link file
    for page in "$top"/README.md "$top"/docs/*.md; do
        while read -r link; do
            file=${page%/*}/${link%%#*}
            [[ $link != '#'* ]] || file=$page
            [[ -e $file ]] && { [[ $link != *'#'* ]] || anchors "$file" | grep -qxF -- "${link#*#}"; } ||
                echo "${page##*/}: $link"
        done < <(grep -oE '\]\([^):]+\)' "$page" | tr -d ']()')
    done
}
expect_equal "every link leads somewhere" "" "$(broken_links)"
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
check "the README's commands work" bash -e <(code_blocks README.md sh)
expect_match "they give a profile" 'step' "$(<app.prof)"
expect_match "and an order" '\.text\.ordered.* step$' "$(objdump -t app)"
