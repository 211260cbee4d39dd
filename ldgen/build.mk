# ldgen, which orders functions.

all: $(BUILD)/bin/ldgen

$(BUILD)/bin/ldgen: $(call objects,$(wildcard ldgen/*.c)) $(LIBRARY)
	$(LINK)
