# hotline optimize with Make and with scripts, and what it leaves behind.
require_tool ccache
source "$TESTSUITE/lib/optimizing.sh"

new_project make && write_makefile
mkdir data && echo mine >data/notes && echo mine >main.d
expect_optimized Make --build make --train './app 50' --measure "$SLOW_BASELINE" --test './app 1 >tested'
expect_match 'the faster build is named' '% faster' "$(<out/verdict)"
expect_match 'a short workload is repeated' 'samples in ([2-9]|[0-9]{2,}) runs' "$(<messages)"
expect_match "the build's output is in the log" 'main\.c' "$(<out/log)"
expect_no_match 'and not on the screen' 'main\.c' "$(cat messages verdict)"
check 'the report is there' grep -q mix out/report.html
check 'and the order' grep -q work out/order.ld
check 'the tree has the optimised program' cmp app out/optimized/app
check_not 'which is not the baseline' cmp -s app out/baseline/app
check 'and is up to date' make -q
expect_equal 'it computes the same' "$(out/baseline/app 1)" "$(<tested)"
check 'it fits its profile' hotline check --min 100 out/profile app
expect_equal "the user's files are still there" 'mine mine' "$(cat data/notes main.d | xargs)"
rm app ./*.o
make CC="gcc $(<out/flags)"
check 'the flags repeat the build' cmp app out/optimized/app
gcc -O2 main.c core.c -o plain
expect_equal "the baseline has the plain build's code" "$(objdump -d --disassemble=work plain | grep -c '^ ')" \
    "$(objdump -d --disassemble=work out/baseline/app | grep -c '^ ')"
rm app ./*.o
expect_optimized 'a second run' --build make --train './app 50'
check 'which keeps the profile before it' test -s out/profile.old
expect_optimized 'a third, in a tree that the second has built' --build make --train './app 50' \
    --option unsampled=size --measure "$SLOW_BASELINE"
expect_match 'options reach the plugin' 'unsampled=size' "$(<out/flags)"

new_project cached && write_makefile
export CCACHE_DIR=$TOP/ccache
unset CCACHE_DISABLE # DejaGnu sets it
mkdir masquerade && ln -s "$(command -v ccache)" masquerade/gcc
CC="ccache $(command -v gcc) -DFROM_CC" expect_optimized 'CC with a cache and a path' --build make --train './app 50'
expect_match 'its other words are kept' -DFROM_CC "$(<out/log)"
PATH=$PWD/masquerade:$PATH expect_optimized 'a cache that goes by the name of gcc' --build make --train './app 50'

new_project script
# shellcheck disable=SC2016 # the build expands it
expect_optimized 'a script that sets its own PATH' --train './a.out 50' \
    --build 'PATH=/usr/bin:/bin; [ -f a.out ] || $CC -O2 main.c core.c'

new_project lazy && write_makefile
# shellcheck disable=SC2016 # the build expands these
expect_optimized "a program that is linked by its first run, as libtool's can be" --train 'sh run' \
    --build 'make main.o core.o && echo "[ -f app ] || $CC main.o core.o -o app; ./app 50" >run'
