# shellcheck shell=bash
# Only the text that was compiled goes into the page, and only from where it may come.
# shellcheck disable=SC2016 # the dollars are jq's
require_tool jq
# shellcheck source=testsuite/lib/reporting.sh
. "$TESTSUITE/lib/reporting.sh"
# shellcheck source=testsuite/lib/training.sh
. "$TESTSUITE/lib/training.sh"

mkdir -p project/{.git,build} outside
cd project || exit

# build ARGUMENT...
build() {
    train "$@"
    with probes "$@" -o app
}

# state_of FUNCTION [ARGUMENT...]
state_of() {
    ask '.profile.sources[] | select($n[.name] | endswith("'"$1"'")) | .state' app.prof app "${@:2}"
}

cat >original <<'EOF'
volatile int sink;
int main(void)
{
    sink = 1;
    sink = 2;
    for (int i = 0; i < 1000; i++) {
        sink += i;
    }
    return 0;
}
EOF
cp original main.c
build main.c
touch main.c
expect_equal "a file that is only newer is shown" found "$(state_of main)"
sed 's|sink = 1;|& /* one */|' original >main.c
expect_equal "so is one with a new comment at the end of a line" found "$(state_of main)"
sed '4,5d; 8a\    sink = 1;\n    sink = 2;' original >main.c
expect_equal "statements that have moved below a loop" changed "$(state_of main)"
touch -d yesterday main.c
expect_equal "whatever the file's time" changed "$(state_of main)"
sed '4i\    if (sink) {\n        sink = 3;\n        sink = 4;\n        sink = 5;\n        sink = 6;\n        sink = 7;\n    }' \
    original >main.c
expect_equal "new lines, whose brace is where the function ended" changed "$(state_of main)"

cp original build/main.c
expect_equal "the search ends at the first file" changed "$(state_of main --source-root . --source-root build)"
rm main.c build/main.c
cp original ../main.c
expect_equal "and at the top of the project" missing "$(state_of main)"
ln -s ../main.c main.c
expect_equal "a link does not lead out of a given root" missing "$(state_of main --source-root .)"
rm main.c
cp original main.c
expect_equal "the top is found from below" found "$(cd build && ask '.profile.sources[].state' ../app.prof ../app)"

sed 's/sink = 1/sink   =   1/' original >main.c
touch -d yesterday main.c
"$GCC" -E main.c -o main.i
with probes main.i -o app
expect_equal "a build from preprocessed text" found "$(state_of main)"
touch -d tomorrow main.c
expect_equal "goes by the file's time" changed "$(state_of main)"

{
    printf '\357\273\277'
    sed -z 's/^\([^\n]*\)\n/\1 /; s/1;\n/1;\r/; s/2;\n/2;\r\n/; s/$/char secret[] = {0};\n/' original
} >main.c
build main.c
expect_equal "a lone CR ends a line" "true, false" \
    "$(ask '.profile.sources[].text | endswith("0;\n}\n"), contains("secret") | tojson' app.prof app)"
if have_tool chromium && have_tool node; then
    hotline report -o returns.html app.prof app
    browse line-ends
fi

cat >main.c <<'EOF'
#define DEFINE(what) __attribute__((noipa)) static void run_##what(void)
volatile int sink;
DEFINE(x)
{
    for (int i = 0; i < 1000; i++)
        sink += i;
}
int main(void)
{
    run_x();
#pragma omp parallel for num_threads(1)
    for (int i = 0; i < 1000; i++) {
        sink += i;
    }
    return 0;
}
EOF
build -fopenmp main.c
expect_equal "a macro may make up the name" found "$(state_of run_x)"
expect_equal "and so may OpenMP" found "$(state_of main._omp_fn.0)"

printf '%s\n' 'volatile int sink;' 'static void spin(void)' '{' '    while (++sink < 1000) {}' '}' >../outside/spin.h
printf '%s\n' '#include <spin.h>' 'int main(void) { spin(); }' >main.c
outside=$(realpath ../outside)
build -isystem "$outside" main.c
check_not "the binary does not say where a header was" grep -qF "$outside" app
expect_equal "which is not under the given root" missing "$(state_of spin --source-root .)"
expect_equal "but may be under another" found "$(state_of spin --source-root . --source-root ../outside)"

printf '%s\n' '#include <algorithm>' 'int all[1000];' 'int main() { return *std::max_element(all, all + 1000); }' >main.cc
compiler=$GXX build main.cc
installed='[.profile.sources[] | select(.path | startswith("/usr/")) | .state] | unique[]'
if [[ $(ask "$installed" app.prof app) ]]; then
    expect_equal "installed headers are shown" found "$(ask "$installed" app.prof app)"
    expect_equal "unless roots are given" missing "$(ask "$installed" --source-root . app.prof app)"
else
    skip_part 'needs a C++ library under /usr'
fi
