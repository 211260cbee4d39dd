# What the plugin does for any build system: dependency files, and the same bytes in any directory.
# shellcheck disable=SC2046 # the flags are a list of words
flags() {
    hotline flags --cc "$GCC" "$@"
}
mkdir -p one/decisions
cp "$SRCDIR"/inputs/*.c one
cd one
"$GCC" -O2 $(flags instrument) main.c core.c -o app
hotline record -o app.prof -- ./app left
cp app.prof second.prof
echo 'offset inlined into first at callsite first:2' >decisions/a.remarks

for compiler in "$GCC -xc" "$GXX -xc++ -flto"; do
    $compiler -O2 -MMD -MP $(flags profile=app.prof recount=second.prof replay=decisions) -c core.c
    for input in app.prof second.prof decisions decisions/a.remarks; do
        expect_match "${compiler#* }: $input is a dependency" "^$PWD/$input:" "$(<core.d)"
    done
done
"$GCC" -O2 -MMD $(flags probes remarks=decisions2) -c core.c
expect_equal "what is written is not one" 'core.o: core.c' "$(<core.d)"

cd .. && mkdir deeper && cp -r one deeper/two
for lto in -fno-lto -flto; do
    for directory in one deeper/two; do (
        cd $directory
        options=(-O2 -g "$lto" -frecord-gcc-switches "-ffile-prefix-map=$PWD=.")
        read -ra plugin <<<"$(flags probes profile=app.prof replay=decisions source-root=.)"
        for name in main core; do
            "$GCC" "${options[@]}" "${plugin[@]}" -frandom-seed=$name -c $name.c
        done
        "$GCC" "${options[@]}" "${plugin[@]}" main.o core.o -o app
    ); done
    check "$lto: the same program in two directories" cmp one/app deeper/two/app
done
expect_match "the inputs' hash is still recorded" 'input-hash=[0-9a-f]{32}' "$(strings one/app)"

# Outside any checkout, as when a tarball has been unpacked and is built beside itself.
unpacked=$(mktemp -d)
trap 'rm -r "$unpacked"' EXIT
mkdir -p "$unpacked"/{app-1.0/src,out}
touch "$unpacked/app-1.0/CMakeLists.txt"
cp one/core.c "$unpacked/app-1.0/src"
(cd "$unpacked/out" && "$GCC" -O2 $(flags) -c ../app-1.0/src/core.c)
expect_match "the source directory's name is in no identity" '\bsrc/core\.c' \
    "$(readelf -p .debug.hotline "$unpacked/out/core.o" | grep -v app-1.0)"

# root_from DIRECTORY
root_from() {
    (cd "$unpacked/$1" && flags | sed -En 's|.*source-root=[^ ]*/([^ ]*).*|\1|p')
}
mkdir -p "$unpacked"/{configured/src,scripted/src}
touch "$unpacked"/configured/{config.status,Makefile,src/Makefile}
expect_equal "so it is in a configured directory" app-1.0 "$(root_from configured/src)"
expect_equal "a directory that may have sources is its own root" scripted "$(root_from scripted)"
touch "$unpacked/scripted/Makefile"
expect_equal "and so is a build directory between two projects" out "$(root_from out)"
