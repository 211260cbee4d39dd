/* Makes each function of a file report its first call.  Five bytes at its start are replaced by a
   jump to a stub, which calls the agent.  The agent logs the call and puts the bytes back
   (agent/first_calls.c), so a function costs one detour, however often it is called. */
#ifndef HOTLINE_RECORD_ENTRY_PATCHES_H
#define HOTLINE_RECORD_ENTRY_PATCHES_H

#include "binary/symbols.h"
#include "tracee/address_space.h"

struct hl_entry_patch {
    uint64_t address; /* at link time */
    const struct hl_symbol *function;
    bool is_at_call; /* of the function, and not in it */
};

/* Sorted by address. */
typedef HL_ARRAY(struct hl_entry_patch) hl_entry_patches;

/* `functions` has one symbol for each address.  Adds to `left_out` those that have no room for a
   jump and no direct call.  The caller frees the items. */
hl_entry_patches hl_plan_entry_patches(const struct hl_binary *binary,
                                       const struct hl_symbols *functions, size_t *left_out);

/* Those that lie in the region.  The result is a part of `patches`. */
hl_entry_patches hl_patches_in(hl_entry_patches patches, const struct hl_region *region);

/* A multiple of the page size. */
uint64_t hl_stub_table_size(hl_entry_patches patches);

/* Writes the stubs at `table_address`, and applies the patches, of which there is at least one, to
   code that has not run yet.  The functions are logged under numbers from `first_number` on. */
bool hl_apply_entry_patches(int memory, uint64_t agent, uint64_t table_address, uint64_t bias,
                            hl_entry_patches patches, uint32_t first_number);

/* Whether that has been done at `table` before, for a library that was loaded at the same place. */
bool hl_is_stub_table(int memory, uint64_t table, uint64_t bias, hl_entry_patches patches,
                      uint32_t first_number);

#endif
