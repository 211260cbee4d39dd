/* Reads from an object's relocations which read-only data and which other code its code refers to.
   A reference to an external symbol is kept by name, since the object that defines it may be yet to
   come. */
#include "readers.h"

#include <stdlib.h>

/* Whether the symbol lies in a unit of the kind whose references are wanted. */
static bool is_wanted(const struct program *program, const struct symbol *symbol)
{
    return symbol->section && symbol->section->unit != NO_UNIT &&
           (program->wants_calls || program->units.items[symbol->section->unit].data);
}

/* Whether the link may take the symbol's definition from another object. */
static bool is_bound_by_name(const struct program *program, const struct symbol *symbol)
{
    const struct section *home = symbol->section;
    if (!is_external(symbol))
        return false;
    if (home && home->header.sh_flags & SHF_EXECINSTR)
        return program->wants_calls;
    return !home || (home->discarded && section_is_in(home->name, ".rodata"));
}

static void add_reference(struct program *program, uint32_t code, const struct symbol *symbol)
{
    if (is_bound_by_name(program, symbol))
        *HL_PUSH(program->references) =
            (struct reference){code, program_add_external(program, symbol->name), true};
    else if (is_wanted(program, symbol))
        *HL_PUSH(program->references) = (struct reference){code, symbol->section->unit, false};
}

void define_external(struct program *program, const char *name, const GElf_Sym *entry,
                     uint32_t unit)
{
    uint32_t number = program_add_external(program, name);
    struct external *known = &program->externals.items[number];
    bool is_weak = GELF_ST_BIND(entry->st_info) == STB_WEAK;
    int visibility = GELF_ST_VISIBILITY(entry->st_other);
    if (known->unit == NO_UNIT || (known->is_weak && !is_weak))
        *known = (struct external){.unit = unit,
                                   .is_weak = is_weak,
                                   .is_exported =
                                       visibility == STV_DEFAULT || visibility == STV_PROTECTED,
                                   .is_protected = visibility == STV_PROTECTED};
}

/* Sets `symbol` to the symbol index of relocation `index`.  Returns false after the last
   relocation. */
static bool get_relocation(Elf_Data *data, int index, size_t *symbol)
{
    GElf_Rela with_addend;
    GElf_Rel plain;
    if (data->d_type == ELF_T_RELA && gelf_getrela(data, index, &with_addend))
        *symbol = GELF_R_SYM(with_addend.r_info);
    else if (data->d_type == ELF_T_REL && gelf_getrel(data, index, &plain))
        *symbol = GELF_R_SYM(plain.r_info);
    else
        return false;
    return true;
}

/* `last_user` holds, by symbol, the unit that referred to it last, plus one. */
static bool read_table(struct program *program, const struct object_file *file,
                       const struct section *table, uint32_t *last_user)
{
    if (table->header.sh_info >= file->sections.count)
        return object_file_damaged(file, table->header.sh_offset, "bad relocation section");
    uint32_t code = file->sections.items[table->header.sh_info].unit;
    if (code == NO_UNIT || program->units.items[code].data)
        return true;
    Elf_Data *data = object_file_data(file, table);
    if (!data)
        return object_file_damaged(file, table->header.sh_offset, "bad relocation section");
    size_t symbol;
    for (int i = 0; get_relocation(data, i, &symbol); i++) {
        if (symbol >= file->symbols.count)
            return object_file_damaged(file, table->header.sh_offset, "bad relocation");
        if (last_user[symbol] != code + 1)
            add_reference(program, code, &file->symbols.items[symbol]);
        last_user[symbol] = code + 1;
    }
    return true;
}

bool read_references(struct program *program, const struct object_file *file)
{
    HL_EACH(symbol, file->symbols)
        if (is_external(symbol) && is_wanted(program, symbol))
            define_external(program, symbol->name, &symbol->entry, symbol->section->unit);
    program->calls_known = program->wants_calls;

    uint32_t *last_user = HL_NEW(uint32_t, file->symbols.count);
    bool ok = true;
    HL_EACH(section, file->sections)
        if (ok && (section->header.sh_type == SHT_RELA || section->header.sh_type == SHT_REL))
            ok = read_table(program, file, section, last_user);
    free(last_user);
    return ok;
}
