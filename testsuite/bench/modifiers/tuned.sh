# For -fprofile-use: what Hotline does differently that flags can give it too.
load modifier limits
EXTRA_FLAGS+=' -fno-crossjumping -fno-tree-tail-merge -fno-peel-loops -fno-tracer'
EXTRA_FLAGS+=' --param=max-unroll-times=4'
