#include "binary/binary.h"

#include "binary/section.h"
#include "model/effort.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

char *hl_build_id_text(const void *bytes, size_t size)
{
    char *text = HL_NEW(char, 2 * size + 1);
    for (size_t i = 0; i < size; i++)
        sprintf(text + 2 * i, "%02x", ((const unsigned char *)bytes)[i]);
    return text;
}

uint64_t hl_build_time(const struct stat *status)
{
    enum { NANOSECONDS = 1000 }; /* in a microsecond */
    const char *limit = getenv("SOURCE_DATE_EPOCH");
    uint64_t seconds = MAX(status->st_mtim.tv_sec, 0), latest;
    if (limit && hl_text_to_decimal(hl_text_of(limit), &latest) && seconds >= latest)
        return latest * HL_MICROSECONDS;
    return seconds * HL_MICROSECONDS + status->st_mtim.tv_nsec / NANOSECONDS;
}

/* The mapping is private and writable because libelf decompresses sections in place. */
static bool map_file(struct hl_binary *binary, struct hl_error *error)
{
    int descriptor = open(binary->path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return hl_fail_errno(error, "%s", binary->path);
    struct stat status;
    if (fstat(descriptor, &status) == 0)
        binary->built = hl_build_time(&status);
    elf_version(EV_CURRENT);
    binary->elf = elf_begin(descriptor, ELF_C_READ_MMAP_PRIVATE, NULL);
    bool is_elf = elf_kind(binary->elf) == ELF_K_ELF && elf_cntl(binary->elf, ELF_C_FDREAD) == 0;
    close(descriptor);
    return is_elf || hl_fail(error, "%s: not an ELF file", binary->path);
}

static bool read_headers(struct hl_binary *binary, struct hl_error *error)
{
    GElf_Ehdr header;
    size_t count, file_size;
    if (!gelf_getehdr(binary->elf, &header) || elf_getphdrnum(binary->elf, &count) != 0)
        return hl_fail(error, "%s: %s", binary->path, elf_errmsg(-1));
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return hl_fail(error, "%s: not a linked executable or shared library", binary->path);
    elf_rawfile(binary->elf, &file_size);
    if (header.e_shoff > file_size ||
        (size_t)header.e_shnum * header.e_shentsize > file_size - header.e_shoff)
        return hl_fail(error, "%s: offset %zu: the file is cut short", binary->path, file_size);
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr segment;
        if (gelf_getphdr(binary->elf, (int)i, &segment) && segment.p_type == PT_LOAD &&
            segment.p_offset <= file_size && segment.p_filesz <= file_size - segment.p_offset)
            *HL_PUSH(binary->segments) = (struct hl_segment){
                segment.p_vaddr, segment.p_offset, segment.p_filesz, segment.p_flags & PF_X};
    }
    const void *build_id = NULL;
    ssize_t size = dwelf_elf_gnu_build_id(binary->elf, &build_id);
    binary->build_id = hl_build_id_text(build_id, size > 0 ? size : 0);
    return true;
}

struct hl_binary *hl_binary_open_alone(const char *path, struct hl_error *error)
{
    struct hl_binary *binary = HL_NEW(struct hl_binary, 1);
    binary->path = hl_format("%s", path);
    if (map_file(binary, error) && read_headers(binary, error))
        return binary;
    hl_binary_close(binary);
    return NULL;
}

void hl_binary_close(struct hl_binary *binary)
{
    if (!binary)
        return;
    hl_binary_close(binary->debug);
    elf_end(binary->elf);
    free(binary->segments.items);
    free(binary->build_id);
    free(binary->path);
    free(binary);
}

/* The copy takes the mapping's place, so that what points into it stays valid. */
void hl_binary_pin(struct hl_binary *binary)
{
    for (; binary; binary = binary->debug) {
        size_t size;
        char *mapping = elf_rawfile(binary->elf, &size);
        void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise(copy, size, MADV_HUGEPAGE);
        if (copy != MAP_FAILED && mremap(memcpy(copy, mapping, size), size, size,
                                         MREMAP_MAYMOVE | MREMAP_FIXED, mapping) == MAP_FAILED)
            munmap(copy, size);
    }
}

const struct hl_binary *hl_binary_with_section(const struct hl_binary *binary, const char *name)
{
    while (binary && !hl_section_next(binary->elf, NULL, name))
        binary = binary->debug;
    return binary;
}

bool hl_binary_address_of(const struct hl_binary *binary, uint64_t file_offset, uint64_t *address)
{
    HL_EACH(segment, binary->segments) {
        if (segment->executable && file_offset - segment->file_offset < segment->size) {
            *address = segment->address + (file_offset - segment->file_offset);
            return true;
        }
    }
    return false;
}

struct hl_text hl_binary_code(const struct hl_binary *binary, uint64_t address)
{
    HL_EACH(segment, binary->segments) {
        uint64_t skipped = address - segment->address;
        if (segment->executable && skipped < segment->size)
            return (struct hl_text){elf_rawfile(binary->elf, NULL) + segment->file_offset + skipped,
                                    segment->size - skipped};
    }
    return hl_text_of("");
}
