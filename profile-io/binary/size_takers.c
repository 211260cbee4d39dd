/* A dynamic relocation names the function whose address goes into a slot.  In a static program with
   glibc, it has instead the address of the resolver that chooses among the function's versions. */
#include "binary/size_takers.h"

#include "model/histogram.h"

#include <gelf.h>
#include <stdlib.h>

static bool symbol_takes_size(Elf *elf, Elf_Scn *table, size_t number, GElf_Sym *symbol)
{
    GElf_Shdr header;
    return gelf_getshdr(table, &header) &&
           gelf_getsym(elf_getdata(table, NULL), (int)number, symbol) &&
           hl_takes_size(elf_strptr(elf, header.sh_link, symbol->st_name));
}

static void add_definitions(struct hl_size_takers *found, Elf *elf, Elf_Scn *table,
                            const GElf_Shdr *header)
{
    GElf_Sym symbol;
    for (size_t i = 0; i < header->sh_size / sizeof(Elf64_Sym); i++)
        if (symbol_takes_size(elf, table, i, &symbol) && symbol.st_shndx != SHN_UNDEF)
            *HL_PUSH(*found) = symbol.st_value;
}

static bool has(const struct hl_size_takers *found, uint64_t address)
{
    HL_EACH(known, *found)
        if (*known == address)
            return true;
    return false;
}

static void add_slots(struct hl_size_takers *found, Elf *elf, Elf_Scn *section,
                      const GElf_Shdr *header)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Rela entry;
    GElf_Sym symbol;
    for (int i = 0; gelf_getrela(data, i, &entry); i++) {
        uint64_t type = GELF_R_TYPE(entry.r_info);
        if (type == R_X86_64_IRELATIVE
                ? has(found, entry.r_addend)
                : (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT) &&
                      symbol_takes_size(elf, elf_getscn(elf, header->sh_link),
                                        GELF_R_SYM(entry.r_info), &symbol))
            *HL_PUSH(*found) = entry.r_offset;
    }
}

struct hl_size_takers hl_find_size_takers(const struct hl_binary *binary)
{
    struct hl_size_takers found = {.plt = hl_find_plt(binary)};
    Elf *elf = binary->elf;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
            add_definitions(&found, elf, section, &header);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_RELA &&
            header.sh_flags & SHF_ALLOC)
            add_slots(&found, elf, section, &header);
    return found;
}

void hl_size_takers_free(struct hl_size_takers *takers)
{
    free(takers->items);
    free(takers->plt.items);
}
