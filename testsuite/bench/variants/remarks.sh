# No profile; inlining decisions are recorded.
final_with_plugin "remarks=$WORK/$VARIANT/remarks"
