# shellcheck shell=bash
# A function weighs what runs in it in the optimised build, whatever the profiled build had inlined.
# shellcheck source=../lib/ordering.sh
source "$TESTSUITE/lib/ordering.sh"

cp "$SRCDIR/inputs/inlined.c" app.c
read -ra instrument < <(hotline flags --cc "$GCC" instrument)
"$GCC" -O2 -fno-inline "${instrument[@]}" app.c -o counting
hotline record -o contexts.prof -- ./counting
hotline merge --flatten -o flat.prof contexts.prof
hotline merge --to extbinary --md5 -o hashed.prof contexts.prof

# expect_hot NAME EXPECTED PROFILE INPUT LINK_FLAG...: a trace has all the functions, and those that
# are hot leave it for the place after `never`.
expect_hot() {
    ldgen --profile "$3" --traces <(traces 1:main,host,step,mix,dispatch,by_pointer,called,never) \
        --hot 98 -o order.ld "$4" 2>summary
    "$GCC" -O2 "${@:5}" -Wl,-T,order.ld app.o -o app
    expect_equal "$1" "$2" "$(ordered app | sed 's/.*never //' | tr ' ' '\n' | sort | xargs)"
    check "$1, and it runs" ./app
}

"$GCC" -O2 -ffunction-sections -fno-inline -c app.c
expect_hot 'without inlining, each function has its own counts' 'by_pointer called mix' flat.prof app.o

"$GCC" -O2 -ffunction-sections -DINLINE -c app.c
for profile in {contexts,flat,hashed}.prof; do
    expect_hot "objects show what was inlined, with $profile" 'by_pointer called host' "$profile" app.o
done
expect_match 'no count is lost or doubled' 'found the code for 100.0%' "$(<summary)"
ldgen --profile flat.prof -o order.ld app.o
"$GCC" -Wl,-T,order.ld app.o -o app
expect_equal 'copies that nothing calls are left out' 'by_pointer called dispatch host main' \
    "$(ordered app | tr ' ' '\n' | sort | xargs)"

[[ $("$GCC" -dumpmachine) == x86_64* ]] || unsupported "the calls of a linked binary are read only for x86-64"
for flags in '-flto' '-flto -no-pie' '-fcf-protection -Wl,-z,ibtplt -shared' '-fno-plt -shared'; do
    read -ra words <<<"-ffunction-sections -fPIC $flags"
    "$GCC" -O2 "${words[@]}" -DINLINE -c app.c
    "$GCC" -O2 "${words[@]}" app.o -o previous
    expect_hot "a linked binary shows it too, with $flags" 'by_pointer called host' flat.prof previous \
        "${words[@]/-shared/-pie}"
done

# With the profile, GCC splits functions and gives their cold parts sections of their own.
read -ra optimise < <(hotline flags --cc "$GCC" profile=contexts.prof)
"$GCC" -O2 -flto "${optimise[@]}" app.c -o previous
ldgen --profile contexts.prof -o order.ld previous
"$GCC" -O2 -flto "${optimise[@]}" app.c -Wl,-T,order.ld -o app
expect_match 'a build with the profile and -flto is packed' '(^| )called( |$)' "$(ordered app)"
expect_no_match 'without its cold code' 'never|\.cold' "$(ordered app)"
check 'and runs' ./app
