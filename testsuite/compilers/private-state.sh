# shellcheck shell=bash
# The plugin notices when a use of GCC's private state has no effect, and the manual lists each use.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"
top=$TESTSUITE/..

sed -En 's/^USE\(([a-z_]+),.*/\1/p' "$top/gcc-plugin/gcc/private_state.def" | sort >uses
check "there are uses" test -s uses
expect_same_file "each is verified somewhere" uses \
    <(grep -rhoE --include='*.cc' 'PrivateState::\w+' "$top/gcc-plugin" | cut -d: -f3 | sort -u)
# shellcheck disable=SC2016 # these are Markdown's backquotes
expect_same_file "each is in the manual" uses \
    <(sed -En '/^## GCC.s private state/,/^## /s/^\| `([a-z_]+)` .*/\1/p' "$top/docs/internals.md" | sort)

g++ -shared -fPIC -fno-rtti -isystem "$("$GCC" -print-file-name=plugin)/include" \
    "$SRCDIR/inputs/meddler.cc" -o meddler.so
cat >main.c <<'EOF'
int step(int n) { return n % 3 ? n + 1 : n + 2; }
int main(void) { for (volatile int n = 0; n < 1000;) n = step(n); }
EOF
train main.c

# meddled HOW FLAG...: the meddler is loaded first.
meddled() {
    # shellcheck disable=SC2046 # a list of words
    "$GCC" -O2 -fplugin=./meddler.so "-fplugin-arg-meddler-$1" \
        $(hotline flags --cc "$GCC" "${option:-profile=app.prof}") "${@:2}" main.c -o app
}
expect_equal "a pass that the plugin does not know may be renamed" "" "$(meddled rename=sink 2>&1)"
expect_failure "one that it steers may not" 1 'passes that the plugin steers.*\[pass_names: unswitch\]' \
    meddled rename=unswitch
expect_failure "nor one that it runs beside" 1 "pass .bbpart. not found" meddled rename=bbpart

rm app
expect_match "a hook that is not called gets a note" 'note: .*\[target_hooks\]' \
    "$(meddled bypass -Werror 2>&1)"
check "and the program is built" ./app
expect_failure "under -fchecking it is an error" 1 'error: .*\[target_hooks\]' meddled bypass -fchecking
with remarks=remarks main.c -o app
option=replay=remarks expect_failure "a link cannot go on with in_lto_p cleared" 1 'error: .*\[lto_flag\]' \
    meddled bypass -flto

check "GCC's inliner can be turned off at a link" \
    with profile=app.prof -flto -fdisable-ipa-inline main.c -o app
check "and so can the last pass on trees, for some functions" \
    with profile=app.prof -O3 -fdisable-tree-optimized=step main.c -o app
