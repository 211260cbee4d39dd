# The manual's recipes for Meson.
require_tool meson ninja
source "$TESTSUITE/lib/recipes.sh"

mkdir -p .git && cp "$SRCDIR"/inputs/*.c .
printf '%s\n' "project('app', 'c')" "executable('app', 'main.c', 'core.c')" >meson.build
build_unchanged Meson instrument
train out/app
rm meson.build

write_project() {
    recipe meson >meson.build
}
configure() {
    meson setup --buildtype=plain . "$project"
}
build() {
    ninja
}
try_recipe
