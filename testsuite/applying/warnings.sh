# shellcheck shell=bash
# A warning that the plugin may have brought on does not stop a build, unless the user named it.
# shellcheck source=../lib/training.sh
source "$TESTSUITE/lib/training.sh"

cat >app.c <<'EOF'
#ifdef SILENCED_EARLIER
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic pop
#elif defined FATAL
#pragma GCC diagnostic error "-Warray-bounds"
#elif defined ENABLED_EARLIER
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Warray-bounds"
#pragma GCC diagnostic pop
#endif
__attribute__((used)) int table[4];
volatile int sink;
#define STEP sink = sink * 3 + 1; sink ^= sink >> 2;
/* Once this is inlined, GCC sees an index of 9 on a path that no run takes. */
void lookup(int index) { STEP STEP STEP STEP STEP STEP if (sink == 12345) sink = table[index]; }
int main(void)
{
#ifdef UNUSED
    int unused;
#endif
    for (int i = 0; i < 10000; i++) { sink = 0; lookup(9); }
    return 0;
}
EOF
train app.c
echo 'lookup inlined into main at callsite main:5' >one.remarks
check "without the plugin there is no warning" "$GCC" -O2 -Wall -Werror -c app.c

for mode in profile=app.prof replay=one.remarks; do
    expect_failure "$mode: -Werror" 0 'warning: array subscript 9' with $mode -Wall -Werror -c app.c
    expect_failure "$mode: -Werror, after a pragma" 0 'warning: array subscript 9' \
        with $mode -Wall -Werror -DSILENCED_EARLIER -c app.c
    expect_failure "$mode: -Werror=NAME" 1 'error: array subscript 9' \
        with $mode -Werror=array-bounds -c app.c
    expect_failure "$mode: a pragma" 1 'error: array subscript 9' with $mode -DFATAL -c app.c
    expect_equal "$mode: a pragma that was popped" "" "$(with $mode -DENABLED_EARLIER -c app.c 2>&1)"
    expect_failure "$mode: the front end's warnings stay fatal" 1 'error: unused variable' \
        with $mode -Wall -Werror -DUNUSED -c app.c
done
expect_failure "-Werror at a link" 0 'warning: array subscript 9' \
    with profile=app.prof -flto -Warray-bounds -Werror app.c -o app
expect_failure "-Werror=NAME at a link" 1 'error: array subscript 9' \
    with profile=app.prof -flto -Werror=array-bounds app.c -o app
expect_equal "no function is called cold for having counts" "" \
    "$(with profile=app.prof -Wsuggest-attribute=cold -c app.c 2>&1)"

echo 'int table[4]; int uncovered(void) { return table[7]; }' >other.c
expect_failure "a file that the profile does not cover is as strict as ever" 1 'error: array subscript' \
    with profile=app.prof -Wall -Werror -c other.c
expect_failure "instrument: -Werror=NAME" 1 'error: array subscript' \
    with instrument -Werror=array-bounds -c other.c
