/* Reads the functions of an ELF symbol table, and gives each its identity (model/identity.h).

   The hard part is to tell which functions are static, and in which file.  Being a local symbol is
   not enough: "f.cold" and "f.isra.0" are local even if f is external, and LTO and the linker make
   external functions local too.  A symbol table lists the local symbols of each object file after
   an STT_FILE symbol.  That group is handled as a whole, because only its neighbours can tell whose
   clone a symbol is.

   1. If the plugin compiled the object, HL_IDENTITY_SECTION gives the path of each static function,
      by address.  One that the linker folded into another has lost its address, and is matched by
      name.
   2. If no symbol of the group has a recorded path, the STT_FILE name stands in for the path.  Each
      symbol is then taken for static, unless it is a clone of an external function.
   3. The remaining symbols get the path of a static function of that name in their group, or none.

   So in a group "util.c" with "step", "step.cold" and "main.cold", the first two are "util.c;step"
   and the third is "main". */
#include "binary/symbols.h"

#include "binary/section.h"
#include "binary/statics.h"
#include "model/identity.h"
#include "support/addresses.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The symbol's name without its version and clone suffixes. */
static struct hl_text function_name(const struct hl_symbol *symbol)
{
    return hl_strip_clone_suffixes((struct hl_text){symbol->name, strcspn(symbol->name, "@")});
}

static bool has_suffix(const struct hl_symbol *symbol)
{
    return symbol->name[function_name(symbol).length] == '.';
}

bool hl_symbol_is_fragment(const struct hl_symbol *symbol)
{
    const char *suffixes = symbol->name + function_name(symbol).length;
    return strstr(suffixes, ".cold") || strstr(suffixes, ".part");
}

bool hl_next_definition(Elf *elf, Elf_Scn *table, struct hl_definition *definition)
{
    GElf_Shdr header;
    Elf_Data *data = gelf_getshdr(table, &header) ? elf_getdata(table, NULL) : NULL;
    while (data && gelf_getsym(data, ++definition->index, &definition->entry)) {
        definition->name = elf_strptr(elf, header.sh_link, definition->entry.st_name);
        if (definition->name && definition->entry.st_shndx != SHN_UNDEF)
            return true;
    }
    return false;
}

/* A symbol without a size gets the distance to the end of its section, negated to mark it.
   infer_missing_sizes later cuts that at the next symbol. */
static void read_table(struct hl_symbols *symbols, Elf *elf, Elf_Scn *table)
{
    GElf_Shdr home;
    const char *file = "";
    for (struct hl_definition each = {0}; hl_next_definition(elf, table, &each);) {
        const char *name = each.name;
        GElf_Sym entry = each.entry;
        int type = GELF_ST_TYPE(entry.st_info), binding = GELF_ST_BIND(entry.st_info);
        if (type == STT_FILE)
            file = name;
        if (!*name || (type != STT_FUNC && type != STT_GNU_IFUNC))
            continue;
        uint64_t size = entry.st_size;
        if (!size && gelf_getshdr(elf_getscn(elf, entry.st_shndx), &home))
            size = entry.st_value - (home.sh_addr + home.sh_size);
        bool was_external = binding != STB_LOCAL || GELF_ST_VISIBILITY(entry.st_other);
        *HL_PUSH(*symbols) = (struct hl_symbol){.address = entry.st_value,
                                                .size = size,
                                                .name = name,
                                                .file = was_external ? "" : file,
                                                .binding = binding};
    }
}

static void infer_missing_sizes(struct hl_symbols *symbols)
{
    uint64_t next = UINT64_MAX;
    for (size_t i = symbols->count; i--;) {
        struct hl_symbol *symbol = &symbols->items[i];
        if (i + 1 < symbols->count && symbol[1].address != symbol->address)
            next = symbol[1].address;
        if ((int64_t)symbol->size < 0)
            symbol->size = MIN(-symbol->size, next - symbol->address);
    }
}

/* GNU ld names no file for the symbols it made local, and LTO names an imaginary one. */
static bool has_source_file(const struct hl_symbol *symbol)
{
    return *symbol->file && strcmp(symbol->file, "<artificial>") != 0 &&
           !strstr(symbol->file, ".ltrans");
}

/* A C++ name shows internal linkage by an unnamed namespace, or by an L before an identifier. */
static bool is_mangled_external(const char *name)
{
    if (strncmp(name, "_Z", 2) != 0 || strstr(name, "_GLOBAL__N_"))
        return false;
    for (const char *mark = name; (mark = strchr(mark, 'L')); mark++)
        if (mark[1] >= '1' && mark[1] <= '9')
            return false;
    return true;
}

static void set_identity(struct hl_symbols *symbols, struct hl_symbol *symbol, const char *path)
{
    char *identity =
        hl_format("%s%s%.*s", path, *path ? ";" : "", HL_TEXT_ARGUMENTS(function_name(symbol)));
    symbol->identity = hl_names_add(&symbols->identities, hl_text_of(identity));
    free(identity);
}

/* The functions of one STT_FILE group that are known to be static. */
struct group {
    struct hl_names names;
    HL_ARRAY(const char *) paths; /* by the name's number */
};

static void add_static(struct group *group, const struct hl_symbol *symbol, const char *path)
{
    if (hl_name_number(hl_names_add(&group->names, function_name(symbol))) == group->paths.count)
        *HL_PUSH(group->paths) = path;
}

