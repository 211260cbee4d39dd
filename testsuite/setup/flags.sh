# The string that `hotline flags` prints works anywhere on a line and from any directory, follows
# its inputs' content, and stops the build when it could not be made.
# shellcheck disable=SC2046 # splitting it into words is how it is used

export XDG_CACHE_HOME=$PWD/cache
flags() {
    hotline flags --cc "$GCC" "$@"
}
echo 'int main(void) { return 0; }' >main.c
printf 'main:10:1\n 1: 10\n' >a.prof

instrument=$(flags instrument)
# shellcheck disable=SC2086
{
    expect_equal "no warning under -c" "" "$($GCC -O2 $instrument -c main.c 2>&1)"
    check "links when first" $GCC $instrument main.o -o first
    check "links when last and twice" $GCC main.o -o last $instrument $instrument
}
check "the runtime is in the program" grep -q __hotline_first_call <(nm first)

before=$(flags profile=a.prof)
expect_match "paths are absolute" "profile=$PWD/a.prof( |$)" "$before"
touch a.prof
expect_equal "the same content gives the same flags" "$before" "$(flags profile=./a.prof)"
echo ' 2: 5' >>a.prof
check "new content gives new flags" test "$before" != "$(flags profile=a.prof)"

before=$(flags remarks=decisions)
mkdir decisions
expect_equal "making the output directory changes nothing" "$before" "$(flags remarks=decisions)"
echo 'f inlined into main at callsite main:1' >decisions/one.remarks
before=$(flags replay=decisions)
echo 'g inlined into main at callsite main:2' >decisions/two.remarks
check "a new file of remarks gives new flags" test "$before" != "$(flags replay=decisions)"

for name in 'with space' "it's \"quoted\" \\ \$HOME *" 'naïve,comma'; do
    mkdir "$name"
    cp a.prof "$name"
    check "a profile in $name" "$GCC" -O2 $(flags "profile=$name/a.prof") -c main.c
done

mkdir -p 'moved, here'
cp -r "$BUILD"/bin "$BUILD"/lib 'moved, here'
ln -s 'moved, here/bin/hotline' link
check "an installation can move, to any path" \
    "$GCC" -O2 -flto $(./link flags --cc "$GCC" instrument) main.c -o moved
expect_match "a cache whose own path needs quoting is passed over" "^@$PWD/.cache/hotline/" \
    "$(HOME=$PWD XDG_CACHE_HOME="$PWD/with space" flags 'remarks=/a b')"

expect_failure "a missing profile" 1 'cannot read no.prof: No such file' flags profile=no.prof
expect_failure "a directory as the profile" 1 'not a regular file' flags profile=decisions
expect_failure "an unknown option" 2 "unknown option 'probe'" flags probe
expect_failure "a wrong choice" 2 'takes function.module' flags replay=decisions replay-scope=all
expect_failure "a scope with nothing to replay" 2 'need replay=' flags replay-scope=module
expect_failure "a failure stops the compiler" 1 'hotline-flags-failed' \
    "$GCC" $(flags profile=no.prof 2>/dev/null) -c main.c
expect_failure "no such compiler" 1 'name a GCC with --cc' hotline flags --cc ./absent

# shellcheck disable=SC2016
printf '#!/bin/sh\n[ "$1" = -dumpmachine ] && echo vax-linux || echo 99.1.0\n' >other-gcc
chmod +x other-gcc
expect_failure "another compiler" 1 'vax-linux-99.1.0.*which has .+make install GCC=./other-gcc' \
    hotline flags --cc ./other-gcc
