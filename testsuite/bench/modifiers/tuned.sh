# For -fprofile-use: what Hotline does differently that flags can give it too.
load modifier limits
EXTRA_FLAGS+=' -fno-crossjumping -fno-tree-tail-merge'