/* The path of a static function whose entry has lost its address.  Several files may have a
   function of that name.  The path that the rest of its group has is preferred, and then one that
   ends in the name of the group's file.  Under LTO there is no such name, but the symbol is
   unique. */
static const char *path_of_folded(const struct hl_symbol *symbol, const char *file,
                                  const struct group *group, const struct hl_statics *statics)
{
    struct hl_statics entries = hl_statics_without_address(statics, symbol->name);
    const char *path = NULL;
    HL_EACH(entry, entries) {
        if (group->paths.count && !strcmp(entry->path, group->paths.items[0]))
            return entry->path;
        if (has_source_file(symbol) ? !strcmp(basename(entry->path), basename(file))
                                    : *symbol->file || has_suffix(symbol))
            path = entry->path;
    }
    return path;
}

static void set_recorded_path(struct hl_symbols *symbols, struct hl_symbol *symbol,
                              struct group *group, const char *path)
{
    if (!path)
        return;
    set_identity(symbols, symbol, path);
    add_static(group, symbol, path);
    symbol->has_recorded_path = true;
}

static void identify_group(struct hl_symbols *symbols, struct hl_symbol *first,
                           struct hl_symbol *end, const struct hl_statics *statics)
{
    struct group group = {0};
    for (struct hl_symbol *symbol = first; symbol < end; symbol++)
        set_recorded_path(symbols, symbol, &group,
                          hl_statics_path_at(statics, symbol->name, symbol->address));
    char *file = hl_identity_escape_path(first->file);
    for (struct hl_symbol *symbol = first; symbol < end; symbol++)
        if (!symbol->identity)
            set_recorded_path(symbols, symbol, &group,
                              path_of_folded(symbol, file, &group, statics));
    bool must_guess = !group.paths.count && has_source_file(first);
    for (struct hl_symbol *symbol = first; must_guess && symbol < end; symbol++) {
        bool clone_of_external =
            has_suffix(symbol) && (hl_names_find(&symbols->identities, function_name(symbol)) ||
                                   is_mangled_external(symbol->name));
        if (!clone_of_external)
            add_static(&group, symbol, file);
    }
    for (struct hl_symbol *symbol = first; symbol < end; symbol++) {
        if (symbol->identity)
            continue;
        bool local = symbol->binding == STB_LOCAL && (*symbol->file || has_suffix(symbol));
        const char *known = local ? hl_names_find(&group.names, function_name(symbol)) : NULL;
        set_identity(symbols, symbol, known ? group.paths.items[hl_name_number(known)] : "");
    }
    free(file);
    free(group.paths.items);
    hl_names_free(&group.names);
}

/* Goes through the groups backwards.  External symbols come last in the table, and must be known
   before their clones are met. */
static void identify(struct hl_symbols *symbols, const struct hl_statics *statics)
{
    for (size_t end = symbols->count, first; end; end = first) {
        for (first = end - 1; first; first--)
            if (symbols->items[first - 1].file != symbols->items[first].file)
                break;
        identify_group(symbols, &symbols->items[first], &symbols->items[end], statics);
    }
}

/* Lower is better.  An empty function has the address of the next, and is no name for its code. */
static int alias_rank(const struct hl_symbol *symbol)
{
    return 4 * ((int64_t)symbol->size <= 0) + 2 * has_suffix(symbol) +
           (symbol->binding == STB_LOCAL);
}

/* Of a constructor's or destructor's aliases, the body belongs to the one with the higher number
   (C2, D2), hence the descending order of names. */
static int compare_symbols(const void *left, const void *right)
{
    const struct hl_symbol *a = left, *b = right;
    if (a->address != b->address)
        return HL_COMPARE(a->address, b->address);
    int order = alias_rank(a) - alias_rank(b);
    return order ? order : strcmp(b->name, a->name);
}

bool hl_symbols_read(struct hl_symbols *symbols, const struct hl_binary *binary,
                     struct hl_error *error)
{
    *symbols = (struct hl_symbols){0};
    const char *table = hl_binary_with_section(binary, ".symtab") ? ".symtab" : ".dynsym";
    const struct hl_binary *holder = hl_binary_with_section(binary, table);
    if (holder)
        read_table(symbols, holder->elf, hl_section_next(holder->elf, NULL, table));

    struct hl_statics statics = {0};
    holder = hl_binary_with_section(binary, HL_IDENTITY_SECTION);
    bool ok = !holder || hl_statics_read(&statics, holder->elf, holder->path, error);
    identify(symbols, &statics);
    free(statics.items);
    HL_SORT(*symbols, compare_symbols);
    infer_missing_sizes(symbols);
    return ok;
}

void hl_symbols_free(struct hl_symbols *symbols)
{
    free(symbols->items);
    hl_names_free(&symbols->identities);
    *symbols = (struct hl_symbols){0};
}

const struct hl_symbol *hl_symbols_find(const struct hl_symbols *symbols, uint64_t address)
{
    size_t after = HL_COUNT_UP_TO(*symbols, address);
    if (!after)
        return NULL;
    const struct hl_symbol *symbol =
        &symbols->items[HL_COUNT_BELOW(*symbols, symbols->items[after - 1].address)];
    return address - symbol->address < symbol->size ? symbol : NULL;
}

const struct hl_symbol *hl_symbols_next_alias(const struct hl_symbols *symbols,
                                              const struct hl_symbol *symbol)
{
    const struct hl_symbol *next = symbol + 1;
    return next < symbols->items + symbols->count && next->address == symbol->address ? next : NULL;
}
