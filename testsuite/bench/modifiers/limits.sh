# The inline limits of -O3, which gain much with any profile.
EXTRA_FLAGS+=' --param=max-inline-insns-auto=30 --param=max-inline-insns-single=200'
EXTRA_FLAGS+=' --param=inline-min-speedup=15 --param=inline-heuristics-hint-percent=600'
