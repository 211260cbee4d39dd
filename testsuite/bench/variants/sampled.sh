# Hotline, with branch records from a `probes` build.
probed_build
sampled_profile
options="profile=${PROFILE:?}"
if [[ $RECOUNT ]]; then
    PROFILED=training/optimised$TRAINING_FLAGS
    compile_with_plugin "$PROFILED" source "$EXTRA_FLAGS" "$options probes $EXTRA_OPTIONS"
    sampled_profile
    options+=" recount=$PROFILE"
fi
final_with_plugin "$options beliefs=$WORK/$VARIANT/beliefs"
