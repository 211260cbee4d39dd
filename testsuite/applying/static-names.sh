# shellcheck shell=bash
# Static functions are named by their file, wherever the build runs and wherever the tree moves.
mkdir -p tree/{.git,x,y,build}
for part in x y; do
    cat >tree/$part/a.c <<EOF
static __attribute__((noipa)) int helper(int n) { return n / 7; }
int from_$part(int n) { return helper(n) + 1; }
EOF
done
cat >tree/main.c <<'EOF'
int from_x(int), from_y(int);
int main(int count, char **arguments)
{
    int sum = count > 1 ? from_y(count) : 0;
    for (int i = 0; i < 1000; i++)
        sum += from_x(i);
    return sum == 0;
}
EOF

# shellcheck disable=SC2046
(cd tree/build && "$GCC" -O2 $(hotline flags --cc "$GCC" instrument) ../main.c ../?/a.c -o ../../app)
hotline record -o app.prof -- ./app
expect_match "the hot helper has its path" '^x/a.c;helper:1000:' "$(cat app.prof)"
expect_match "its namesake has another" '^y/a.c;helper:0:' "$(cat app.prof)"

# section_of PART OPTION...: compiles from within the part's own folder.
section_of() {
    local flags
    flags=$(cd moved && hotline flags --cc "$GCC" profile=../app.prof "${@:2}")
    # shellcheck disable=SC2086
    (cd moved/"$1" && "$GCC" -O2 $flags -S a.c -o -) | grep -om1 '\.text[a-z.]*\.helper\.h[0-9a-f]*'
}

mv tree moved
expect_match "each gets its own counts: hot" '^\.text\.hot\.' "$(section_of x)"
expect_match "each gets its own counts: cold" '^\.text\.unlikely\.' "$(section_of y)"
check "their sections differ" test "$(section_of x | sed 's/.*helper//')" != "$(section_of y | sed 's/.*helper//')"
expect_match "a higher root still matches" '^\.text\.hot\.' "$(section_of x source-root=..)"
cp -r moved/x moved/copy
mkdir moved/beside && mv moved/copy moved/beside/x
expect_match "so does a copy within the same checkout" '^\.text\.hot\.' "$(section_of beside/x)"

sed -i '/^y\/a.c;helper/,/CFGChecksum/d' app.prof
expect_match "a namesake's counts are not borrowed" '^\.text\.helper' "$(section_of y)"
sed -i 's/^x\/a.c;helper/helper/' app.prof
expect_match "a bare name matches a static function" '^\.text\.hot\.' "$(section_of x)"

# shellcheck disable=SC2046
"$GCC" -O2 -flto -flto-partition=max $(hotline flags --cc "$GCC") moved/main.c moved/?/a.c -o app
identities=$(readelf -p .debug.hotline app)
expect_match "LTO keeps the first path" 'x/a\.c' "$identities"
expect_match "LTO keeps the second path" 'y/a\.c' "$identities"

# The root is a project's own folder, and x and y lie beside it.
mkdir moved/project elsewhere && mv moved/main.c moved/project
for directory in moved/project moved/build elsewhere; do
    flags=$(hotline flags --cc "$GCC" instrument source-root=moved/project)
    # shellcheck disable=SC2086
    (cd $directory && "$GCC" -O2 $flags "$OLDPWD"/moved/{project/main.c,?/a.c} -o "$OLDPWD/app")
    expect_equal "sources beside the root keep their folders, from $directory" 'x/a.c y/a.c' \
        "$(hotline record -o - -- ./app | sed -n 's/;helper:[0-9]*:[0-9]*$//p' | grep '^[^ ]' | sort | xargs)"
done
