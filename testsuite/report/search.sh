# shellcheck shell=bash
# The page's search, in Chromium.
require_tool chromium node
# shellcheck source=testsuite/lib/reporting.sh
. "$TESTSUITE/lib/reporting.sh"

write_store_report
hotline report -o profile-only.html store.prof

# Without stacks, the smallest frames are never made.
awk 'BEGIN {
    printf "main:90000000:1\n 1: 90000000"
    for (i = 1; i <= 40; i++) printf " rare%d_:1", i
    for (i = 1; i <= 40; i++) printf "\nrare%d_:%d:1\n 1: %d", i, i ^ 3, i ^ 3
    print ""
}' >flat.prof
hotline report -o flat.html flat.prof
browse search
