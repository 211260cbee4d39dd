# pugixml: an XML parser, document tree and XPath engine, in one file of C++.
PACKAGE=pugixml BINARY=driver EDITABLE=src MAIN_LOOP=
# Otherwise malloc returns each tree to the kernel, and much of the time goes on page faults.
export MALLOC_TOP_PAD_=$((64 << 20))

prepare() {
    rm -r docs tests
    cp "$WORKLOADS/pugixml-driver.cc" .
}

# Its makefile only builds the tests; the manual says to compile the file with one's own.
# shellcheck disable=SC2086 # these are lists of words
build() {
    [[ -f pugixml.o ]] || $CXX $FLAGS -DNDEBUG -c src/pugixml.cpp
    $CXX $FLAGS -DNDEBUG -Isrc -o driver pugixml-driver.cc pugixml.o
}

inputs() {
    fetch wayland-protocols wayland
    fetch khronos-api khronos
    mkdir training
    cp wayland/{stable,staging,unstable}/*/*.xml khronos/xml/glx.xml training
    cp khronos/xml/{gl,wgl}.xml .
    rm -r wayland khronos
}

train() {
    "$@" rewrite 1100 "$INPUTS"/training/*.xml
}

measure() {
    "$@" rewrite 75 "$INPUTS"/{gl,wgl}.xml
}

untrained() {
    "$@" query 75 "$INPUTS/gl.xml" '//command[count(param) > 4]/proto/name' \
        '//enum[starts-with(@name, "GL_TEXTURE") and not(@alias)]' \
        '//param[ptype = "GLenum"][last()]/ancestor::command' \
        '//extension[contains(@supported, "gles2")]/require/*[position() mod 2 = 1]' \
        '//enums/enum[string-length(@name) > 40] | //feature[@number >= 3]//command' \
        '//proto[substring(name, 3, 3) = "Get"]/following-sibling::param/@len'
}
