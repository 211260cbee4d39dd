# make deps: installs missing packages.  DEPS=... picks groups of .packaging/install-deps.

.PHONY: deps

DEPS ?= build test $(if $(filter bench,$(MAKECMDGOALS)),bench) \
	$(if $(filter lint%,$(MAKECMDGOALS)),lint) $(if $(filter fuzz%,$(MAKECMDGOALS)),fuzz)

# The packages are installed by way of remaking an included file.  So that comes before any other
# goal, even with -j, and make then starts again and asks the new compiler its questions.
ifneq ($(filter deps,$(MAKECMDGOALS)),)
ifndef MAKE_RESTARTS
include $(BUILD)/deps.mk
$(BUILD)/deps.mk: install-packages
	@mkdir -p $(@D) && touch $@
.PHONY: install-packages
install-packages:
	@GCC='$(GCC)' .packaging/install-deps $(DEPS)
endif
endif

deps:
	@:
