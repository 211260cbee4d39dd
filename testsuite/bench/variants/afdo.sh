# GCC's -fauto-profile, given the same samples as the variant `lines`.
debug_build
sampled_profile
derive "$PROFILED-afdo" "$PROFILED-samples" merge --to afdo "$PROFILE"
final "-fauto-profile=$PROFILE" "$(digest "$PROFILE")"
