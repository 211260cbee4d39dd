# CPython: a large interpreter.  The extension modules that the workloads use are linked in.
PACKAGE=${CPYTHON_PACKAGE:-python3.11} BINARY=python EDITABLE='Objects Python Parser Modules'
MAIN_LOOP=_PyEval_EvalFrameDefault
export PYTHONHASHSEED=0

prepare() {
    local modules='_bisect|_contextvars|_heapq|_json|_opcode|_posixsubprocess|_random|_sha512'
    modules+='|_struct|array|binascii|math|select|unicodedata'
    sed -En "1i *static*
        s/^#(($modules) .*\.c)$/\1/p" Modules/Setup >Modules/Setup.local
    ./configure OPT='-DNDEBUG -fwrapv' --without-ensurepip
    rm -r Doc Mac PC PCbuild
}

build() {
    make python pybuilddir.txt CC="$CC" CXX="$CXX" CFLAGS="$FLAGS" LDFLAGS="$FLAGS"
}

train() {
    "$@" -m unittest -q test.test_{list,tuple,dict,set,int,long,float,string,re,collections} \
        test.test_{generators,class,iter,sort} test.test_json.test_{decode,dump,pass1,scanstring}
}

measure() {
    "$@" "$WORKLOADS/cpython-measured.py"
}

untrained() {
    "$@" "$WORKLOADS/cpython-untrained.py"
}

# Those that CPython's own profile-guided build runs, and the rest of the language and its types.
TESTS_SUMMARY='tests? (OK|failed|skipped)'
own_tests() {
    make CC="$CC" CXX="$CXX" CFLAGS="$FLAGS" LDFLAGS="$FLAGS"
    # shellcheck disable=SC2046 # a list of words
    ./python -m test $(./python -c 'from test.libregrtest.pgo import *; print(*PGO_TESTS)') \
        test_{ast,builtin,class,compile,coroutines,descr,dict,exceptions,gc,generators,grammar} \
        test_{list,patma,scope,sort,syntax,tuple,types,weakref,with}
}
