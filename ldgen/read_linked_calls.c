/* Finds what each function of a linked binary refers to, by decoding its instructions.

   A direct call or jump gives the address of its target, and so does an instruction that takes a
   function's address.  A reference that the dynamic linker binds goes through a slot of the GOT,
   either at once or by way of a stub in the PLT.  The slot's relocation names the symbol, and the
   reference is kept by that name, as one in an object would be.

   Tables that are damaged only give fewer references, and so a worse order. */
#include "readers.h"

#include "binary/instructions.h"
#include "binary/section.h"
#include "binary/slots.h"
#include "binary/symbols.h"
#include "support/addresses.h"

#include <stdlib.h>

/* Returns the unit that starts at `address`, or NO_UNIT. */
static uint32_t unit_at(const struct program *program, uint64_t address)
{
    const uint64_t *start = HL_ITEM_AT(program->addresses, address);
    return start ? start - program->addresses.items : NO_UNIT;
}

static void read_exports(struct program *program, Elf *elf)
{
    Elf_Scn *table = hl_section_next(elf, NULL, ".dynsym");
    for (struct hl_definition each = {0}; hl_next_definition(elf, table, &each);)
        define_external(program, each.name, &each.entry, unit_at(program, each.entry.st_value));
}

static void read_function(struct program *program, const struct hl_binary *binary,
                          const struct hl_slots *slots, uint32_t code)
{
    uint64_t start = program->addresses.items[code], size = program->units.items[code].size;
    struct hl_instructions instructions = hl_instructions_in(binary, start, size);
    HL_EACH(instruction, instructions) {
        uint64_t address = instruction->target ? instruction->target : instruction->reference;
        if (!address || address - start < size)
            continue;
        uint32_t unit = unit_at(program, address);
        if (unit != NO_UNIT) {
            *HL_PUSH(program->references) = (struct reference){code, unit, false};
            continue;
        }
        const struct hl_slot *slot = instruction->target ? hl_slot_of_stub(slots, binary, address)
                                                         : HL_ITEM_AT(*slots, address);
        if (slot && slot->symbol && *slot->symbol)
            *HL_PUSH(program->references) =
                (struct reference){code, program_add_external(program, slot->symbol), true};
    }
    free(instructions.items);
}

void read_linked_calls(struct program *program, const struct hl_binary *binary)
{
    if (!program->units.count || !hl_can_decode(binary, &(struct hl_error){0}))
        return;
    read_exports(program, binary->elf);
    struct hl_slots slots = hl_read_slots(binary);
    HL_SORT(slots, hl_compare_addresses);
    for (uint32_t code = 0; code < program->units.count; code++)
        read_function(program, binary, &slots, code);
    free(slots.items);
    program->calls_known = true;
}
