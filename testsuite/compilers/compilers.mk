# make check-matrix: `make check` with each supported GCC.  It stops at the first that fails, whose
# log is then the one in $(BUILD)/testsuite.  The unit tests involve no GCC, and are left out.
#
#   MATRIX=N...   the major versions

MATRIX ?= 12 13 14 15 16

.PHONY: check-matrix
check-matrix:
	@set -e; for major in $(MATRIX); do \
		compiler=$$(testsuite/compilers/get-gcc $$major); \
		echo "GCC $$($$compiler -dumpfullversion)"; \
		$(MAKE) --no-print-directory check GCC="$$compiler" \
			TESTS='$(filter-out testsuite/unit%,$(SELECTED))'; \
	done

# Where the cross compiler has plugin headers, the AArch64 test gets a plugin.  That is built after
# `all`, because the two builds share everything that does not depend on the compiler.
AARCH64_GCC ?= aarch64-linux-gnu-gcc-12
export AARCH64_GCC

.PHONY: aarch64-plugin
check: $(if $(filter testsuite/compilers testsuite/compilers/aarch64.sh,$(SELECTED)),aarch64-plugin)
aarch64-plugin: all
	@if [ -e "$$($(AARCH64_GCC) -print-file-name=plugin 2>/dev/null)/include/gcc-plugin.h" ]; then \
		$(MAKE) --no-print-directory all GCC='$(AARCH64_GCC)'; \
	fi
