# shellcheck shell=bash
# Names, narrow screens, the keyboard and the zoom, in Chromium.
require_tool chromium node
# shellcheck source=testsuite/lib/reporting.sh
. "$TESTSUITE/lib/reporting.sh"

write_store_report
browse layout
