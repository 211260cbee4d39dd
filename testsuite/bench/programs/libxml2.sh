# libxml2: an XML parser with validation and XPath, through xmllint.
PACKAGE=libxml2 BINARY=xmllint EDITABLE=. MAIN_LOOP=

prepare() {
    ./configure --disable-shared --disable-dependency-tracking CFLAGS= \
        --without-{python,threads,zlib,lzma,icu,modules,http,ftp}
    rm -r doc os400 python
}

build() {
    make xmllint CC="$CC" CFLAGS="$FLAGS"
}

# take PACKAGE FILE...
take() {
    fetch "$1" package
    (cd package && cp "${@:2}" ..)
    rm -r package
}

inputs() {
    take libxml2 doc/{libxml2-api.xml,xml.html}
    take wayland protocol/wayland.{xml,dtd}
    take khronos-api xml/gl.xml
    take wayland-protocols stable/xdg-shell/xdg-shell.xml
    take rclone MANUAL.html
}

train() {
    "$@" --format "$INPUTS"/libxml2-api.xml{,,,}{,,}
    "$@" --dtdvalid "$INPUTS/wayland.dtd" "$INPUTS"/wayland.xml{,,,}{,,,}{,,}
    "$@" --stream "$INPUTS"/{libxml2-api.xml,wayland.xml}{,,,}{,,}
    "$@" --xpath '//function[contains(info, "node")]/arg[1]/@type' \
        "$INPUTS"/libxml2-api.xml{,,,}{,,}
}

measure() {
    "$@" "$INPUTS"/gl.xml{,,,}
    "$@" --format --dtdvalid "$INPUTS/wayland.dtd" "$INPUTS"/xdg-shell.xml{,,,}{,,,}{,,}
    "$@" --stream "$INPUTS"/gl.xml{,,,}{,}
    "$@" --xpath '//command[param/ptype = "GLenum"]/proto/name' "$INPUTS"/gl.xml{,,,}
}

# HTML has a parser and a writer of its own.  It complains of the tags that HTML5 added.
untrained() {
    "$@" --html "$INPUTS"/{MANUAL,xml}.html{,,,}{,,} 2>/dev/null
}

result() {
    cksum
}
