/* Turns a relocatable object into units.  The symbol table says which section a function is in, so
   nothing is guessed from names: aliases, clones and GCC's section prefixes need no special case.
 */
#include "read_object.h"

#include "binary/section.h"
#include "binary/statics.h"
#include "model/identity.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

enum { NO_UNIT = -1, DISCARDED = -2 };

struct section {
    GElf_Shdr header;
    const char *name;
    int64_t unit; /* or one of the above */
};

struct symbol {
    GElf_Sym entry;
    const char *name;
    struct section *section; /* NULL if it is not defined in one */
};

struct reader {
    struct program *program;
    Elf *elf;
    const char *label;
    struct hl_error *error;
    HL_ARRAY(struct section) sections;
    HL_ARRAY(struct symbol) symbols;
    bool from_plugin;
    struct hl_statics statics;
    struct hl_names externals; /* the functions defined here that are not local */
};

static bool damaged(const struct reader *reader, uint64_t offset, const char *what)
{
    return hl_fail(reader->error, "%s: offset %ju: %s", reader->label, (uintmax_t)offset, what);
}

static bool read_sections(struct reader *reader, const GElf_Ehdr *file)
{
    size_t count, names;
    if (elf_getshdrnum(reader->elf, &count) || elf_getshdrstrndx(reader->elf, &names) || !count)
        return damaged(reader, file->e_shoff, "no section table; is the file cut short?");
    for (size_t i = 0; i < count; i++) {
        struct section *section = HL_PUSH(reader->sections);
        section->unit = NO_UNIT;
        if (!gelf_getshdr(elf_getscn(reader->elf, i), &section->header) ||
            !(section->name = elf_strptr(reader->elf, names, section->header.sh_name)))
            return damaged(reader, file->e_shoff + i * file->e_shentsize, "bad section header");
    }
    return true;
}

static Elf_Data *data_of(const struct reader *reader, const struct section *section)
{
    return elf_getdata(elf_getscn(reader->elf, section - reader->sections.items), NULL);
}

static const struct section *section_of_type(const struct reader *reader, GElf_Word type)
{
    HL_EACH(section, reader->sections)
        if (section->header.sh_type == type)
            return section;
    return NULL;
}

static bool read_symbols(struct reader *reader)
{
    const struct section *table = section_of_type(reader, SHT_SYMTAB);
    const struct section *extension = section_of_type(reader, SHT_SYMTAB_SHNDX);
    if (!table)
        return true;
    Elf_Data *entries = data_of(reader, table);
    Elf_Data *indices = extension ? data_of(reader, extension) : NULL;
    size_t entry_size = gelf_fsize(reader->elf, ELF_T_SYM, 1, EV_CURRENT);
    for (size_t i = 0; i < table->header.sh_size / entry_size; i++) {
        struct symbol *symbol = HL_PUSH(reader->symbols);
        Elf32_Word index = 0;
        if (!gelf_getsymshndx(entries, indices, (int)i, &symbol->entry, &index) ||
            !(symbol->name = elf_strptr(reader->elf, table->header.sh_link, symbol->entry.st_name)))
            return damaged(reader, table->header.sh_offset + i * entry_size, "bad symbol");
        if (symbol->entry.st_shndx < SHN_LORESERVE)
            index = symbol->entry.st_shndx;
        if (index && index < reader->sections.count)
            symbol->section = &reader->sections.items[index];
    }
    return true;
}

/* Marks the members of a COMDAT group that an earlier object has supplied. */
static bool read_group(struct reader *reader, const struct section *group)
{
    Elf_Data *data = data_of(reader, group);
    if (!data || data->d_size < sizeof(Elf32_Word) ||
        group->header.sh_info >= reader->symbols.count)
        return damaged(reader, group->header.sh_offset, "bad section group");
    const Elf32_Word *words = data->d_buf;
    const struct symbol *key = &reader->symbols.items[group->header.sh_info];
    const char *signature = *key->name || !key->section ? key->name : key->section->name;
    if (!(words[0] & GRP_COMDAT))
        return true;

    struct hl_names *groups = &reader->program->groups;
    size_t known = groups->count;
    if (hl_name_number(hl_names_add(groups, hl_text_of(signature))) < known)
        for (size_t i = 1; i < data->d_size / sizeof *words; i++)
            if (words[i] < reader->sections.count)
                reader->sections.items[words[i]].unit = DISCARDED;
    return true;
}

/* Code in any other section is there for a reason, such as .init or a section of the user's. */
static bool is_movable_code(const struct section *section)
{
    struct hl_text rest = hl_text_of(section->name);
    return section->header.sh_flags & SHF_EXECINSTR && hl_text_take_prefix(&rest, ".text") &&
           (!rest.length || rest.start[0] == '.');
}

