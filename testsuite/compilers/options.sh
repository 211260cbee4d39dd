# shellcheck shell=bash disable=SC2046,SC2086
# Every mode of the plugin works beside GCC's other options, or is refused with the reason.
# shellcheck source=../lib/remarks.sh
source "$TESTSUITE/lib/remarks.sh"
cp "$SRCDIR"/inputs/{shapes.c,coroutine.cc} .

flags() {
    hotline flags --cc "$GCC" "$@"
}

# build OPTION...: with $compiler, $options and $source, into `program`.
build() {
    "$compiler" -O2 -Wall -Werror -fchecking $options $(flags "$@") "$source" -o program
}

code() {
    objcopy -O binary -j .text program text
    cksum <text
}

# try 'OPTIONS' [WHETHER THE PROFILE INLINES]
try() {
    local name="$source $1" expected stock
    options=$1
    rm -rf recorded replayed
    "$compiler" -O2 -ffunction-sections $options "$source" -o program
    expected=$(./program) stock=$(code)

    build probes
    [[ $options == *-O0* ]] || expect_equal "$name: probes change no code" "$stock" "$(code)"
    build instrument
    expect_equal "$name: instrumented" "$expected" "$(hotline record -o app.prof -- ./program)"
    build profile=app.prof probes remarks=recorded
    expect_equal "$name: with the profile" "$expected" "$(./program)"
    expect_equal "$name: whether the profile inlines" "${2-yes}" \
        "$(grep -q "scramble' inlined .*inliner=profile" recorded/* && echo yes || echo no)"
    build replay=recorded replay-scope=module replay-fallback=never remarks=replayed
    expect_equal "$name: replayed" "$expected" "$(./program)"
    expect_equal "$name: with the same decisions" "$(decisions recorded)" "$(decisions replayed)"
}

compiler=$GXX source=coroutine.cc
try "-std=c++20"
try "-std=c++20 -O0 -g" no

compiler=$GCC source=shapes.c
try "-Os -fPIC" no
try "-O3 -g -fcompare-debug"
expect_equal "-fcompare-debug writes the remarks once" 1 "$(find recorded -type f | wc -l)"
try "-fsanitize=address,undefined"
try "-fopenmp -flto"
expect_match "OpenMP's outlined loop has counts" '^[^ ]*work[^ ]*:' "$(<app.prof)"
try "-finstrument-functions" # makes scramble a possible target of the indirect call beside it

# GCC's own feedback
"$GCC" -O2 -fprofile-generate shapes.c -o program
./program
"$GCC" -O2 -ffunction-sections -fprofile-use shapes.c -o program
stock=$(code) options=-fprofile-use
rm -r recorded
build probes remarks=recorded
expect_equal "-fprofile-use: probes and remarks change no code" "$stock" "$(code)"
build replay=recorded replay-fallback=never remarks=again
expect_equal "-fprofile-use: its decisions replay" "$(decisions recorded)" "$(decisions again)"
expect_failure "-fprofile-use: a profile is refused" 1 "'profile=' cannot be combined with" \
    build profile=app.prof
expect_failure "-fprofile-use: so are counters" 1 "'instrument' cannot be combined with" \
    build instrument

# Precompiled headers
printf '#include <stdlib.h>\nstatic inline int magnitude(int x) { return x < 0 ? -x : x; }\n' >all.h
echo 'int main(int argc, char **argv) { return magnitude(-argc) != 1; }' >user.c
source=user.c options="-g -Winvalid-pch -H -include all.h"
for mode in instrument "profile=pch.prof probes"; do
    "$GCC" -O2 -g $(flags $mode) -c all.h
    build $mode 2>headers
    expect_match "$mode: a precompiled header is used" '^! .*all.h.gch' "$(<headers)"
    expect_no_match "$mode: -H lists no made-up file" '<hotline>' "$(<headers)"
    [[ $mode != instrument ]] || hotline record -o pch.prof -- ./program
    check "$mode: the program is right" ./program
done
expect_match "the header's function has counts" ';magnitude:[0-9]+:1$' "$(hotline merge --flatten -o - pch.prof)"
expect_failure "a header without -c would be linked" 1 'add -c to precompile' \
    "$GCC" $(flags instrument) all.h
