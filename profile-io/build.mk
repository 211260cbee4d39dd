# The two libraries and the hotline command.

# The installed library is the public interface, and levels 0 to 2 of the table of layers.  It is
# also all that the plugin links, and so must need no ELF, DWARF, YAML or x86 library.
LIBRARY_FOLDERS := profile-io $(shell awk '/^profile-io/ && $$2 ~ /^[0-2]$$/ { print $$1 }' \
	.packaging/layers)
LIBRARY_SOURCES := $(wildcard $(LIBRARY_FOLDERS:=/*.c))
LIBRARY := $(BUILD)/lib/libhotline.a
LIBRARY_LIBS := -liberty -lz -lmd -lm

# The levels above it are for the project's own programs, and are not installed.
COMMAND_SOURCES := $(wildcard profile-io/command/*.c)
AGENT_SOURCES := $(wildcard profile-io/agent/*.[cS])
INTERNAL_SOURCES := $(filter-out $(LIBRARY_SOURCES) $(COMMAND_SOURCES) $(AGENT_SOURCES),\
	$(wildcard profile-io/*/*.c))
INTERNAL_LIBRARY := $(BUILD)/obj/internal.a

# What those programs link, in this order.
PROGRAM_ARCHIVES := $(INTERNAL_LIBRARY) $(LIBRARY)
PROGRAM_LIBS := -ldw -lelf -lZydis -lyaml -lzstd $(LIBRARY_LIBS)

all: $(BUILD)/bin/hotline

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
$(INTERNAL_LIBRARY): $(call objects,$(INTERNAL_SOURCES))
$(PROGRAM_ARCHIVES): .packaging/layers
	@mkdir -p $(@D)
	rm -f $@ && $(AR) qcsD $@ $(filter %.o,$^)

# `hotline flags` lists and checks the plugin's parameters.
$(BUILD)/bin/hotline: $(call objects,$(COMMAND_SOURCES) gcc-plugin/core/params.c) $(PROGRAM_ARCHIVES)
	$(LINK)

# The report's page is embedded by the assembler, which the dependency files do not record.
$(foreach variant,.o .sanitized.o .fuzzed.o,$(BUILD)/obj/profile-io/report/report.c$(variant)): \
	$(wildcard profile-io/report/page/*)

# The agent runs inside users' programs, so it takes none of this build's flags.  It is a flat image,
# which is embedded likewise.  There is none for other processors.
AGENT := $(BUILD)/obj/agent.image
AGENT_FLAGS := -std=c17 -Os -D_GNU_SOURCE -U_FORTIFY_SOURCE -Iprofile-io $(WARNINGS) -fPIE \
	-ffreestanding -mgeneral-regs-only -fno-stack-protector -fcf-protection=none -fno-jump-tables \
	-nostdlib -static -no-pie -Wl,--build-id=none,--oformat=binary,-T,profile-io/agent/agent.ld

$(AGENT): $(wildcard profile-io/agent/*) profile-io/tracee/agent_abi.h
	@mkdir -p $(@D)
	$(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),$(CC) $(AGENT_FLAGS) $(AGENT_SOURCES) -o,touch) $@

AGENT_HOLDERS := $(addprefix $(BUILD)/obj/profile-io/follow/agent_image.c,.o .sanitized.o .fuzzed.o)
$(AGENT_HOLDERS): $(AGENT)
$(AGENT_HOLDERS): PROJECT_CPPFLAGS += -DAGENT_IMAGE='"$(AGENT)"'
