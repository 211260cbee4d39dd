/* The words that the dynamic linker fills in, such as the entries of the global offset table. */
#ifndef HOTLINE_BINARY_SLOTS_H
#define HOTLINE_BINARY_SLOTS_H

#include "binary/binary.h"

struct hl_slot {
    uint64_t address;
    const char *symbol; /* lasts as long as the binary; NULL if the slot gets `value` */
    uint64_t value;     /* an address in this binary */
    uint32_t relocation_type;
};

/* An HL_ARRAY. */
struct hl_slots {
    struct hl_slot *items;
    size_t count;
};

/* In the order of their relocations.  The caller frees `items`. */
struct hl_slots hl_read_slots(const struct hl_binary *binary);

/* The slot through which a stub of the PLT jumps, or NULL.  The slots have to be sorted by
   hl_compare_addresses. */
const struct hl_slot *hl_slot_of_stub(const struct hl_slots *slots, const struct hl_binary *binary,
                                      uint64_t stub);

#endif
