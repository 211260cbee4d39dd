# Replaying what was recorded gives the same inlining, with and without -flto and -g.
# shellcheck source=../../lib/remarks.sh
source "$BENCH/../lib/remarks.sh"

for modifiers in '' +debug +lto +lto+debug; do
    build_variant "replayed$modifiers"
    decisions "$WORK/remarks$modifiers/remarks" >"$SCRATCH/before"
    decisions "$WORK/replayed$modifiers/remarks" >"$SCRATCH/after"
    count=$(wc -l <"$SCRATCH/before")
    ((count > 0)) || die "$PROGRAM: no decisions were recorded"
    at_most "replayed$modifiers: decisions of $count that do not recur" \
        "$(comm -23 "$SCRATCH"/{before,after} | wc -l)" $((count / 100))
    at_most "replayed$modifiers: decisions added" "$(comm -13 "$SCRATCH"/{before,after} | wc -l)" 0
done
