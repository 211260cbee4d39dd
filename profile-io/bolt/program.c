#include "bolt/program.h"

#include "binary/section.h"
#include "support/addresses.h"

#include <gelf.h>
#include <stdlib.h>
#include <sys/param.h>

static void read_slots(struct hl_bolt_program *program, Elf_Scn *section, const GElf_Shdr *header)
{
    Elf *elf = program->binary->elf;
    Elf_Scn *table = elf_getscn(elf, header->sh_link);
    GElf_Shdr table_header;
    Elf_Data *symbols = gelf_getshdr(table, &table_header) ? elf_getdata(table, NULL) : NULL;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Rela entry;
    for (int i = 0; gelf_getrela(data, i, &entry); i++) {
        struct hl_slot slot = {entry.r_offset, NULL, entry.r_addend};
        GElf_Sym symbol;
        if (GELF_R_SYM(entry.r_info) && gelf_getsym(symbols, GELF_R_SYM(entry.r_info), &symbol))
            slot.symbol = elf_strptr(elf, table_header.sh_link, symbol.st_name);
        *HL_PUSH(program->slots) = slot;

        const struct hl_bolt_function *function = hl_bolt_function_at(program, slot.value);
        if (GELF_R_TYPE(entry.r_info) == R_X86_64_RELATIVE && function &&
            function->address != slot.value)
            *HL_PUSH(program->inner_entries) = slot.value;
    }
}

bool hl_bolt_program_read(struct hl_bolt_program *program, const struct hl_binary *binary,
                          struct hl_error *error)
{
    *program = (struct hl_bolt_program){.binary = binary};
    const struct hl_binary *holder = hl_binary_with_section(binary, ".symtab");
    if (!holder)
        return hl_fail(error, "%s: this is stripped, and BOLT's profiles name its symbols",
                       binary->path);
    if (!hl_translation_read(&program->translation, binary, error))
        return false;
    if (!program->translation.present && hl_binary_with_section(binary, ".note.bolt_info"))
        return hl_fail(error,
                       "%s: BOLT rewrote this without --enable-bat, so its addresses cannot be "
                       "translated to those of the original",
                       binary->path);
    hl_bolt_add_symbols(program, holder->elf, hl_section_next(holder->elf, NULL, ".symtab"));
    HL_EACH(function, program->functions)
        function->size = MIN(function->size, hl_binary_code(binary, function->address).length);

    GElf_Shdr header;
    bool dynamic = hl_section_next(binary->elf, NULL, ".dynamic");
    for (Elf_Scn *section = NULL; dynamic && (section = elf_nextscn(binary->elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
            (header.sh_flags & SHF_ALLOC))
            read_slots(program, section, &header);
    HL_SORT(program->slots, hl_compare_addresses);
    HL_SORT(program->inner_entries, hl_compare_addresses);
    hl_bolt_add_plt(program);
    return true;
}

void hl_bolt_program_free(struct hl_bolt_program *program)
{
    free(program->functions.items);
    free(program->slots.items);
    free(program->inner_entries.items);
    hl_translation_free(&program->translation);
    hl_names_free(&program->names);
}

const struct hl_bolt_function *hl_bolt_function_at(const struct hl_bolt_program *program,
                                                   uint64_t address)
{
    size_t after = HL_COUNT_UP_TO(program->functions, address);
    const struct hl_bolt_function *function = after ? &program->functions.items[after - 1] : NULL;
    return function && address - function->address < function->size ? function : NULL;
}

const struct hl_slot *hl_bolt_slot_at(const struct hl_bolt_program *program, uint64_t address)
{
    size_t after = HL_COUNT_UP_TO(program->slots, address);
    const struct hl_slot *slot = after ? &program->slots.items[after - 1] : NULL;
    return slot && slot->address == address ? slot : NULL;
}
