# Hotline, with branch records from a build that has debug information and no probes.
debug_build
sampled_profile
final_with_plugin "profile=$PROFILE"
