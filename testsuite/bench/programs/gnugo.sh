# GNU Go: plays Go by tactical search and pattern matching.
PACKAGE=gnugo BINARY=interface/gnugo EDITABLE=engine MAIN_LOOP=

# The pattern databases are turned into C here, by tools that `build` then leaves alone.
prepare() {
    # Sorting nothing overflows a pointer, which Clang takes advantage of.
    sed -i '/^gg_sort/,/^}/s/^  do {/  if (nel > 1) do {/' utils/gg_utils.c
    ./configure --without-curses --disable-color --disable-socket-support \
        --disable-dependency-tracking CFLAGS=-fcommon
    local directory
    for directory in utils sgf engine patterns; do
        make -C $directory
    done
    rm -r ./*/*.[oa] doc/*.info* regression/{games,golois}
}

build() {
    local settings=(CC="$CC" CFLAGS="$FLAGS -fcommon")
    make -C utils libutils.a "${settings[@]}"
    make -C sgf libsgf.a "${settings[@]}"
    make -C engine libengine.a "${settings[@]}"
    make -C patterns libpatterns.a "${settings[@]}" \
        --old-file={joseki,mkeyes,mkmcpat,mkpat,uncompress_fuseki}
    make -C interface gnugo "${settings[@]}"
}

inputs() {
    fetch gnugo package
    mv package/regression/games/* .
    rm -r package
}

# ask GAME NUMBER COLOUR: the commands that ask for a move at this point of a recorded game.
ask() {
    printf '%s\n' "loadsgf $INPUTS/$1.sgf $2" "reg_genmove $3" top_moves
}

train() {
    {
        ask kgs/GNU-ivanho 12 white
        ask kgs/GNU-marfan 60 black
        ask 9x9-1 20 white
    } | "$@" --mode gtp --seed 1
}

measure() {
    {
        ask kgs/sade-GNU 12 white
        ask kgs/llk-GNU 30 black
    } | "$@" --mode gtp --seed 2
}

# Random games in place of search.
untrained() {
    ask 9x9-3 8 white | "$@" --mode gtp --seed 2 --monte-carlo --level 1 --mc-games-per-level 12000
}
