# Getting ready, checking the sources, and installing.
#
#   make deps      installs missing packages; DEPS=... picks groups of .packaging/install-deps
#   make lint      formatting, clang-tidy, shellcheck, and a build with -Werror
#   make install   into $(DESTDIR)$(PREFIX)

.PHONY: deps install lint lint-format lint-tidy lint-shell lint-warnings

DEPS ?= build test $(if $(filter bench,$(MAKECMDGOALS)),bench) \
	$(if $(filter lint%,$(MAKECMDGOALS)),lint)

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

INSTALL_ROOT = $(DESTDIR)$(PREFIX)
INSTALLED_PLUGIN_DIR = $(INSTALL_ROOT)/lib/hotline/$(notdir $(PLUGIN_DIR))

install: all
	install -D -t '$(INSTALL_ROOT)/bin' $(BUILD)/bin/hotline $(BUILD)/bin/ldgen
	install -D -m 644 -t '$(INSTALLED_PLUGIN_DIR)' $(PLUGIN_FILES)
	install -D -m 644 -t '$(INSTALL_ROOT)/include' profile-io/hotline.h
	install -D -m 644 -t '$(INSTALL_ROOT)/lib' $(LIBRARY)
	sed 's|@VERSION@|$(VERSION)|; s|@LIBS@|$(LIBRARY_LIBS)|' .packaging/hotline.pc.in >$(BUILD)/hotline.pc
	install -D -m 644 -t '$(INSTALL_ROOT)/lib/pkgconfig' $(BUILD)/hotline.pc
	install -D -m 644 -t '$(INSTALL_ROOT)/share/doc/hotline' README.md COPYING
	install -D -m 644 -t '$(INSTALL_ROOT)/share/doc/hotline/docs' docs/*.md

# The compiler tests and the tests' inputs are laid out for what they test, and are left alone.
LINTED_FOLDERS := profile-io gcc-plugin ldgen docs $(addprefix testsuite/,unit bench fuzz)
LINTED_SOURCES = $(shell find $(LINTED_FOLDERS) -name '*.[ch]' -o -name '*.cc')
SCRIPTS = $(shell find testsuite docs -name '*.sh'; \
	grep -rlE '^\#!/bin/(ba)?sh' --exclude='*.sh' .ci .packaging testsuite docs)

lint: lint-format lint-shell lint-warnings lint-tidy

lint-format:
	@clang-format --dry-run --Werror $(LINTED_SOURCES)

lint-shell:
	@shellcheck $(SCRIPTS)

lint-warnings:
	@$(MAKE) -s BUILD=$(BUILD)/strict WERROR=-Werror all tools unit-programs SANITIZE=

# One stamp for each source, so that it runs in parallel and only on what changed.
TIDY_SOURCES := $(wildcard $(foreach folder,$(LINTED_FOLDERS),\
	$(folder)/*.c $(folder)/*.cc $(folder)/*/*.c $(folder)/*/*.cc))
TIDY_SOURCES := $(filter-out testsuite/bench/workloads/%,$(TIDY_SOURCES))
TIDY_FLAGS.c = -std=c17 $(UNIT_CPPFLAGS)
TIDY_FLAGS.cc = -std=gnu++17 -fno-rtti $(PLUGIN_CPPFLAGS)

lint-tidy: $(TIDY_SOURCES:%=$(BUILD)/tidy/%.ok)
$(BUILD)/tidy/gcc-plugin/instruction_listing.cc.ok: | all

$(BUILD)/tidy/%.ok: % .clang-tidy $(wildcard $(LINTED_FOLDERS:=/*.h) $(LINTED_FOLDERS:=/*/*.h))
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(PROJECT_CPPFLAGS) $(TIDY_FLAGS$(suffix $<)) -fno-caret-diagnostics
	@touch $@
