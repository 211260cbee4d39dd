# Hotline, with counts from an `instrument` build.
exact_profile
final_with_plugin "profile=$PROFILE beliefs=$WORK/$VARIANT/beliefs"
