# A test that goes wrong in any way is counted as a failure.

mkdir -p testsuite/{area,plugin} build
cp -r "$TESTSUITE"/{run,dispatch.exp,lib,config} testsuite
ln -s "$BUILD/bin" build/bin
echo 'check "true is true" true' >testsuite/area/passes.sh
echo 'expect_equal "one is two" 1 2' >testsuite/area/fails.sh
echo 'check fine true; false; check "not reached" true' >testsuite/area/dies.sh
echo 'true' >testsuite/area/silent.sh
echo 'check fine true; sleep 30' >testsuite/hangs.sh
echo 'require_tool no-such-tool' >testsuite/area/skipped.sh
cat >testsuite/plugin/wrong.c <<'END'
/* { dg-do run } */
int main(void) { return 1; }
/* { dg-final { scan-function-not absent "call" } } */
/* { dg-final { scan-dump-not optimized "call" } } */
END

status=0
BUILD=$PWD/build testsuite/run testsuite/area testsuite/plugin >report || status=$?
expect_equal "the run fails" 1 $status
expect_equal "the last line counts" "3 passed, 6 failed" "$(tail -1 report)"
for line in 'FAIL: area/fails.sh: one is two' 'FAIL: area/dies.sh: died' \
    'FAIL: area/silent.sh: asserts nothing' 'UNSUPPORTED: area/skipped.sh: needs no-such-tool' \
    'FAIL: plugin/wrong.c execution test' 'FAIL: plugin/wrong.c scan-function-not' \
    'FAIL: plugin/wrong.c scan-dump-not'; do
    check "reports ${line#*: }" grep -qF "$line" report
done

expect_match "a test that hangs is stopped" 'hangs.sh: died with status 124' \
    "$(BUILD=$PWD/build TEST_TIMEOUT=0.3 testsuite/run testsuite/hangs.sh || true)"
