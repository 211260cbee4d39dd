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
