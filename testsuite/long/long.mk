# make check-long: GCC's own execution tests, in every mode of the plugin.
#
#   EVERY=N      takes only every Nth test
#   LTO_EVERY=N  runs every Nth of those, and all that are C++, again under -flto

EVERY ?= 1
LTO_EVERY ?= 8

.PHONY: check-long
check-long: all
	@BUILD='$(BUILD)' GCC='$(GCC)' EVERY='$(EVERY)' LTO_EVERY='$(LTO_EVERY)' testsuite/long/run
