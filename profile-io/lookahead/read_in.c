/* In a large program, most early bursts would take several page faults on the mapped file.  Taken
   all at once they cost less, and hold no thread. */
#include "lookahead/read_in.h"

#include "binary/section.h"

#include <gelf.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

/* The rest of a larger part is left to the bursts that need it. */
enum { MAX_PART = 128 << 20 };

#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22
#endif

/* A kernel before 5.14 refuses this, which only leaves the faults for later. */
static void read_part(const struct hl_binary *binary, uint64_t offset, uint64_t size)
{
    size_t file_size;
    char *file = elf_rawfile(binary->elf, &file_size);
    if (offset >= file_size)
        return;
    size_t skipped = (uintptr_t)(file + offset) % (size_t)getpagesize();
    madvise(file + offset - skipped, MIN(MIN(size, MAX_PART), file_size - offset) + skipped,
            MADV_POPULATE_READ);
}

void hl_read_in(const struct hl_binary *binary)
{
    static const char *const tables[] = {".eh_frame_hdr", ".eh_frame"};
    HL_EACH(segment, binary->segments)
        if (segment->executable)
            read_part(binary, segment->file_offset, segment->size);
    for (size_t i = 0; i < HL_LENGTH(tables); i++) {
        GElf_Shdr header;
        if (gelf_getshdr(hl_section_next(binary->elf, NULL, tables[i]), &header))
            read_part(binary, header.sh_offset, header.sh_size);
    }
}
