#include "binary/section.h"

#include <gelf.h>
#include <string.h>

Elf_Scn *hl_section_next(Elf *elf, Elf_Scn *after, const char *name)
{
    size_t strings;
    if (elf_getshdrstrndx(elf, &strings) != 0)
        return NULL;
    for (Elf_Scn *section = after; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS || !header.sh_size)
            continue;
        const char *found = elf_strptr(elf, strings, header.sh_name);
        if (found && strcmp(found, name) == 0)
            return section;
    }
    return NULL;
}

struct hl_cursor hl_section_cursor(Elf_Scn *section, const char *label, struct hl_error *error)
{
    struct hl_cursor nothing = hl_cursor_of(label, "", 0, error);
    GElf_Chdr compression;
    if (gelf_getchdr(section, &compression)) {
        if (compression.ch_size > HL_MAX_SECTION_SIZE)
            hl_cursor_fail(&nothing, "the section would decompress to more than 4 GiB");
        else if (elf_compress(section, 0, 0) < 0)
            hl_cursor_fail(&nothing, "cannot decompress the section: %s", elf_errmsg(-1));
    }
    Elf_Data *data = elf_getdata(section, NULL);
    if (!data)
        hl_cursor_fail(&nothing, "cannot read the section: %s", elf_errmsg(-1));
    if (!data || nothing.failed)
        return nothing;
    return hl_cursor_of(label, data->d_buf, data->d_size, error);
}
