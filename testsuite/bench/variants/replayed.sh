# Makes the decisions of the variant `remarks` and no others, and records them again.
recorded=${VARIANT/#replayed/remarks}
"$BENCH/build" "$PROGRAM" "$recorded"
final_with_plugin "replay=$WORK/$recorded/remarks replay-fallback=never remarks=$WORK/$VARIANT/remarks"
