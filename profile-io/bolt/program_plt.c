/* Names the entries of the PLT as BOLT does.

   A PLT entry has no symbol.  BOLT calls it "NAME@PLT", after the symbol of the GOT slot that it
   jumps through.  Any code at the start of a PLT section that is not such an entry becomes one more
   function, "__BOLT_PSEUDO_" followed by the section's name. */
#include "bolt/program.h"

#include "support/addresses.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

enum { LONG_ENTRY = 16, SHORT_ENTRY = 8 };

/* Frees `name`. */
static void add_function(struct hl_bolt_program *program, uint64_t address, uint64_t size,
                         char *name)
{
    struct hl_bolt_function function = {address, size, program->functions.count + 1,
                                        .name = hl_names_add(&program->names, hl_text_of(name))};
    *HL_PUSH(program->functions) = function;
    free(name);
}

/* Returns the name of the function that a PLT entry leads to, or NULL.  `symbols` is the program as
   it was before any PLT entry was added, and so is still sorted. */
static const char *callee_of(const struct hl_bolt_program *symbols, uint64_t entry)
{
    const struct hl_slot *slot = hl_slot_of_stub(&symbols->slots, symbols->binary, entry);
    if (!slot || slot->symbol)
        return slot ? slot->symbol : NULL;
    const struct hl_bolt_function *resolver = hl_bolt_function_at(symbols, slot->value);
    return resolver ? resolver->name : NULL;
}

static void add_section(struct hl_bolt_program *program, size_t symbol_count, const char *name,
                        const GElf_Shdr *header)
{
    struct hl_text code = hl_binary_code(program->binary, header->sh_addr);
    uint64_t length = header->sh_size < code.length ? header->sh_size : code.length;
    bool has_endbr64 = hl_text_take_prefix(&code, "\xf3\x0f\x1e\xfa");
    uint64_t size = has_endbr64 || strcmp(name, ".plt") == 0 ? LONG_ENTRY : SHORT_ENTRY;
    uint64_t unnamed = length;
    for (uint64_t offset = 0; offset + size <= length; offset += size) {
        struct hl_bolt_program symbols = *program;
        symbols.functions.count = symbol_count;
        const char *callee = callee_of(&symbols, header->sh_addr + offset);
        if (callee)
            add_function(program, header->sh_addr + offset, size, hl_format("%s@PLT", callee));
        if (callee && offset < unnamed)
            unnamed = offset;
    }
    if (unnamed)
        add_function(program, header->sh_addr, unnamed, hl_format("__BOLT_PSEUDO_%s", name));
}

void hl_bolt_add_plt(struct hl_bolt_program *program)
{
    Elf *elf = program->binary->elf;
    size_t symbol_count = program->functions.count, strings;
    if (elf_getshdrstrndx(elf, &strings) != 0)
        return;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, strings, header.sh_name) : NULL;
        if (name &&
            (!strcmp(name, ".plt") || !strcmp(name, ".plt.got") || !strcmp(name, ".plt.sec")))
            add_section(program, symbol_count, name, &header);
    }
    HL_SORT(program->functions, hl_compare_addresses);
}
