# For -fprofile-use: what training missed is still optimised for speed, as Hotline does by default.
EXTRA_FLAGS+=' -fprofile-partial-training'
