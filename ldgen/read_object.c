/* Turns a relocatable object into units.  The symbol table says which section a function is in, so
   nothing is guessed from names: aliases, clones and GCC's section prefixes need no special case.
 */
#include "readers.h"

#include "binary/section.h"
#include "binary/statics.h"
#include "model/identity.h"
#include "text_start.h"

#include <stdlib.h>
#include <string.h>

/* Marks the members of a COMDAT group that an earlier object has supplied. */
static bool read_group(struct program *program, const struct object_file *file,
                       const struct section *group)
{
    Elf_Data *data = object_file_data(file, group);
    if (!data || data->d_size < sizeof(Elf32_Word) || group->header.sh_info >= file->symbols.count)
        return object_file_damaged(file, group->header.sh_offset, "bad section group");
    const Elf32_Word *words = data->d_buf;
    const struct symbol *key = &file->symbols.items[group->header.sh_info];
    const char *signature = *key->name || !key->section ? key->name : key->section->name;
    if (!(words[0] & GRP_COMDAT))
        return true;

    size_t known = program->groups.count;
    if (hl_name_number(hl_names_add(&program->groups, hl_text_of(signature))) < known)
        for (size_t i = 1; i < data->d_size / sizeof *words; i++)
            if (words[i] < file->sections.count)
                file->sections.items[words[i]].discarded = true;
    return true;
}

/* Only .text and .rodata sections are ordered.  Anything in another section, such as .init or one
   of the user's, is there for a reason. */
static bool is_movable(const struct program *program, const struct section *section)
{
    if (section->discarded || !section->header.sh_size)
        return false;
    if (section->header.sh_flags & SHF_EXECINSTR)
        return section_is_in(section->name, ".text");
    return program->wants_data && !(section->header.sh_flags & SHF_WRITE) &&
           section_is_in(section->name, ".rodata");
}

/* Objects that ldgen is not given, such as those of the C library, have sections with these names
   too, so such a section must always be selected together with its file. */
static bool is_catch_all(const char *name)
{
    static const char *const names[] = {".text",      ".text.hot",      ".text.startup",
                                        ".text.exit", ".text.unlikely", ".rodata"};
    for (size_t i = 0; i < HL_LENGTH(names); i++)
        if (!strcmp(name, names[i]))
            return true;
    return false;
}

static bool add_unit(struct program *program, const struct object_file *file,
                     struct section *section)
{
    uint64_t alignment = section->header.sh_addralign;
    if (section->header.sh_size > MAX_UNIT_SIZE || alignment > MAX_ALIGNMENT ||
        alignment & (alignment - 1))
        return object_file_damaged(file, section->header.sh_offset,
                                   "bad section size or alignment");
    struct unit unit = {.section = program_copy_text(program, hl_text_of(section->name)),
                        .size = section->header.sh_size,
                        .alignment = alignment ? alignment : 1,
                        .object = program->objects.count - 1,
                        .data = !(section->header.sh_flags & SHF_EXECINSTR),
                        .catch_all =
                            is_catch_all(section->name) || section->header.sh_flags & SHF_MERGE};
    Elf_Data *data = program->wants_contents && !unit.data ? object_file_data(file, section) : NULL;
    section->unit = program_add_unit(program, unit, data ? data->d_buf : NULL);
    return true;
}

static bool read_units(struct program *program, const struct object_file *file)
{
    bool bytecode = false;
    HL_EACH(section, file->sections) {
        bytecode |= !strncmp(section->name, ".gnu.lto_", strlen(".gnu.lto_"));
        if (section->header.sh_type == SHT_GROUP && !read_group(program, file, section))
            return false;
    }
    program->bytecode_objects += bytecode;
    HL_EACH(section, file->sections)
        if (is_movable(program, section) && !add_unit(program, file, section))
            return false;
    return true;
}

/* Assembly often leaves its functions without a type. */
static bool is_function(const struct symbol *symbol)
{
    int type = GELF_ST_TYPE(symbol->entry.st_info);
    return symbol->section && symbol->section->header.sh_flags & SHF_EXECINSTR && *symbol->name &&
           (type == STT_FUNC || type == STT_GNU_IFUNC ||
            (type == STT_NOTYPE && is_external(symbol)));
}

