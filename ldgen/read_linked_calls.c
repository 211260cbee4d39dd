/* Finds what each function of a linked binary refers to, by decoding its instructions.

   A direct call or jump gives the address of its target, and so does an instruction that takes a
   function's address.  A reference that the dynamic linker binds goes through a slot of the GOT,
   either at once or by way of a stub in the PLT.  The slot's relocation names the symbol, and the
   reference is kept by that name, as one in an object would be.

   Tables that are damaged only give fewer references, and so a worse order. */
#include "readers.h"

#include "binary/instructions.h"

#include <stdlib.h>

struct slot {
    uint64_t address; /* first, for compare_addresses */
    uint32_t external;
};

typedef HL_ARRAY(struct slot) slot_list;

static int compare_addresses(const void *left, const void *right)
{
    return HL_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

/* Returns the unit that starts at `address`, or NO_UNIT. */
static uint32_t unit_at(const struct program *program, uint64_t address)
{
    const uint64_t *found = bsearch(&address, program->addresses.items, program->addresses.count,
                                    sizeof address, compare_addresses);
    return found ? found - program->addresses.items : NO_UNIT;
}

static const struct slot *slot_at(const slot_list *slots, uint64_t address)
{
    if (!address || !slots->count)
        return NULL;
    return bsearch(&address, slots->items, slots->count, sizeof *slots->items, compare_addresses);
}

/* Returns the name of a symbol in the dynamic table, or NULL if there is no such symbol. */
static const char *dynamic_symbol(Elf *elf, Elf_Scn *table, size_t index, GElf_Sym *entry)
{
    GElf_Shdr header;
    if (!gelf_getshdr(table, &header) || header.sh_type != SHT_DYNSYM ||
        !gelf_getsym(elf_getdata(table, NULL), (int)index, entry))
        return NULL;
    return elf_strptr(elf, header.sh_link, entry->st_name);
}

static void read_exports(struct program *program, Elf *elf, Elf_Scn *table)
{
    GElf_Sym entry;
    const char *name;
    for (size_t i = 1; (name = dynamic_symbol(elf, table, i, &entry)); i++)
        if (entry.st_shndx != SHN_UNDEF)
            define_external(program, name, &entry, unit_at(program, entry.st_value));
}

static void read_slots(struct program *program, Elf *elf, Elf_Data *relocations, Elf_Scn *table,
                       slot_list *slots)
{
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
        GElf_Sym entry;
        const char *name = dynamic_symbol(elf, table, GELF_R_SYM(relocation.r_info), &entry);
        if (name && *name)
            *HL_PUSH(*slots) =
                (struct slot){relocation.r_offset, program_add_external(program, name)};
    }
}

static slot_list read_dynamic_tables(struct program *program, Elf *elf)
{
    slot_list slots = {0};
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; gelf_getshdr(section = elf_nextscn(elf, section), &header);)
        if (header.sh_type == SHT_DYNSYM)
            read_exports(program, elf, section);
        else if (header.sh_type == SHT_RELA && header.sh_flags & SHF_ALLOC)
            read_slots(program, elf, elf_getdata(section, NULL), elf_getscn(elf, header.sh_link),
                       &slots);
    HL_SORT(slots, compare_addresses);
    return slots;
}

/* Returns the address of the slot through which a stub jumps, or 0.  An endbr64 may come first. */
static uint64_t slot_of_stub(const struct hl_binary *binary, uint64_t stub)
{
    struct hl_instruction instruction = hl_instruction_at(binary, stub);
    if (instruction.goes_on)
        instruction = hl_instruction_at(binary, instruction.next);
    return hl_jumps_indirectly(instruction) ? instruction.reference : 0;
}

static void read_function(struct program *program, const struct hl_binary *binary,
                          const slot_list *slots, uint32_t code)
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
        const struct slot *slot =
            slot_at(slots, instruction->target ? slot_of_stub(binary, address) : address);
        if (slot)
            *HL_PUSH(program->references) = (struct reference){code, slot->external, true};
    }
    free(instructions.items);
}

void read_linked_calls(struct program *program, const struct hl_binary *binary)
{
    if (!program->units.count || !hl_can_decode(binary, &(struct hl_error){0}))
        return;
    slot_list slots = read_dynamic_tables(program, binary->elf);
    for (uint32_t code = 0; code < program->units.count; code++)
        read_function(program, binary, &slots, code);
    free(slots.items);
    program->calls_known = true;
}
