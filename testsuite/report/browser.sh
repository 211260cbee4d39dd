# shellcheck shell=bash
# The page as a whole, in Chromium: markup in names, the sections' figures, and a large profile.
require_tool chromium node
# shellcheck source=testsuite/lib/reporting.sh
. "$TESTSUITE/lib/reporting.sh"

markup='</script><!--<img/src=x/onerror=document.title=1>"\é'
printf '%s\n' "$markup:750:1" ' 1: 750' >markup.prof
hotline report -o small.html nested.prof markup.prof build.remarks run.traces before after

awk 'BEGIN { for (i = 1; i <= 100000; i++) printf "f%d:%d:1\n 1: %d\n", i, 1e7 / i, 1e7 / i }' >large.prof
hotline report -o large.html large.prof
hotline report -o remarks.html build.remarks
hotline report -o traces.html run.traces before
MARKUP=$markup browse whole-page
