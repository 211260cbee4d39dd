# shellcheck shell=bash
# The source of hot functions: of a C++ program with LTO and without -g, built beside its sources.
require_tool chromium node jq
# shellcheck source=testsuite/lib/reporting.sh
. "$TESTSUITE/lib/reporting.sh"
# shellcheck source=testsuite/lib/training.sh
. "$TESTSUITE/lib/training.sh"

compiler=$GXX source="../project/src/a game; 100%.cc" root=source-root=../project
mkdir -p project/{.git,src} out/.git # or the checkout that holds the test would be searched
cd out || exit
cp "$SRCDIR/inputs/listed.cc" "$source"
with "instrument $root" "$source" -o counted
hotline record -o exact.prof -- ./counted 10000
with "probes $root profile=exact.prof remarks=remarks" -flto "$source" -o app
hotline report -o exact.html exact.prof remarks app 2>messages
expect_match "the command says that the page holds source" "holds the source of . hot.*--no-source" "$(<messages)"
hotline report --no-source -o withheld.html exact.prof remarks app
expect_equal "which can be left out" "1 0" "$(grep -c 'a coin' exact.html) $(grep -c 'a coin' withheld.html)"

with "probes $root" "$source" -o probed
if [[ $(uname -m) == x86_64 ]] && hotline record --overhead 30 -o sampled.prof -- ./probed 60000000; then
    hotline report -o sampled.html sampled.prof remarks probed
else
    skip_part 'needs sampling'
fi
browse source

state='.profile.sources[0].state'
expect_equal "with nothing to lead there, the file is not found" missing "$(ask "$state" exact.prof app)"
expect_equal "unless its root is given" found "$(ask "$state" --source-root ../project exact.prof app)"
expect_failure "which has to exist" 2 "'nowhere' is not a directory" hotline report --source-root nowhere -o - exact.prof
mkdir src
seq 100 >"src/${source##*/}"
expect_equal "remarks tell it from another file of that name" found "$(ask "$state" exact.prof remarks app)"
hotline merge --to extbinary --md5 -o hashed.prof exact.prof
expect_equal "hashed names find their source" found "$(ask "$state" hashed.prof remarks app)"
printf '%s\n' 'main:70:1' ' 2: 70' ' 2.1: 30' >lines.prof
expect_equal "so does a profile of lines" "[[2,70]]" "$(ask '.profile.sources[0].counts | tojson' lines.prof remarks app)"

objcopy --only-keep-debug app app.debug
objcopy --strip-all --add-gnu-debuglink=app.debug app stripped
check_not "a stripped binary has no path" grep -qF 'a game' stripped
expect_equal "its debug file does" found "$(ask "$state" exact.prof remarks stripped)"
printf '\1short' >cut.bin
objcopy --update-section .debug.hotline.lines=cut.bin app damaged
expect_failure "a damaged section is named" 1 '^damaged\(.debug.hotline.lines\): offset' hotline report -o - exact.prof damaged

sed -i '1i // Three\n// more\n// lines.' "$source"
expect_equal "counts are not put beside lines that have moved" changed "$(ask "$state" exact.prof remarks app)"
with "probes $root" "$source" -o app
expect_equal "until the program is built again" found "$(ask "$state" exact.prof remarks app)"
sed -i 's/sink = 2;/if (sink) sink = 2;/' "$source"
with "probes $root" "$source" -o app
expect_equal "nor beside a function that has changed" stale "$(ask "$state" exact.prof remarks app)"
