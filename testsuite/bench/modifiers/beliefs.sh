# For checks/beliefs.sh: the plugin lists the counts that it goes by.
EXTRA_OPTIONS+=" beliefs=$WORK/$VARIANT/beliefs"
