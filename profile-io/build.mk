# libhotline.a and the hotline command.

COMMAND_SOURCES := $(wildcard profile-io/command/*.c)
LIBRARY_SOURCES := $(filter-out $(COMMAND_SOURCES),$(wildcard profile-io/*.c profile-io/*/*.c))
LIBRARY := $(BUILD)/lib/libhotline.a
LIBRARY_LIBS := -ldw -lelf -lZydis -lyaml -liberty -lzstd -lz -lmd -lm

all: $(BUILD)/bin/hotline

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
	@mkdir -p $(@D)
	rm -f $@ && $(AR) qcsD $@ $^

$(BUILD)/bin/hotline: $(call objects,$(COMMAND_SOURCES)) $(LIBRARY)
	$(LINK)

# The report's page is embedded by the assembler, which the dependency files do not record.
$(foreach variant,.o .sanitized.o .fuzzed.o,$(BUILD)/obj/profile-io/report/report.c$(variant)): \
	$(wildcard profile-io/report/page.*)
