# hotline optimize builds projects of CMake, Meson and Autotools as they are.
require_tool cmake meson ninja autoreconf libtoolize
source "$TESTSUITE/lib/optimizing.sh"

new_project 'a cmake project'
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.18)
project(app C CXX)
add_library(core SHARED core.c extra.cc)
add_executable(app main.c)
add_executable(unused main.c)
target_link_libraries(app core)
target_link_libraries(unused core)
END
echo 'int extra(int n) { return n + 1; }' >extra.cc
expect_optimized 'CMake, with a space in the path' --train 'build/app 50' \
    --build 'mkdir build && cd build && cmake -DCMAKE_BUILD_TYPE=RelWithDebInfo .. && make'
expect_equal 'what runs is timed, libraries too' 'app libcore.so' "$(cd out/baseline && echo *)"
touch core.c
check 'the build directory goes on working' make -C build

new_project meson
printf '%s\n' "project('app', 'c')" "executable('app', 'main.c', 'core.c', install: true)" >meson.build
expect_optimized 'Meson, with LTO, running an installed copy' --train 'root/bin/app 50' \
    --build "meson setup b --buildtype=release -Doptimization=2 -Db_lto=true --prefix='$PWD/root' && meson install -C b" \
    --measure 'root/bin/app 1; ! cmp -s root/bin/app out/baseline/app || sleep 0.2'
expect_match 'the copy is what is timed' '% faster' "$(<verdict)"

new_project autotools
printf '%s\n' 'AC_INIT([app], [1])' 'AM_INIT_AUTOMAKE([foreign])' AC_PROG_CC LT_INIT \
    'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >configure.ac
printf '%s\n' 'lib_LTLIBRARIES = libcore.la' 'libcore_la_SOURCES = core.c' 'bin_PROGRAMS = app' \
    'app_SOURCES = main.c' 'app_LDADD = libcore.la' >Makefile.am
autoreconf --install
./configure
expect_optimized 'Autotools with libtool, configured earlier' --build make --train './app 50'
expect_match "libtool's library is timed" 'libcore\.so' "$(ls out/baseline)"
