# Hotline, with branch records from a `probes` build.
probed_build
sampled_profile
final_with_plugin "profile=$PROFILE beliefs=$WORK/$VARIANT/beliefs"
