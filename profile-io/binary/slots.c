#include "binary/slots.h"

#include "binary/instructions.h"
#include "support/addresses.h"

#include <gelf.h>

static void add_relocations(struct hl_slots *slots, Elf *elf, Elf_Data *relocations, Elf_Scn *table)
{
    GElf_Shdr header;
    Elf_Data *symbols = gelf_getshdr(table, &header) ? elf_getdata(table, NULL) : NULL;
    GElf_Rela entry;
    for (int i = 0; gelf_getrela(relocations, i, &entry); i++) {
        struct hl_slot slot = {entry.r_offset, NULL, entry.r_addend, GELF_R_TYPE(entry.r_info)};
        GElf_Sym symbol;
        if (symbols && GELF_R_SYM(entry.r_info) &&
            gelf_getsym(symbols, GELF_R_SYM(entry.r_info), &symbol))
            slot.symbol = elf_strptr(elf, header.sh_link, symbol.st_name);
        *HL_PUSH(*slots) = slot;
    }
}

struct hl_slots hl_read_slots(const struct hl_binary *binary)
{
    struct hl_slots slots = {0};
    Elf *elf = binary->elf;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
            header.sh_flags & SHF_ALLOC)
            add_relocations(&slots, elf, elf_getdata(section, NULL),
                            elf_getscn(elf, header.sh_link));
    return slots;
}

/* The jump may follow an endbr64, and in mold's stubs also a move of the stub's number. */
const struct hl_slot *hl_slot_of_stub(const struct hl_slots *slots, const struct hl_binary *binary,
                                      uint64_t stub)
{
    struct hl_instruction instruction = hl_instruction_at(binary, stub);
    for (int i = 0; i < 2 && instruction.goes_on && !instruction.reference; i++)
        instruction = hl_instruction_at(binary, instruction.next);
    return hl_jumps_indirectly(instruction) ? HL_ITEM_AT(*slots, instruction.reference) : NULL;
}
