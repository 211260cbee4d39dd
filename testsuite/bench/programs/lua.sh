# Lua 5.4: a small bytecode interpreter.
PACKAGE=lua5.4 BINARY=src/lua EDITABLE=src MAIN_LOOP=luaV_execute

prepare() {
    : # Its Makefile needs no configuration.
}

# A fixed hash seed makes runs repeatable.
build() {
    make -C src lua CC="$CC -std=gnu99" MYLDFLAGS="$FLAGS" SYSLIBS='-Wl,-E -ldl' \
        MYCFLAGS="-DLUA_USE_LINUX '-Dluai_makeseed(L)=0' $FLAGS"
}

train() {
    "$@" "$WORKLOADS/lua-training.lua" 16
}

measure() {
    "$@" "$WORKLOADS/lua-measured.lua" 16
}

untrained() {
    "$@" "$WORKLOADS/lua-untrained.lua" 16
}
