#include "record/traced_files.h"

#include "binary/section.h"
#include "formats/traces_text.h"
#include "model/identity.h"
#include "model/runtime_abi.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

char *hl_traced_name(const struct hl_symbol *function)
{
    struct hl_text path = hl_identity_path(hl_text_of(function->identity));
    return hl_format("%.*s%s%.*s", HL_TEXT_ARGUMENTS(path), path.length ? ";" : "",
                     (int)strcspn(function->name, "@"), function->name);
}

/* The loader would apply those to our patches. */
static bool has_text_relocations(const struct hl_binary *binary)
{
    Elf_Data *data = elf_getdata(hl_section_next(binary->elf, NULL, ".dynamic"), NULL);
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry); i++)
        if (entry.d_tag == DT_TEXTREL || (entry.d_tag == DT_FLAGS && entry.d_un.d_val & DF_TEXTREL))
            return true;
    return false;
}

/* Go's stacks have no room to spare for the agent. */
static bool can_be_patched(const struct hl_binary *binary)
{
    GElf_Ehdr header;
    return gelf_getehdr(binary->elf, &header) && header.e_machine == EM_X86_64 &&
           header.e_ident[EI_CLASS] == ELFCLASS64 && !has_text_relocations(binary) &&
           !hl_binary_with_section(binary, ".go.buildinfo");
}

/* Symbols from the distribution's debug packages do not count.  The shell and the C library are not
   the user's to link, so their functions do not belong in a trace. */
static bool has_own_symbols(const struct hl_binary *binary)
{
    const struct hl_binary *holder = hl_binary_with_section(binary, ".symtab");
    return holder && !hl_binary_is_system_debug_file(holder);
}

/* Keeps one alias of each function. */
static void choose_functions(struct hl_traced_file *file)
{
    struct hl_symbols *symbols = &file->functions;
    size_t kept = 0;
    HL_EACH(symbol, *symbols)
        if (hl_binary_code(file->binary, symbol->address).length &&
            (!kept || symbols->items[kept - 1].address != symbol->address))
            symbols->items[kept++] = *symbol;
    symbols->count = kept;

    file->patches = hl_plan_entry_patches(file->binary, symbols, &file->cramped);
    kept = 0;
    HL_EACH(patch, file->patches)
        if (hl_traces_can_hold(patch->function->name))
            file->patches.items[kept++] = *patch;
    file->unnameable = file->patches.count - kept;
    file->patches.count = kept;
}

static enum hl_file_use examine(struct hl_traced_file *file, struct hl_binary *binary,
                                struct hl_selection *selection)
{
    if (!hl_selection_wants(selection, binary->path, binary->build_id))
        return HL_FILE_UNWANTED;
    hl_selection_find_debug_file(selection, binary);
    if (hl_binary_with_section(binary, HOTLINE_UNIT_SECTION))
        return HL_FILE_INSTRUMENTED;
    if (selection->count ? !hl_binary_with_section(binary, ".symtab") : !has_own_symbols(binary))
        return HL_FILE_STRIPPED;
    if (!can_be_patched(binary))
        return HL_FILE_FOREIGN;
    hl_binary_pin(binary);
    if (!hl_symbols_read(&file->functions, binary, &(struct hl_error){0}))
        return HL_FILE_UNREADABLE;
    choose_functions(file);
    return file->functions.count ? HL_FILE_TRACED : HL_FILE_STRIPPED;
}

struct hl_traced_file hl_examine_for_tracing(struct hl_binary *binary,
                                             struct hl_selection *selection)
{
    struct hl_traced_file file = {.binary = binary};
    file.use = binary ? examine(&file, binary, selection) : HL_FILE_UNREADABLE;
    return file;
}

void hl_traced_file_free(struct hl_traced_file *file)
{
    hl_symbols_free(&file->functions);
    free(file->patches.items);
}
