# The manual's first command optimises the example, and is the one that `make demo` runs.
source "$TESTSUITE/lib/manual.sh"
use_compilers_by_plain_names
unset CC CXX

example=$BUILD/share/doc/hotline/docs/example # when $BUILD is an installation
[[ -d $example ]] || example=$TESTSUITE/../docs/example
cp "$example"/* .
command=$(code_blocks docs/optimize.md sh | tr -d '\\\n' | tr -s ' ')
bash -c "$command --record-time 3 --measure-time 3" >verdict 2>messages || :
cat messages verdict >&2

expect_match "it ends with a verdict" '^[0-9.]+% (faster|slower), |^no gain' "$(<verdict)"
expect_match "the test ran" 'the test passed' "$(<messages)"
check "the screen is quiet" test "$(cat messages verdict | wc -l)" -le 10
expect_match "the profile is applied" 'inliner=profile' "$(cat optimized/remarks/*)"
check "the report is written" grep -q parse_string optimized/report.html
[[ $(uname -m) != x86_64 ]] || expect_match "it samples" 'recorded [0-9]+ samples|cannot be sampled here' "$(<messages)"
check "make demo runs the same" grep -qF "$command" <(make -s -n -C "$TESTSUITE/.." -o all demo BUILD="$PWD/none")
