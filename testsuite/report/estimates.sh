# shellcheck shell=bash
# The page tells estimates from counts, and partial stacks from whole ones.
require_tool chromium node
# shellcheck source=testsuite/lib/reporting.sh
. "$TESTSUITE/lib/reporting.sh"

write_store_report
printf '%s\n' '# hotline 1: exact' 'main:100:1' ' 1: 100 left:1 right:1' 'left:200:1' ' 1: 200 leaf:3' \
    'right:300:1' ' 1: 300 leaf:1' 'leaf:400:4' ' 1: 400' >exact.prof
hotline report -o exact.html exact.prof
browse estimates
