# The manual's recipes for plain Make.
source "$TESTSUITE/lib/recipes.sh"

mkdir -p .git && cp "$SRCDIR"/inputs/*.c .
# shellcheck disable=SC2016 # make expands these
printf 'CC = false\nCFLAGS = -O2\napp: main.o core.o\n\t$(CC) $^ -o $@\n' >Makefile
build_unchanged Make instrument
train ./app

write_project() {
    recipe make >Makefile
}
configure() {
    compiler=$CC
}
build() {
    make -C "$project" CC="$compiler"
    find "$project" \( -name '*.o' -o -name app \) -exec cp -p {} . \;
}
try_recipe
