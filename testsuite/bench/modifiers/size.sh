# For Hotline: what training missed is optimised for size, as -fprofile-use does by default.
EXTRA_OPTIONS+=' unsampled=size'
