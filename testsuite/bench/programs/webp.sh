# libwebp: an image codec, with SIMD kernels that it calls through pointers.
PACKAGE=libwebp BINARY=webp EDITABLE='src sharpyuv' MAIN_LOOP=

prepare() {
    rm -r swig tests webp_js
    cp "$WORKLOADS/webp-driver.c" .
}

# shellcheck disable=SC2086 # these are lists of words
build() {
    local parts=(webp-driver.o imageio/{pnmdec,imageio_util}.o src/libwebp.a) sse41=0
    [[ $(uname -m) != x86_64 ]] || sse41=1
    make -f makefile.unix "${parts[@]}" CC="$CC" CFLAGS="$FLAGS -DNDEBUG \$(EXTRA_FLAGS)" \
        HAVE_SSE41=$sse41
    $CC $FLAGS -o webp "${parts[@]}" -lm -pthread
}

# photographs FOLDER NAME...: at half their size, which suits a web page.  Needs djpeg.
photographs() {
    local name
    mkdir "$1"
    for name in "${@:2}"; do
        djpeg -scale 1/2 "backgrounds/nature/$name.jpg" >"$1/$name.ppm"
        "$(baseline)" lossy 80 4 "$1/$name.ppm" >"$1/$name.webp"
    done
}

inputs() {
    fetch mate-backgrounds backgrounds
    photographs training Blinds Garden Storm Wood
    photographs measured Dune LadyBird RainDrops TwoWings
    rm -r backgrounds
}

train() {
    "$@" lossy 75 4 "$INPUTS"/training/*.ppm
    "$@" lossy 90 6 "$INPUTS"/training/{Blinds,Storm}.ppm
    "$@" decode "$INPUTS"/training/*.webp{,,,}{,,}
}

measure() {
    "$@" lossy 80 4 "$INPUTS"/measured/*.ppm
    "$@" lossy 65 6 "$INPUTS"/measured/{Dune,RainDrops}.ppm
    "$@" decode "$INPUTS"/measured/*.webp{,,,}{,}
}

# The lossless format is another codec altogether.
untrained() {
    "$@" lossless 75 4 "$INPUTS/measured/LadyBird.ppm" >lossless.webp
    "$@" decode lossless.webp{,,,,,,,}
}

result() {
    cksum
}
