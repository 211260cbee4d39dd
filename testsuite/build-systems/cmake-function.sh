# hotline_optimize beyond the manual's recipe: other kinds of target, LTO, spaces, and mistakes.
require_tool cmake ninja
export XDG_CACHE_HOME=$PWD/cache
mkdir 'my project' && cd 'my project'
mkdir -p .git && cp "$SRCDIR"/inputs/*.c .

# configure LINE...
configure() {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(app C)' \
        'find_package(Hotline 0.1 REQUIRED)' 'add_executable(app main.c)' "$@" \
        'target_link_libraries(app core)' >CMakeLists.txt
    CC=$GCC cmake -G Ninja -B out -DCMAKE_BUILD_TYPE=Release
}
build() {
    configure "$@"
    ninja -C out
}
is_ordered() {
    grep -qE '\.text\.ordered.* go_left$' <(objdump -t "$1")
}

build 'add_library(core STATIC core.c)' 'hotline_optimize(core OPTIONS instrument)'
hotline record -o app.prof -- out/app left
hotline trace -o app.traces -- out/app left
expect_match "a static library passes the runtime on to its users" '^go_left:[0-9]+:1000$' "$(<app.prof)"

build 'add_library(core OBJECT core.c)' 'hotline_optimize(app core TRACES app.traces)'
check "an object library is ordered with its program" is_ordered out/app

mkdir decisions
echo 'offset inlined into first at callsite first:2' >decisions/a.remarks
build 'add_library(core SHARED core.c)' \
    'hotline_optimize(core PROFILE app.prof REPLAY decisions TRACES app.traces
        LDGEN_OPTIONS --page-size 4096)'
check "a shared library is ordered" is_ordered out/libcore.so
sleep 0.05
echo 'offset will not be inlined into first at callsite first:2' >decisions/a.remarks
ninja -C out
expect_match "a change in a directory of remarks is seen" ' offset' "$(nm out/libcore.so)"

cp out/core.order.ld kept.ld
build 'add_library(core SHARED core.c)' \
    'set_target_properties(core PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)' \
    'hotline_optimize(core PROFILE app.prof ORDER kept.ld OPTIONS probes)'
check "a kept script orders an LTO build" is_ordered out/libcore.so

refused() {
    expect_failure "$1" 1 "$2" configure 'add_library(core STATIC core.c)' "hotline_optimize($3)"
}
refused "a missing profile" 'cannot read' 'app PROFILE absent.prof'
refused "a misspelt keyword" "'PROFIL' is neither" 'app PROFIL app.prof'
refused "a keyword without its value" 'PROFILE needs a value' 'app PROFILE'
refused "an order for nothing that is linked" 'needs an executable' 'core TRACES app.traces'
refused "two orders" 'not both' 'app TRACES app.traces ORDER kept.ld'
