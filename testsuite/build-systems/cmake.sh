# The manual's recipes for CMake, under both of its generators.
require_tool cmake ninja
source "$TESTSUITE/lib/recipes.sh"

mkdir unchanged && cd unchanged
mkdir -p .git && cp "$SRCDIR"/inputs/*.c .
recipe cmake | grep -vi hotline >CMakeLists.txt
build_unchanged CMake instrument
train out/app
cd ..

write_project() {
    recipe cmake >CMakeLists.txt
}
configure() {
    cmake -G "$generator" "$project"
}
build() {
    cmake --build .
}
for generator in Ninja 'Unix Makefiles'; do
    (mkdir "${generator#* }" && cd "${generator#* }" && try_recipe)
done