/* The sources of information about the paths of an object's static functions. */
struct origins {
    bool from_plugin;
    struct hl_statics statics;
    struct hl_names externals; /* the object's external functions */
    char *source;              /* the last STT_FILE symbol, escaped */
};

/* Returns the path in a symbol's identity.  Without the plugin's record of it, the best path for a
   static function is the name of the source file.  A clone of an external function is a local
   symbol too, but has no path. */
static struct hl_text path_of(const struct origins *origins, const struct symbol *symbol)
{
    const char *path = NULL;
    if (origins->from_plugin)
        path = hl_statics_path(&origins->statics, symbol->name);
    else if (!is_external(symbol) &&
             !hl_names_find(&origins->externals, hl_strip_clone_suffixes(hl_text_of(symbol->name))))
        path = origins->source;
    return hl_text_of(path ? path : "");
}

static void define(struct program *program, const struct symbol *symbol, struct hl_text path)
{
    struct hl_text name = hl_text_of(symbol->name);
    const char *identity = program_copy_identity(program, path, name);
    *HL_PUSH(program->definitions) = (struct definition){identity, symbol->section->unit};

    /* Prefer an external name, which is unique in the link, for --format symbols. */
    struct unit *unit = &program->units.items[symbol->section->unit];
    if (!unit->symbol || (unit->local && is_external(symbol))) {
        unit->symbol = identity + strlen(identity) - name.length;
        unit->local = !is_external(symbol);
    }
}

static bool read_definitions(struct program *program, const struct object_file *file)
{
    struct origins origins = {.from_plugin = hl_section_next(file->elf, NULL, HL_IDENTITY_SECTION)};
    char *object_name =
        hl_identity_escape_path(basename(program->objects.items[program->objects.count - 1].name));
    bool ok = hl_statics_read(&origins.statics, file->elf, file->label, file->error);
    HL_EACH(symbol, file->symbols)
        if (!origins.from_plugin && is_function(symbol) && is_external(symbol))
            hl_names_add(&origins.externals, hl_text_of(symbol->name));
    HL_EACH(symbol, file->symbols) {
        if (GELF_ST_TYPE(symbol->entry.st_info) == STT_FILE) {
            free(origins.source);
            origins.source = hl_identity_escape_path(symbol->name);
        } else if (is_function(symbol) && symbol->section->unit != NO_UNIT) {
            define(program, symbol, path_of(&origins, symbol));
            /* If an object names no source file, GNU ld puts the object's name in its place. */
            if (!origins.source && !origins.from_plugin && !is_external(symbol))
                define(program, symbol, hl_text_of(object_name));
        } else if (is_function(symbol) && is_external(symbol) && symbol->section->discarded) {
            hl_names_add(&program->copies, hl_text_of(symbol->section->name));
        }
    }
    free(object_name);
    free(origins.source);
    free(origins.statics.items);
    hl_names_free(&origins.externals);
    return ok;
}

/* Gives a unit to an empty .text section that holds a marker; see text_start.h. */
static bool read_marker(struct program *program, const struct object_file *file)
{
    const struct symbol *marker = find_marker(file);
    if (!marker)
        return true;
    if (!add_unit(program, file, marker->section))
        return false;
    struct unit *unit = &program->units.items[marker->section->unit];
    unit->is_marker = true;
    unit->symbol = program_copy_text(program, hl_text_of(marker->name));
    return true;
}

bool read_object(struct program *program, Elf *elf, struct object object, const char *label,
                 struct hl_error *error)
{
    struct object_file file = {.elf = elf, .label = label, .error = error};
    *HL_PUSH(program->objects) = object;
    bool ok = object_file_load(&file) && read_units(program, &file) &&
              read_definitions(program, &file) && read_marker(program, &file) &&
              (!(program->wants_data || program->wants_calls) || read_references(program, &file));
    object_file_free(&file);
    return ok;
}
