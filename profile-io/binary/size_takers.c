/* A dynamic relocation names the function whose address goes into a slot.  In a static program with
   glibc, it has instead the address of the resolver that chooses among the function's versions. */
#include "binary/size_takers.h"

#include "binary/section.h"
#include "binary/slots.h"
#include "binary/symbols.h"
#include "model/histogram.h"

#include <stdlib.h>

static void add_definitions(struct hl_size_takers *found, Elf *elf)
{
    Elf_Scn *table = hl_section_next(elf, NULL, ".symtab");
    for (struct hl_definition each = {0}; hl_next_definition(elf, table, &each);)
        if (hl_takes_size(each.name))
            *HL_PUSH(*found) = each.entry.st_value;
}

static bool has(const struct hl_size_takers *found, uint64_t address)
{
    HL_EACH(known, *found)
        if (*known == address)
            return true;
    return false;
}

struct hl_size_takers hl_find_size_takers(const struct hl_binary *binary)
{
    struct hl_size_takers found = {.plt = hl_find_plt(binary)};
    struct hl_slots slots = hl_read_slots(binary);
    HL_EACH(slot, slots)
        if ((slot->relocation_type == R_X86_64_JUMP_SLOT ||
             slot->relocation_type == R_X86_64_GLOB_DAT) &&
            hl_takes_size(slot->symbol))
            *HL_PUSH(found) = slot->address;
    if (!found.count)
        add_definitions(&found, binary->elf);
    HL_EACH(slot, slots)
        if (slot->relocation_type == R_X86_64_IRELATIVE && has(&found, slot->value))
            *HL_PUSH(found) = slot->address;
    free(slots.items);
    return found;
}

void hl_size_takers_free(struct hl_size_takers *takers)
{
    free(takers->items);
    free(takers->plt.items);
}