static bool is_catch_all(const char *name)
{
    static const char *const names[] = {".text", ".text.hot", ".text.startup", ".text.exit",
                                        ".text.unlikely"};
    for (size_t i = 0; i < HL_LENGTH(names); i++)
        if (!strcmp(name, names[i]))
            return true;
    return false;
}

static bool add_unit(struct reader *reader, struct section *section)
{
    struct program *program = reader->program;
    uint64_t alignment = section->header.sh_addralign;
    if (section->header.sh_size > MAX_UNIT_SIZE || alignment > MAX_ALIGNMENT ||
        alignment & (alignment - 1))
        return damaged(reader, section->header.sh_offset, "bad section size or alignment");
    section->unit = (int64_t)program->units.count;
    *HL_PUSH(program->units) =
        (struct unit){.section = program_keep(program, hl_text_of(section->name)),
                      .size = section->header.sh_size,
                      .alignment = alignment ? alignment : 1,
                      .object = program->objects.count - 1,
                      .catch_all = is_catch_all(section->name)};
    return true;
}

static bool is_function(const struct symbol *symbol)
{
    int type = GELF_ST_TYPE(symbol->entry.st_info);
    bool external = GELF_ST_BIND(symbol->entry.st_info) != STB_LOCAL;
    return symbol->section && *symbol->name &&
           (type == STT_FUNC || type == STT_GNU_IFUNC || (type == STT_NOTYPE && external));
}

/* Without the plugin's record, the best path that a static function has is the source file's name.
   The clones of an external function are local too, but have no path. */
static struct hl_text path_of(const struct reader *reader, const struct symbol *symbol,
                              const char *source)
{
    if (reader->from_plugin) {
        const char *path = hl_statics_path(&reader->statics, symbol->name);
        return hl_text_of(path ? path : "");
    }
    struct hl_text origin = hl_strip_clone_suffixes(hl_text_of(symbol->name));
    bool external = GELF_ST_BIND(symbol->entry.st_info) != STB_LOCAL ||
                    hl_names_find(&reader->externals, origin);
    return hl_text_of(external ? "" : source);
}

static void define(struct reader *reader, const struct symbol *symbol, const char *source)
{
    struct program *program = reader->program;
    struct hl_text name = hl_text_of(symbol->name);
    const char *identity = program_keep_identity(program, path_of(reader, symbol, source), name);
    *HL_PUSH(program->definitions) = (struct definition){identity, symbol->section->unit};

    /* An external name is the better one for a list of symbols, and externals come last. */
    struct unit *unit = &program->units.items[symbol->section->unit];
    if (!unit->symbol || GELF_ST_BIND(symbol->entry.st_info) != STB_LOCAL)
        unit->symbol = identity + strlen(identity) - name.length;
}

static void define_functions(struct reader *reader)
{
    HL_EACH(symbol, reader->symbols)
        if (is_function(symbol) && GELF_ST_BIND(symbol->entry.st_info) != STB_LOCAL)
            hl_names_add(&reader->externals, hl_text_of(symbol->name));

    char *source = hl_format("%s", "");
    HL_EACH(symbol, reader->symbols) {
        if (GELF_ST_TYPE(symbol->entry.st_info) == STT_FILE) {
            free(source);
            source = hl_identity_escape_path(symbol->name);
        } else if (is_function(symbol) && symbol->section->unit >= 0) {
            define(reader, symbol, source);
        }
    }
    free(source);
}

static bool read_units(struct reader *reader)
{
    bool bytecode = false;
    HL_EACH(section, reader->sections) {
        bytecode |= !strncmp(section->name, ".gnu.lto_", strlen(".gnu.lto_"));
        reader->from_plugin |= !strcmp(section->name, HL_IDENTITY_SECTION);
        if (section->header.sh_type == SHT_GROUP && !read_group(reader, section))
            return false;
    }
    reader->program->bytecode_objects += bytecode;
    HL_EACH(section, reader->sections)
        if (section->unit == NO_UNIT && section->header.sh_size && is_movable_code(section) &&
            !add_unit(reader, section))
            return false;
    return true;
}

bool read_object(struct program *program, Elf *elf, struct object object, const char *label,
                 struct hl_error *error)
{
    struct reader reader = {.program = program, .elf = elf, .label = label, .error = error};
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header))
        return damaged(&reader, 0, "bad ELF header");
    *HL_PUSH(program->objects) = object;
    bool ok = read_sections(&reader, &header) && read_symbols(&reader) && read_units(&reader) &&
              hl_statics_read(&reader.statics, elf, label, error);
    if (ok)
        define_functions(&reader);
    free(reader.sections.items);
    free(reader.symbols.items);
    free(reader.statics.items);
    hl_names_free(&reader.externals);
    return ok;
}
