# The ways of training that several variants share.  Each leaves a file's path in a variable.

instrumented_build() {
    compile_with_plugin training/instrumented source '' instrument
}

exact_profile() {
    instrumented_build
    observe training/counts training/instrumented once hotline record -o profile --
    PROFILE=$WORK/training/counts/profile
    [[ ! $FLATTEN ]] || derive training/counts-flat training/counts merge --flatten "$PROFILE"
}

first_calls() {
    instrumented_build
    observe training/first-calls training/instrumented once hotline trace -o traces --
    TRACES=$WORK/training/first-calls/traces
}

# The next two leave the build's step in PROFILED.
probed_build() {
    PROFILED=training/probed$TRAINING_FLAGS
    compile_with_plugin "$PROFILED" source "$TRAINING_FLAGS" probes
}

debug_build() {
    PROFILED=training/debug$TRAINING_FLAGS
    compile_with_plugin "$PROFILED" source "-g $TRAINING_FLAGS" ''
}

sampled_profile() {
    observe "$PROFILED-samples" "$PROFILED" repeatedly \
        hotline record --binary "$(binary_of "$PROFILED")" -o profile --
    PROFILE=$WORK/$PROFILED-samples/profile
}

# derive STEP FROM_STEP ARGUMENT...: runs hotline on what another step made.
derive() {
    step "$1" "$(key_of "$2"; digest "$BUILD/bin/hotline") ${*:3}" hotline "${@:3}" -o profile
    PROFILE=$WORK/$1/profile
}
