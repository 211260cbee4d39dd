# Hotline, with nothing but the instruction pointer at each of perf's timer ticks.
probed_build
observe "$PROFILED-ticks" "$PROFILED" repeatedly perf record -q -e cpu-clock:u -F 10000 --
derive "$PROFILED-ticks-profile" "$PROFILED-ticks" \
    convert --binary "$(binary_of "$PROFILED")" "$WORK/$PROFILED-ticks/perf.data"
final_with_plugin "profile=$PROFILE"
