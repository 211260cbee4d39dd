# FLAC: a lossless audio codec, with linear prediction and Rice codes.
PACKAGE=flac BINARY=src/flac/flac EDITABLE='src/libFLAC src/flac src/share' MAIN_LOOP=

prepare() {
    ./configure --disable-{shared,ogg,cpplibs,examples,doxygen-docs,dependency-tracking}
}

build() {
    local directory
    for directory in libFLAC share flac; do
        make -C src/$directory CC="$CC" CFLAGS="$FLAGS"
    done
}

# recording NAME SAMPLE...: joins those that are in the format of a CD into NAME.flac and NAME.wav.
recording() {
    local file raw=(--force-raw-format --endian=little --sign=signed)
    for file in "${@:2}"; do
        # The rate, the channels and the depth, in the stream's header.
        [[ $(od -An -tx1 -j18 -N4 "$file") != ' 0a c4 42 f0' ]] ||
            "$(baseline)" -sdc "${raw[@]}" "$file"
    done >"$1.raw"
    "$(baseline)" -s "${raw[@]}" --channels=2 --bps=16 --sample-rate=44100 "$1.raw"
    "$(baseline)" -sd "$1.flac"
    rm "$1.raw"
}

inputs() {
    fetch sonic-pi package
    recording training package/etc/samples/[a-k]*.flac
    recording measured package/etc/samples/[l-z]*.flac
    rm -r package
}

train() {
    "$@" --totally-silent -c "$INPUTS/training.wav"
    "$@" --totally-silent -c --best "$INPUTS/training.wav"
    "$@" --totally-silent -dc "$INPUTS/training.flac"
}

# The encoder lets the compiler reorder floating-point sums, so only the decoded sound is compared.
measure() {
    "$@" --totally-silent -f --until=1:30 -o default.flac "$INPUTS/measured.wav"
    "$@" --totally-silent -f --skip=1:30 -7 -o small.flac "$INPUTS/measured.wav"
    "$@" --totally-silent -dc default.flac
    "$@" --totally-silent -dc small.flac
}

# Works out the loudness, and decodes with that gain, dither and noise shaping.
untrained() {
    "$@" --totally-silent -f -0 --replay-gain -o loudness.flac "$INPUTS/measured.wav"
    "$@" --totally-silent -dc --apply-replaygain-which-is-not-lossless=tn3 loudness.flac
}

result() {
    cksum
}
