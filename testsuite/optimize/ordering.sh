# hotline optimize links with an order if the code that runs is spread thinly, and only then.
source "$TESTSUITE/lib/optimizing.sh"

# Each function that runs is followed by 64 KiB that does not.
new_sparse_project() {
    new_project "$1"
    for i in {1..24}; do
        echo "__attribute__((noipa)) void used_$i(void) { __asm__(\"nop\"); }"
        echo "__attribute__((noipa)) void idle_$i(void) { __asm__(\".fill 65536\"); }"
        echo "__attribute__((constructor)) void start_$i(void) { used_$i(); }"
    done >sparse.c
    write_makefile
    echo 'app: sparse.o' >>Makefile
}

# The distance from the first function that runs to the last, in KiB.
spread() {
    nm -n -t d "$1" | awk '/ used_/ { last = $1; first = first ? first : $1 } END { print int((last - first) / 1024) }'
}

new_sparse_project 'with a space'
expect_optimized 'a sparse program' --build make --train './app 50' --measure "$SLOW_BASELINE"
expect_match 'is ordered' 'ordered the functions, so that app touches' "$(<messages)"
check 'its functions were apart' test "$(spread out/optimized/app)" -gt 1000
check 'and are together' test "$(spread app)" -lt 64
expect_equal 'which took only a link' 2 "$(grep -c -- '-c .*sparse.c' out/log)"
rm app ./*.o
# shellcheck disable=SC2046 # a list of words
gcc -O2 $(<out/flags) -c main.c core.c sparse.c && gcc -O2 $(<out/flags) -o app main.o core.o sparse.o
check 'the flags repeat that' cmp app out/ordered/app

new_sparse_project once
expect_optimized 'a build that cannot be run twice' --build 'mkdir b && make && gcc -O2 -c main.c -o b/x.o' \
    --train './app 50' --measure "$SLOW_BASELINE"
check 'is ordered too' test "$(spread app)" -lt 64

new_sparse_project harmful
expect_optimized 'an order that does harm' --build make --train './app 50' \
    --measure "$SLOW_BASELINE; ! cmp -s app out/ordered/app || sleep 0.2"
expect_match 'is dropped' 'the order makes the program slower' "$(<messages)"
check 'from the program' test "$(spread app)" -gt 1000
rm app ./*.o
make CC="gcc $(<out/flags)"
check 'and from the flags' cmp app out/optimized/app

new_sparse_project refused
expect_optimized 'an order that breaks the build' --build 'make && ! grep -qF .text.ordered app' --train './app 50'
expect_match 'is dropped too' 'the build fails with the order' "$(<messages)"

new_sparse_project edited
expect_failure 'an edit before the link with the order' 1 'core.c has changed since the baseline' \
    optimize --build make --train './app 50; ! cmp -s app out/optimized/app || sed -i s/50000/500/ core.c'

new_project small && write_makefile
expect_optimized 'a small program' --build make --train './app 50'
expect_no_match 'is left unordered' '\.text\.ordered' "$(readelf -SW app)"
