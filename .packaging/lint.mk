# make lint: formatting, the layers, the plugin's state, clang-tidy, shellcheck, ESLint, and a
# build with -Werror.

.PHONY: lint lint-format lint-layers lint-state lint-tidy lint-shell lint-script lint-warnings

# These test programs are laid out for what they test: by macros, or with twins side by side.
LAID_OUT := $(addprefix testsuite/,applying/inputs/hot-loops.c convert/inputs/twins.% \
	$(addprefix record/inputs/,first-calls.c sampled.c tail-calls.cc))
LINTED_FOLDERS := profile-io gcc-plugin ldgen docs testsuite
LINTED_SOURCES = $(filter-out $(LAID_OUT),$(shell find $(LINTED_FOLDERS) -name '*.[ch]' -o -name '*.cc'))
SCRIPTS = $(shell find testsuite docs .packaging -name '*.sh' -o -name '*.bash'; \
	grep -rlE '^\#!/bin/(ba)?sh' --exclude='*.sh' .ci .packaging testsuite docs)

lint: lint-format lint-layers lint-state lint-shell lint-script lint-warnings lint-tidy

lint-format:
	@clang-format --dry-run --Werror $(LINTED_SOURCES)

lint-layers:
	@GCC='$(GCC)' .packaging/check-layers

# The plugin's state belongs in `compilation`.  GCC's plugin-version.h defines the other variables.
STATE_VARIABLES := hotline::compilation|basever|datestamp|devphase|revision|gcc_version
lint-state: $(PLUGIN_OBJECTS)
	@objdump -tC $^ | awk '/file format/ { file = $$1 } \
		/ O \.t?(bss|data)/ && !/\.data\.rel\.ro/ && $$NF !~ /^($(STATE_VARIABLES))$$/ { \
			print file, $$NF, "belongs in ir/compilation.h"; failed = 1 } \
		END { exit failed || !file }'

lint-shell:
	@shellcheck $(SCRIPTS)

# Debian's own Node.js knows where its packages are, and any other has to be told.  The page's
# scripts share one scope, so their names are checked by putting them together.  In the tests,
# `all` is what browser.js gives to the code that it runs in the page.
ESLINT := NODE_PATH=/usr/share/nodejs eslint --no-eslintrc --config .packaging/eslintrc.json --format unix
PAGE_SCRIPTS := $(wildcard profile-io/report/page/*.js)
lint-script:
	@$(ESLINT) --rule '{no-undef: off, no-unused-vars: off}' $(PAGE_SCRIPTS)
	@cat $(PAGE_SCRIPTS) | $(ESLINT) --stdin --stdin-filename the-page.js
	@$(ESLINT) --env node --global all $(shell find testsuite -name '*.js')

lint-warnings:
	@$(MAKE) -s BUILD=$(BUILD)/strict WERROR=-Werror all tools unit-programs SANITIZE=

# One stamp for each source, so that it runs in parallel and only on what changed.
# Left out are a driver that needs SQLite's source, and programs whose oddities are their purpose.
TIDY_SOURCES := $(filter-out %.h $(addprefix testsuite/,bench/workloads/% plugin/abnormal-flow.c \
	compilers/inputs/coroutine.cc inlining/inputs/words.cc),$(LINTED_SOURCES))
TIDY_FLAGS.c = -std=c17 $(UNIT_CPPFLAGS)
TIDY_FLAGS.cc = -std=gnu++17 -fno-rtti $(PLUGIN_CPPFLAGS)

lint-tidy: $(TIDY_SOURCES:%=$(BUILD)/tidy/%.ok)
$(BUILD)/tidy/gcc-plugin/instruction_listing.cc.ok: | all
$(BUILD)/tidy/profile-io/follow/agent_image.c.ok: TIDY_FLAGS.c += -DAGENT_IMAGE='""'
$(BUILD)/tidy/testsuite/bench/llvm-driver.c.ok: TIDY_FLAGS.c += -isystem $$(llvm-config-22 --includedir)
$(BUILD)/tidy/testsuite/%.ok: TIDY_FLAGS.cc = -std=gnu++17
$(BUILD)/tidy/testsuite/compilers/inputs/meddler.cc.ok: TIDY_FLAGS.cc += -isystem $(GCC_HEADERS)
$(BUILD)/tidy/testsuite/convert/inputs/nested.c.ok: TIDY_FLAGS.c += -DUNIT=1

$(BUILD)/tidy/%.ok: % .clang-tidy $(wildcard $(LINTED_FOLDERS:=/*.h) $(LINTED_FOLDERS:=/*/*.h))
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(PROJECT_CPPFLAGS) $(TIDY_FLAGS$(suffix $<)) -fno-caret-diagnostics
	@touch $@
