# Hotline's counts, with GCC's inliner and no promotion.
EXTRA_OPTIONS+=' inline=off promote=off'
