# shellcheck shell=bash
# Static functions keep their counts when their file is renamed or split, and take no stranger's.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"

mkdir .git
hot='static __attribute__((noipa)) int step(int n) { return n / 7; }
static __attribute__((noipa)) int spare(int n) { return n / 9; }'
echo "$hot
int busy(int n) { return n < 0 ? spare(n) : step(n); }" >first.c
echo "$hot
int idle(int n) { return step(n) + spare(n); }" >second.c
echo 'static int get(int n) { return n / 3; } static int put(int n) { return n / 5; }
int (*const table[])(int) = {get, put};' >table.c
echo 'int busy(int); extern int (*const table[])(int);
int main(void) { int sum = 0; for (int i = 0; i < 1000; i++) sum += busy(i) + table[0](i); return !sum; }' >main.c
train first.c second.c table.c main.c
hotline merge --to extbinary -o indexed.prof app.prof

# placed FILE: where its static functions go.
placed() {
    with "profile=$profile" -c "$1" -o placed.o
    objdump -h placed.o | sed -En 's/.* \.text\.([a-z.]+)\.h[0-9a-f]{8} .*/\1/p' | sort | xargs
}

mkdir deeper
mv first.c deeper/renamed.c
mv second.c other.c
mv table.c operations.c
{ echo "$hot" && echo 'int fresh(int n) { return step(n) + spare(n); }'; } >stranger.c
for profile in app.prof indexed.prof; do
    expect_equal "$profile: by its callers" "hot.step unlikely.spare" "$(placed deeper/renamed.c)"
    expect_equal "$profile: by its names" "hot.get unlikely.put" "$(placed operations.c)"
    expect_equal "$profile: not where two files fit" "spare step" "$(placed stranger.c)"
done
mkdir tools && cp stranger.c tools/first.c
expect_equal "nor in a stranger whose path ends alike" "spare step" "$(placed tools/first.c)"
cat operations.c deeper/renamed.c >table.c
expect_equal "moved into a file that is known" "hot.get hot.step unlikely.put unlikely.spare" \
    "$(placed table.c)"
expect_equal "a file that is still there changes nothing" "hot.get unlikely.put" "$(placed operations.c)"
{ cat operations.c && echo 'int is_new(void) { return 1; }'; } >new.c
expect_equal "a new file does not take them" "get put" "$(placed new.c)"

# Remarks and traces follow a renamed file too.
echo 'static int third(int n) { return n / 3; }
static __attribute__((noipa)) int outer(int n) { return third(n) + 1; }
static __attribute__((noipa)) int next(int n) { return n + 1; }
int main(int count, char **arguments) { return outer(next(count)) != 1; }' >before.c
with remarks=remarks before.c -o before
hotline trace -o app.traces -- ./before
mv before.c after.c
sed -i "/'before.c;third' inlined/s/ inlined/ will not be inlined/" remarks/*
with replay=remarks after.c -o after
expect_equal "a remark about its static functions is replayed" 1 "$(calls after outer third)"
ldgen --traces app.traces -o order.ld after
expect_match "a traced static function is ordered" 'outer' "$(<order.ld)"
