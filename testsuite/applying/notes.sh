# shellcheck shell=bash
# A profile that does nothing says so, with the cause.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"

cat >main.c <<'EOF'
int work(int);
static __attribute__((noipa)) int rounds(int count) { return count * 1000; }
int main(int count, char **arguments) { int sum = 0; for (int i = rounds(count); i; i--) sum += work(i); return !sum; }
EOF
echo 'int work(int n) { int sum = 0; while (n--) sum += n % 3 ? 1 : n; return sum; }' >work.c
train main.c work.c
hotline record -o newer.prof -- ./trained twice

# said 'PLUGIN_OPTION...' ARGUMENT...
said() {
    with "$@" 2>&1
}
expect_equal "all is well" "" "$(said profile=app.prof main.c work.c -o app)"
expect_equal "all is well under -flto" "" "$(said profile=app.prof -flto main.c work.c -o app)"
expect_match "no -O" 'work.c: .*counts for 1 function here, but does nothing without -O' \
    "$(said profile=app.prof -O0 -Werror -c work.c)"
echo 'int unrelated(void) { return 0; }' >unrelated.c
expect_equal "no -O, where there are no counts" "" "$(said profile=app.prof -O0 -c unrelated.c)"

sed 's/work/labour/g; s/rounds/turns/g' main.c work.c >another.c
expect_match "another program" 'covers main, but none of the 2 other functions' \
    "$(said profile=app.prof another.c -o app)"
expect_match "another program under -flto" \
    'link: .* covers 1 of the 3 functions, with 0\.[0-9]% of its counts' \
    "$(said profile=app.prof -flto another.c -o app)"
expect_equal "a part of the same program with few counts" "" \
    "$(said profile=app.prof -flto -fPIC -shared main.c -o part.so)"

with profile=app.prof -flto -c main.c
with profile=newer.prof -flto -c work.c
expect_match "an object from an older profile" \
    '1 of 2 objects \(main.o\) was compiled with another profile' \
    "$(said profile=newer.prof -flto main.o work.o -o app)"
check "the program is still right" ./app
expect_match "also with flags that were written by hand" 'main.o\) was compiled with another profile' \
    "$(said "" -flto -fplugin-arg-hotline-profile=newer.prof main.o work.o -o app)"
with probes -flto -c main.c
expect_match "an object with no profile" '1 of 2 objects \(main.o\) was compiled without a profile' \
    "$(said profile=newer.prof -flto main.o work.o -o app)"
expect_match "a link with no profile" 'work.o\) was compiled with a profile, but the link has no profile=' \
    "$(said "" -flto main.o work.o -o app)"

sed -i 's/while (n--)/if (n > 5000) return 0; &/' work.c
echo 'int added(void) { return 1; }' >>work.c
messages=$(said "profile=app.prof verbose" -c work.c)
expect_match "verbose names a new function" 'work.c: added is not in the profile' "$messages"
expect_match "and a changed one" 'work.c: work has changed: [0-9]+ of its [0-9]+ probes' "$messages"

"$GCC" -O2 -flto -c main.c work.c
expect_match "objects that were compiled without the plugin" '2 of 2 objects .* without a profile' \
    "$(said profile=app.prof -flto main.o work.o -o app)"
sed -E '/^ !/!s/(: ?)[0-9]+/\10/g' app.prof >zeros.prof
expect_match "a profile of zeros" 'every count in .* is zero' "$(said profile=zeros.prof -c main.c)"
