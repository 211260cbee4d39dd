# Hotline's counts and inliner, with indirect calls left alone.
EXTRA_OPTIONS+=' promote=off'
