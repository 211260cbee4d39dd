#include "binary/section.h"

#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <string.h>

static const char *name_of(Elf *elf, Elf_Scn *section)
{
    size_t strings;
    GElf_Shdr header;
    if (elf_getshdrstrndx(elf, &strings) != 0 || !gelf_getshdr(section, &header) ||
        header.sh_type == SHT_NOBITS || !header.sh_size)
        return "";
    const char *name = elf_strptr(elf, strings, header.sh_name);
    return name ? name : "";
}

/* GNU's older way of compressing a section renames ".debug..." to ".zdebug...". */
static bool is_renamed(const char *name)
{
    return !strncmp(name, ".zdebug", strlen(".zdebug"));
}

Elf_Scn *hl_section_next(Elf *elf, Elf_Scn *after, const char *name)
{
    for (Elf_Scn *section = after; (section = elf_nextscn(elf, section));) {
        const char *found = name_of(elf, section);
        if (!strcmp(found, name) || (is_renamed(found) && !strcmp(found + 2, name + 1)))
            return section;
    }
    return NULL;
}

struct hl_cursor hl_section_cursor(Elf_Scn *section, const char *label, struct hl_error *error)
{
    struct hl_cursor nothing = hl_cursor_of(label, "", 0, error);
    GElf_Chdr compression;
    bool is_standard = gelf_getchdr(section, &compression);
    int64_t gnu_size = is_standard ? -1 : dwelf_scn_gnu_compressed_size(section);
    if (is_standard || gnu_size >= 0) {
        if ((is_standard ? compression.ch_size : (uint64_t)gnu_size) > HL_MAX_SECTION_SIZE)
            hl_cursor_fail(&nothing, "the section would decompress to more than 4 GiB");
        else if ((is_standard ? elf_compress(section, 0, 0) : elf_compress_gnu(section, 0, 0)) < 0)
            hl_cursor_fail(&nothing, "cannot decompress the section: %s", elf_errmsg(-1));
    }
    Elf_Data *data = elf_getdata(section, NULL);
    if (!data)
        hl_cursor_fail(&nothing, "cannot read the section: %s", elf_errmsg(-1));
    if (!data || nothing.failed)
        return nothing;
    return hl_cursor_of(label, data->d_buf, data->d_size, error);
}
