/* Reads the binary of a previous link.  Under LTO the objects hold only bytecode, so this is the
   only place where the final functions can be seen.  A binary does not record their input sections,
   so we note the facts that help guess_sections.c to guess them. */
#include "readers.h"

#include "binary/start_files.h"
#include "binary/statics.h"
#include "binary/symbols.h"
#include "model/identity.h"
#include "text_start.h"

#include <stdlib.h>
#include <string.h>

/* GCC's usual alignment for functions, and that of one with a loop that the plugin has aligned. */
enum { USUAL_ALIGNMENT = 16, LOOP_ALIGNMENT = 64 };

struct reader {
    struct program *program;
    struct hl_binary *binary;
    struct hl_symbols symbols;
    struct hl_statics statics;
    struct hl_names split; /* the symbols that have a cold part */
};

/* Returns the symbol's name without its "@version". */
static struct hl_text name_of(const struct hl_symbol *symbol)
{
    return (struct hl_text){symbol->name, strcspn(symbol->name, "@")};
}

/* Only code in .text can be ordered, which excludes the PLT, .init and the user's own sections. */
static bool is_movable(const struct reader *reader, const struct hl_symbol *symbol)
{
    Elf *elf = reader->binary->elf;
    size_t names;
    GElf_Shdr header;
    if (symbol->size > MAX_UNIT_SIZE || elf_getshdrstrndx(elf, &names))
        return false;
    for (Elf_Scn *section = NULL; gelf_getshdr(section = elf_nextscn(elf, section), &header);)
        if (header.sh_flags & SHF_EXECINSTR && symbol->address - header.sh_addr < header.sh_size) {
            const char *name = elf_strptr(elf, names, header.sh_name);
            return name && section_is_in(name, ".text");
        }
    return false;
}

/* More than the usual alignment in an address is taken to be chance, unless the function has more
   padding before it than that would need. */
static uint32_t alignment_of(const struct program *program, uint64_t address)
{
    size_t count = program->units.count;
    bool is_padded = count && address >= program->addresses.items[count - 1] +
                                             program->units.items[count - 1].size + USUAL_ALIGNMENT;
    uint64_t alignments = address | (is_padded ? LOOP_ALIGNMENT : USUAL_ALIGNMENT);
    return alignments & -alignments;
}

static void add_unit(struct reader *reader, const struct hl_symbol *symbol)
{
    struct program *program = reader->program;
    struct unit unit = {.symbol = program_copy_text(program, name_of(symbol)),
                        .size = symbol->size,
                        .alignment = alignment_of(program, symbol->address),
                        .first_definition = program->definitions.count,
                        .local = symbol->binding == STB_LOCAL,
                        .from_start_files = hl_is_from_start_files(symbol->name),
                        .from_plugin =
                            hl_statics_path_at(&reader->statics, symbol->name, symbol->address)};
    struct hl_text code = hl_binary_code(reader->binary, symbol->address);
    uint32_t number = program_add_unit(program, unit, code.length >= unit.size ? code.start : NULL);
    *HL_PUSH(program->addresses) = symbol->address;

    for (; symbol; symbol = hl_symbols_next_alias(&reader->symbols, symbol)) {
        struct hl_text path = hl_identity_path(hl_text_of(symbol->identity));
        *HL_PUSH(program->definitions) =
            (struct definition){program_copy_identity(program, path, name_of(symbol)), number};
        if (hl_names_find(&reader->split, name_of(symbol)))
            program->units.items[number].has_cold_part = true;
    }
}

static void add_units(struct reader *reader)
{
    struct hl_text function;
    HL_EACH(symbol, reader->symbols)
        if (hl_text_take_until(&(struct hl_text){symbol->name, strlen(symbol->name)}, ".cold",
                               &function))
            hl_names_add(&reader->split, function);
    HL_EACH(symbol, reader->symbols) {
        if (symbol != reader->symbols.items && symbol->address == symbol[-1].address)
            continue;
        if (is_movable(reader, symbol))
            add_unit(reader, symbol);
        else if (hl_is_from_start_files(symbol->name) && symbol->size <= MAX_UNIT_SIZE)
            *HL_PUSH(reader->program->unmovable) =
                (struct hl_extent){symbol->address, symbol->size};
    }
}

bool read_binary(struct program *program, const char *path, struct hl_error *error)
{
    struct reader reader = {.program = program, .binary = hl_binary_open(path, error)};
    if (!reader.binary)
        return false;
    const struct hl_binary *holder = hl_binary_with_section(reader.binary, HL_IDENTITY_SECTION);
    bool ok =
        (hl_binary_with_section(reader.binary, ".symtab") ||
         hl_fail(error, "%s: no symbol table; give the binary before it is stripped", path)) &&
        hl_symbols_read(&reader.symbols, reader.binary, error) &&
        (!holder || hl_statics_read(&reader.statics, holder->elf, holder->path, error));
    if (ok) {
        add_units(&reader);
        if (program->wants_calls)
            read_linked_calls(program, reader.binary);
        note_linked_text_start(program, hl_binary_with_section(reader.binary, ".symtab")->elf);
    }
    program->sections_unknown = !holder;
    hl_names_free(&reader.split);
    free(reader.statics.items);
    hl_symbols_free(&reader.symbols);
    hl_binary_close(reader.binary);
    return ok;
}
