# Replaying what was recorded gives the same inlining, with and without -flto and -g.
# shellcheck source=../../lib/remarks.sh
source "$BENCH/../lib/remarks.sh"

for modifiers in '' +debug +lto +lto+debug; do
    build_variant "replayed$modifiers"
    decisions "$WORK/remarks$modifiers/remarks" >"$scratch/before"
    decisions "$WORK/replayed$modifiers/remarks" >"$scratch/after"
    count=$(wc -l <"$scratch/before")
    ((count > 0)) || die "$PROGRAM: no decisions were recorded"
    at_most "replayed$modifiers: decisions of $count that do not recur" \
        "$(comm -23 "$scratch"/{before,after} | wc -l)" $((count / 100))
    at_most "replayed$modifiers: decisions added" "$(comm -13 "$scratch"/{before,after} | wc -l)" 0
done
