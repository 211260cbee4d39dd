# The manual's recipes for Autotools.  The unchanged build has a libtool shared library.
require_tool autoreconf automake libtoolize
source "$TESTSUITE/lib/recipes.sh"

# bootstrap MACRO...
bootstrap() {
    printf '%s\n' 'AC_INIT([app], [1])' 'AM_INIT_AUTOMAKE([foreign])' AC_PROG_CC "$@" \
        'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >configure.ac
    autoreconf --install
}

mkdir unchanged && cd unchanged
mkdir -p .git && cp "$SRCDIR"/inputs/*.c .
cat >Makefile.am <<'END'
lib_LTLIBRARIES = libcore.la
libcore_la_SOURCES = core.c
bin_PROGRAMS = app
app_SOURCES = main.c
app_LDADD = libcore.la
END
bootstrap 'LT_INIT([disable-static])'
build_unchanged Autotools instrument
train ./app
expect_match "the shared library is recorded, through libtool's wrapper" '^core.c;scale:1000:' \
    "$(<left.prof)"
cd ..

# libtool links a C++ library itself, with the libraries that it saw the compiler give the linker.
mkdir c++ && cd c++
echo '#include <string>
      extern "C" int width(int n) { return std::to_string(n).append(n, 32).size(); }' >width.cc
echo 'int width(int); int main(void) { return width(40) != 42; }' >main.c
printf '%s\n' 'lib_LTLIBRARIES = libwidth.la' 'libwidth_la_SOURCES = width.cc' 'bin_PROGRAMS = app' \
    'app_SOURCES = main.c' 'app_LDADD = libwidth.la' >Makefile.am
bootstrap AC_PROG_CXX 'LT_INIT([disable-static])'
instrument=$(hotline flags --cc "$GCC" instrument)
./configure CC="$GCC $instrument" CXX="$GXX $instrument"
make
hotline record -o run.prof -- ./app
expect_match "an instrumented C++ library keeps libstdc++" '^width:[0-9]+:1$' "$(<run.prof)"
cd ..

mkdir bootstrapped
(cd bootstrapped && recipe automake >Makefile.am && bootstrap)
bootstrapped=$PWD/bootstrapped

write_project() {
    cp -a "$bootstrapped"/. .
}
configure() {
    "$project/configure"
}
build() {
    make
}
try_recipe
