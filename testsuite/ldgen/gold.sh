# shellcheck shell=bash
require_tool ld.gold
# shellcheck source=../lib/linkers.sh
source "$TESTSUITE/lib/linkers.sh"

ldgen --traces app.traces --format gold -o order app.o
links_in_order "gold's list" -fuse-ld=gold -Wl,--section-ordering-file,order
"$GCC" app.o -o previous
ldgen --traces app.traces --format gold -o order previous
links_in_order "gold's list from a binary" -fuse-ld=gold -Wl,--section-ordering-file,order
