#include "binary/plt.h"

#include "binary/section.h"

#include <gelf.h>

struct hl_segments hl_find_plt(const struct hl_binary *binary)
{
    static const char *const names[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
    struct hl_segments plt = {0};
    for (size_t i = 0; i < HL_LENGTH(names); i++) {
        Elf_Scn *section = hl_section_next(binary->elf, NULL, names[i]);
        GElf_Shdr header;
        if (section && gelf_getshdr(section, &header))
            *HL_PUSH(plt) = (struct hl_segment){header.sh_addr, .size = header.sh_size};
    }
    return plt;
}

bool hl_segments_hold(const struct hl_segments *segments, uint64_t address)
{
    HL_EACH(segment, *segments)
        if (address - segment->address < segment->size)
            return true;
    return false;
}
