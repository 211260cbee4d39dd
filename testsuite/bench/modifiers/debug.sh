# Debug information in the final build.
EXTRA_FLAGS+=' -g'
