# shellcheck shell=bash
require_tool ld.lld
# shellcheck source=../lib/linkers.sh
source "$TESTSUITE/lib/linkers.sh"

ldgen --traces app.traces --format symbols -o order app.o
links_in_order 'a list of symbols' -fuse-ld=lld -Wl,--fatal-warnings,--symbol-ordering-file,order
ldgen --traces app.traces -o order.ld app.o
links_in_order 'the script on lld' -fuse-ld=lld -Wl,-T,order.ld
