# Installing and packaging.
#
#   make install, make uninstall   in $(DESTDIR)$(PREFIX)
#   make dist                      a tarball of the last commit, in $(BUILD)
#   make deb                       a Debian package for $(GCC), in $(DEB_DIR)
#   make check-dist                builds, installs and tries the last commit in three ways

.PHONY: install uninstall dist deb check-dist

MAN_DIR := share/man/man1
CMAKE_DIR := lib/cmake/Hotline
COMPLETION_DIR := share/bash-completion/completions
DOC_DIR := share/doc/hotline

# These have the same place in the build tree as in an installation.
PROGRAMS_TO_INSTALL := bin/hotline bin/ldgen
DATA_TO_INSTALL := include/hotline.h lib/libhotline.a lib/pkgconfig/hotline.pc \
	$(CMAKE_DIR)/HotlineConfig.cmake $(CMAKE_DIR)/HotlineConfigVersion.cmake \
	$(COMPLETION_DIR)/hotline $(COMPLETION_DIR)/ldgen

# Everything else is of use without the man pages, so a missing help2man does not stop the build.
HAS_HELP2MAN := $(shell command -v help2man)

all: $(addprefix $(BUILD)/,$(DATA_TO_INSTALL) $(if $(HAS_HELP2MAN),$(MAN_DIR)/hotline.1))

$(BUILD)/include/hotline.h: profile-io/hotline.h
$(BUILD)/lib/pkgconfig/hotline.pc: .packaging/hotline.pc.in profile-io/build.mk Makefile
$(BUILD)/$(CMAKE_DIR)/HotlineConfig.cmake: .packaging/HotlineConfig.cmake
$(BUILD)/$(CMAKE_DIR)/HotlineConfigVersion.cmake: .packaging/HotlineConfigVersion.cmake.in Makefile
$(BUILD)/$(COMPLETION_DIR)/hotline $(BUILD)/$(COMPLETION_DIR)/ldgen: .packaging/completion.bash
$(filter-out $(LIBRARY),$(addprefix $(BUILD)/,$(DATA_TO_INSTALL))):
	@mkdir -p $(@D)
	sed 's|@VERSION@|$(VERSION)|; s|@LIBS@|$(LIBRARY_LIBS)|' $< >$@

$(BUILD)/$(MAN_DIR)/hotline.1: .packaging/write-man-pages $(addprefix $(BUILD)/,$(PROGRAMS_TO_INSTALL))
	rm -rf $(@D) && $< $(BUILD)/bin $(@D)

# A shell leaves the ~ of PREFIX=~/.local alone unless it is bash, and the quotes below would too.
INSTALL_ROOT = $(DESTDIR)$(if $(filter ~/%,$(PREFIX)),$(HOME)$(PREFIX:~%=%),$(PREFIX))

install: all
	install -D -t '$(INSTALL_ROOT)/bin' $(addprefix $(BUILD)/,$(PROGRAMS_TO_INSTALL))
	for file in $(PLUGIN_FILES:$(BUILD)/%=%) $(DATA_TO_INSTALL); do \
		install -D -m 644 $(BUILD)/$$file '$(INSTALL_ROOT)'/$$file || exit; \
	done
ifdef HAS_HELP2MAN
	install -D -m 644 -t '$(INSTALL_ROOT)/$(MAN_DIR)' $(BUILD)/$(MAN_DIR)/*.1
else
	@echo "The man pages are left out, because help2man is not installed." >&2
endif
	install -D -m 644 -t '$(INSTALL_ROOT)/$(DOC_DIR)' README.md COPYING
	install -D -m 644 -t '$(INSTALL_ROOT)/$(DOC_DIR)/docs' docs/*.md
	install -D -m 644 -t '$(INSTALL_ROOT)/$(DOC_DIR)/docs/example' docs/example/*.[ch] docs/example/Makefile
	install -t '$(INSTALL_ROOT)/$(DOC_DIR)/docs/example' docs/example/train docs/example/measure

# The plugins for all compilers go, since the command that finds them does.
uninstall:
	cd '$(INSTALL_ROOT)' && rm -rf $(PROGRAMS_TO_INSTALL) $(DATA_TO_INSTALL) lib/hotline \
		$(CMAKE_DIR) $(DOC_DIR) $(addprefix $(MAN_DIR)/,ldgen.1 hotline.1 hotline-*.1)

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=hotline-$(VERSION)/ -o $(BUILD)/hotline-$(VERSION).tar.gz HEAD

DEB_DIR ?= $(BUILD)
deb: all
	rm -rf '$(DEB_DIR)/deb'
	$(MAKE) -o all install DESTDIR='$(DEB_DIR)/deb' PREFIX=/usr
	GCC='$(GCC)' .packaging/make-deb '$(DEB_DIR)/deb' '$(DEB_DIR)'

check-dist: dist
	@GCC='$(GCC)' .packaging/check-dist $(BUILD)/hotline-$(VERSION).tar.gz $(BUILD)/check-dist
