# `make uninstall` undoes `make install`, and the Debian package holds a working installation.
# Those that build everything again are in `make check-dist`.
run_make() {
    make -s -C "$TESTSUITE/.." -o all BUILD="$BUILD" GCC="$GCC" "$@"
}

mkdir -p 'a prefix'/{bin,share/man/man1}
touch 'a prefix'/{bin/other,share/man/man1/other.1}
before=$(find 'a prefix' ! -type d | sort)
# shellcheck disable=SC2088 # as dash passes it on
HOME=$PWD run_make install PREFIX='~/a prefix'
expect_match "a prefix may have a tilde and a space" '^ldgen [0-9]+\.[0-9]+' "$('a prefix'/bin/ldgen --version)"
run_make uninstall PREFIX="$PWD/a prefix"
expect_equal "uninstall removes all of it, and nothing else" "$before" \
    "$(find 'a prefix' ! -type d -o -iname '*hotline*' | sort)"

require_tool dpkg-deb dpkg-shlibdeps
dpkg-query --search "$(realpath "$(command -v "$GCC")")" || unsupported "needs Debian's compiler"
run_make deb DEB_DIR="$PWD"
dpkg-deb --extract hotline_*.deb root
expect_equal "the package has the program's version" "$(root/usr/bin/hotline --version)" \
    "hotline $(dpkg-deb --field hotline_*.deb Version)"
depends=$(dpkg-deb --field hotline_*.deb Depends)
expect_match "it depends on its libraries" 'libdw1' "$depends"
expect_match "and on one release of its compiler" "gcc[^,]* \(<< $("$GCC" -dumpfullversion)\.0\)" "$depends"
expect_no_match "everything is root's, and in /usr" . \
    "$(dpkg-deb --contents hotline_*.deb | grep -vE ' root/root .* \./(usr/|$)')"
echo 'int main(void) { return 0; }' >main.c
read -ra flags <<<"$(root/usr/bin/hotline flags --cc "$GCC" instrument)"
"$GCC" "${flags[@]}" main.c
root/usr/bin/hotline record -o main.prof -- ./a.out
expect_match "its stripped plugin and runtime work" '^main:[0-9]+:1$' "$(<main.prof)"
