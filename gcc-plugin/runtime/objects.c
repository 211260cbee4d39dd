/* SPDX-License-Identifier: MIT-0

   Which ELF file an address lies in.  An object's id is computed from its headers in memory each
   time, because after dlclose another library can take its addresses.  Only this module and the
   main program, which outlive every call made here, are remembered. */
#include "internal.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static struct hotline_object own, program;

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & -alignment;
}

static void find_build_id(struct hotline_object *object, const ElfW(Phdr) * segment)
{
    const unsigned char *notes = (const unsigned char *)(object->bias + segment->p_vaddr);
    size_t alignment = segment->p_align == 8 ? 8 : 4;
    for (size_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= segment->p_filesz;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + offset);
        size_t content = round_up(offset + sizeof *note + note->n_namesz, alignment);
        offset = round_up(content + note->n_descsz, alignment);
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            note->n_descsz <= HOTLINE_MAX_BUILD_ID && offset <= segment->p_filesz) {
            object->build_id = notes + content;
            object->build_id_size = note->n_descsz;
        }
    }
}

static struct hotline_object describe(const char *name, uintptr_t bias, const ElfW(Phdr) * segments,
                                      size_t count)
{
    struct hotline_object object = {.start = UINTPTR_MAX, .bias = bias};
    for (const ElfW(Phdr) *segment = segments; segment < segments + count; segment++) {
        uintptr_t start = bias + segment->p_vaddr, end = start + segment->p_memsz;
        if (segment->p_type == PT_NOTE)
            find_build_id(&object, segment);
        if (segment->p_type == PT_LOAD && start < object.start)
            object.start = start;
        if (segment->p_type == PT_LOAD && end > object.end)
            object.end = end;
    }
    if (object.build_id) {
        object.id = mix_bytes(object.end - object.start, object.build_id, object.build_id_size);
        return object;
    }
    if (!*name)
        name = (const char *)getauxval(AT_EXECFN);
    object.id = mix_bytes(mix_bytes(0, segments, count * sizeof *segments), name, strlen(name));
    return object;
}

static bool holds(const struct hotline_object *object, uintptr_t address)
{
    return address >= object->start && address < object->end;
}

static int remember(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size, (void)unused;
    struct hotline_object object =
        describe(info->dlpi_name, info->dlpi_addr, info->dlpi_phdr, info->dlpi_phnum);
    if (!program.end) /* The loader lists it first. */
        program = object;
    if (holds(&object, (uintptr_t)&own))
        own = object;
    return own.end != 0;
}

const struct hotline_object *__hotline_find_own_object(void)
{
    dl_iterate_phdr(remember, NULL);
    return &own;
}

const struct hotline_object *__hotline_object_at(uintptr_t address, struct hotline_object *space)
{
    if (holds(&own, address))
        return &own;
    if (holds(&program, address))
        return &program;
#ifdef DLFO_EH_SEGMENT_TYPE /* From glibc 2.35.  The older ways to ask take the loader's lock. */
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0)
        return NULL;
    const ElfW(Ehdr) *header = found.dlfo_map_start;
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return NULL;
    *space =
        describe(found.dlfo_link_map->l_name, found.dlfo_link_map->l_addr,
                 (const ElfW(Phdr) *)((const char *)header + header->e_phoff), header->e_phnum);
    return space;
#else
    (void)space;
    return NULL;
#endif
}

/* The loader's name for an object may be relative, or a link; the kernel's is neither. */
static bool write_object(int file, const void *data)
{
    const struct hotline_object *object = data;
    struct hotline_object_header header = {
        THIS_FILE_TAG, object->id, object->start, object->build_id_size, {0}};
    if (object->build_id)
        memcpy(header.build_id, object->build_id, object->build_id_size);
    int maps = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (maps < 0)
        return false;
    bool written = __hotline_write(file, &header, sizeof header);
    char text[512];
    for (ssize_t size; written && (size = read(maps, text, sizeof text)) > 0;)
        written = __hotline_write(file, text, size);
    close(maps);
    return written;
}

void __hotline_publish_object(const struct hotline_object *object)
{
    int file = __hotline_open_shared(object->id, HOTLINE_OBJECT_SUFFIX, write_object, object);
    if (file >= 0)
        close(file);
}
