# The manual's recipes for ccache and sccache, and what it says of distcc.  A compilation depends on
# nothing that a cache cannot see.
source "$TESTSUITE/lib/manual.sh"
compiler=$(realpath "$(type -P "$GCC")")
use_compilers_by_plain_names
export CCACHE_DIR=$PWD/ccache SCCACHE_DIR=$PWD/sccache SCCACHE_CONF=/dev/null XDG_CACHE_HOME=$PWD/cache
unset CCACHE_DISABLE # DejaGnu sets it
top=$PWD cache='' daemon='' has_sccache=''
trap '[[ ! $daemon ]] || kill $daemon; [[ ! $has_sccache ]] || sccache --stop-server' EXIT

mkdir -p one/{.git,src}
cp "$SRCDIR"/inputs/*.c one/src
# shellcheck disable=SC2016 # make expands these
printf 'app: src/main.o src/core.o\n\t$(CC) $(CFLAGS) $^ -o $@\n' >one/Makefile
cd one
make CC="gcc -O2 $(hotline flags instrument)"
for way in left right; do hotline record -o ../$way.prof -- ./app $way; done

# ---- The files around a source ----

read -ra flags < <(hotline flags probes profile=../left.prof)
mv src moved
gcc -O2 "${flags[@]}" -c moved/core.c -o alone.o
mkdir src moved/.git
touch moved/{configure,Makefile}
cp moved/*.c src
gcc -O2 "${flags[@]}" -c moved/core.c -o crowded.o
check "other files do not change an object" cmp alone.o crowded.o
expect_match "whose static function has its counts" '\.text\.hot\.scale' "$(objdump -h alone.o)"
if have_tool strace; then
    touched() {
        strace -f -e trace=%file -o /dev/stdout gcc -O2 "$@" -S moved/core.c -o /dev/null |
            grep -oE '"[^"]*"' | sort -u
    }
    expect_equal "in the tree, the plugin looks only at the profile" "\"$PWD/../left.prof\"" \
        "$(comm -13 <(touched) <(touched "${flags[@]}") | grep -E "^\"($top|[^/\"])" | grep -v '^"-')"
fi
rm -r moved

path_in() {
    readelf -p .debug.hotline "$1" | grep -oE '[a-z/]*core\.c'
}
ln -s one ../link
for source in core.c "$top/link/src/core.c" "$top/one/src/core.c"; do
    # shellcheck disable=SC2046 # a list of words
    (cd ../link/src && gcc -O2 $(hotline flags) -c "$source" -o ../linked.o)
    expect_equal "through a link, ${source#"$top"/} has its path" src/core.c "$(path_in linked.o)"
done

# ---- Caches ----

hits() {
    if [[ $cache == ccache ]]; then
        ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { sum += $2 } END { print sum }'
    else
        sccache --show-stats | awk '/^Cache hits  / { print $3 }'
    fi
}

# build_in CHECKOUT WAY: with the manual's recipe.  Prints the number of hits.
build_in() (
    mkdir -p "$top/$1" && cd "$top/$1"
    [[ -d src ]] || cp -r ../one/{.git,Makefile,src} .
    cp "../$2.prof" app.prof
    rm -f app src/*.o
    before=$(hits)
    eval "$(awk -v cache="$cache" '$0 ~ "^    make CC=." cache " "' "$TESTSUITE/../docs/builds.md")" >&2
    echo $(($(hits) - before))
)

build_with_copy() {
    PATH=$top/installed/bin:$PATH build_in "$cache-b" left
}

try_cache() {
    expect_equal "$cache: the first build misses" 0 "$(build_in "$cache-a" left)"
    expect_equal "$cache: the second hits" 2 "$(build_in "$cache-a" left)"
    expect_equal "$cache: and so does another checkout" 2 "$(build_in "$cache-b" left)"
    # shellcheck disable=SC2046 # a list of words
    (cd "$top/$cache-b" && gcc -O2 $(hotline flags probes profile=app.prof) -c src/core.c -o own.o)
    check "$cache: with the object that it would have made" cmp "$top/$cache-b"/{own.o,src/core.o}
    expect_equal "$cache: a new profile misses" 0 "$(build_in "$cache-b" right)"
    expect_match "$cache: and gives new code" '\.text\.unlikely\.go_left' "$(objdump -h "$top/$cache-b/src/core.o")"
    expect_equal "$cache: the program works" 71943 "$("$top/$cache-b/app" left)"

    # The installation keeps its path, and the plugin gets another build id.
    local plugin=("$top"/installed/lib/hotline/*/hotline.so)
    build_with_copy
    expect_equal "$cache: a plugin hits what it made" 2 "$(build_with_copy)"
    for file in "${plugin[@]}"; do
        objcopy --dump-section .note.gnu.build-id=note "$file"
        { head -c 16 note && printf '%-16s' "$cache"; } >new-note
        objcopy --update-section .note.gnu.build-id=new-note "$file"
    done
    expect_equal "$cache: a new plugin misses" 0 "$(build_with_copy)"
}

mkdir ../installed
cp -r "$BUILD"/{bin,lib} ../installed
if have_tool ccache; then
    cache=ccache try_cache
fi
if have_tool sccache; then
    export SCCACHE_SERVER_PORT=$((20000 + SRANDOM % 10000))
    sccache --start-server
    has_sccache=1
    cache=sccache try_cache
    read -ra flags < <(hotline flags remarks=decisions)
    for _ in 1 2; do
        rm -rf decisions
        SCCACHE_RECACHE=1 sccache gcc -O2 "${flags[@]}" -c src/core.c -o core.o
    done
    check "sccache: remarks are written with SCCACHE_RECACHE" grep -qs offset decisions/*
fi

# ---- distcc ----

require_tool distcc distccd
dpkg-query --search "$compiler" || unsupported "distcc needs Debian's compiler"
port=$((30000 + SRANDOM % 2000))
export DISTCC_DIR=$top/distcc DISTCC_HOSTS=127.0.0.1:$port DISTCC_NO_REWRITE_CROSS=1
mkdir "$DISTCC_DIR"
type -P "$GCC" >"$top/allowed"
DISTCC_CMDLIST=$top/allowed TMPDIR=/tmp distccd --daemon --no-detach --log-stderr --log-level info \
    --listen 127.0.0.1 --allow 127.0.0.1 --port $port --jobs 1 --lifetime 100 2>"$top/distccd.log" &
daemon=$!
timeout 10 sh -c "until grep -q 'listening on' '$top/distccd.log'; do sleep 0.05; done"
check "distcc: the server compiles without a plugin" env DISTCC_FALLBACK=0 distcc "$GCC" -O2 -c src/core.c -o remote.o
read -ra flags < <(hotline flags probes profile=../left.prof)
distcc "$GCC" -O2 "${flags[@]}" -c src/core.c -o remote.o 2>messages
expect_match "distcc: it refuses one" 'fplugin=.* not supported' "$(<"$top/distccd.log")"
expect_match "distcc: so the client compiles by itself" 'running locally instead' "$(<messages)"
gcc -O2 "${flags[@]}" -c src/core.c -o local.o
check "distcc: to the same object" cmp local.o remote.o
