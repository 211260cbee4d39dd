# AngelScript: the compiler and virtual machine of a scripting language, in C++.
PACKAGE=angelscript BINARY=samples/asrun/bin/asrun EDITABLE='angelscript/source add_on'
MAIN_LOOP=ExecuteNext

# Its runner links statically, which would bring the C and C++ libraries into the text size.
prepare() {
    sed -i 's/ -static / /; s/ -dynamic / /' samples/asrun/projects/gnuc/makefile
    # Clang rejects these lines, which are for other processors' calling conventions.
    sed -i /WRAP_MFN_PR/d add_on/datetime/datetime.cpp
    mkdir -p angelscript/lib
}

# Only CXX reaches every command of these makefiles.
build() {
    local compiler="$CXX -std=gnu++14 -w -DNDEBUG $FLAGS"
    make -C angelscript/projects/gnuc static CXX="$compiler"
    make -C samples/asrun/projects/gnuc CXX="$compiler"
}

train() {
    "$@" "$WORKLOADS/angelscript-training.as"
}

measure() {
    "$@" "$WORKLOADS/angelscript-measured.as"
}

untrained() {
    "$@" "$WORKLOADS/angelscript-untrained.as"
}
