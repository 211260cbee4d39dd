# An installed Hotline does the main job on the example program, and the result computes the same.
# shellcheck disable=SC2046 # the flags are a list of words

make -s -C "$TESTSUITE/.." -o all install BUILD="$BUILD" GCC="$GCC" DESTDIR="$PWD/stage" PREFIX=/opt/h
PATH=$PWD/stage/opt/h/bin:$PATH
flags() {
    hotline flags --cc "$GCC" "$@"
}
expect_match "it uses the installed plugin" "^-fplugin=$PWD/stage/opt/h/lib/hotline/" "$(flags)"

cp "$TESTSUITE"/../docs/example/* .
"$GCC" -O2 $(flags instrument) ./*.c -lm -o instrumented
./instrumented generate 500 1 >training.log
./instrumented generate 2000 2 >measured.log
hotline record -o logq.prof -- ./train ./instrumented
hotline trace -o logq.traces -- ./train ./instrumented
"$GCC" -O2 -Werror $(flags profile=logq.prof) -c ./*.c
ldgen --traces logq.traces -o order.ld ./*.o
ldgen --traces logq.traces --format symbols -o order.txt ./*.o
"$GCC" ./*.o -Wl,-T,order.ld -lm -o optimised

./measure ./instrumented >expected
./measure ./optimised >actual
expect_match "the workload answers" '^GET /api/items/# +[1-9]' "$(<expected)"
expect_same_file "the optimised program answers the same" expected actual
check "its functions lie in the script's order" \
    awk -f "$TESTSUITE/bench/in-order.awk" <(objdump -t optimised) order.txt
check_not "and that check can fail" \
    awk -f "$TESTSUITE/bench/in-order.awk" <(objdump -t optimised) <(tac order.txt)

require_tool pkg-config
# shellcheck disable=SC2016 # these are Markdown's backquotes
sed -n '/^```c$/,/^```$/{/```/!p}' "$TESTSUITE/../docs/library.md" >library-example.c
"$GCC" library-example.c $(PKG_CONFIG_PATH=stage/opt/h/lib/pkgconfig pkg-config --cflags --libs hotline)
expect_match "the manual's example works with the installed library" '^[1-9][0-9]* read_record$' \
    "$(./a.out logq.prof)"
