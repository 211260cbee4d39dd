/* SPDX-License-Identifier: MIT-0

   Which ELF file an address lies in.  An object's id is computed from its headers in memory each
   time, because after dlclose another library can take its addresses.  Only this module and the
   main program, which outlive every call made here, are remembered. */
#include "internal.h"

#include <linux/elf.h>

#if __SIZEOF_POINTER__ == 8
typedef Elf64_Ehdr elf_header;
typedef Elf64_Phdr elf_segment;
#else
typedef Elf32_Ehdr elf_header;
typedef Elf32_Phdr elf_segment;
#endif
typedef Elf32_Nhdr elf_note;

enum { BUILD_ID_NOTE = 3 };

/* The public part of <link.h>'s link_map, and the start of <dlfcn.h>'s dl_find_object. */
struct loaded_object {
    uintptr_t bias;
    const char *name;
    void *dynamic_section;
    const struct loaded_object *next, *previous;
};

struct found_object {
    uint64_t flags;
    const elf_header *start;
    const void *end;
    const struct loaded_object *loaded;
    uint64_t rest[16];
};

/* From glibc 2.35.  The older ways to ask take the loader's lock. */
int _dl_find_object(const void *address, struct found_object *found) IF_LINKED;

/* The linker defines it unless a script leaves the headers out of memory. */
extern const elf_header __ehdr_start IF_LINKED __attribute__((visibility("hidden")));

static struct hotline_object own, program;

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & -alignment;
}

/* gold keeps those of partial links too.  As for other tools, the first one counts. */
static void find_build_id(struct hotline_object *object, const elf_segment *segment)
{
    const unsigned char *notes = (const unsigned char *)(object->bias + segment->p_vaddr);
    size_t alignment = segment->p_align == 8 ? 8 : 4;
    for (size_t offset = 0; offset + sizeof(elf_note) <= segment->p_filesz;) {
        const elf_note *note = (const elf_note *)(notes + offset);
        size_t content = round_up(offset + sizeof *note + note->n_namesz, alignment);
        offset = round_up(content + note->n_descsz, alignment);
        if (!object->build_id && note->n_type == BUILD_ID_NOTE && note->n_namesz == sizeof "GNU" &&
            note->n_descsz <= HOTLINE_MAX_BUILD_ID && offset <= segment->p_filesz) {
            object->build_id = notes + content;
            object->build_id_size = note->n_descsz;
        }
    }
}

static struct hotline_object describe(const char *name, uintptr_t bias, const elf_segment *segments,
                                      size_t count)
{
    struct hotline_object object = {.start = UINTPTR_MAX, .bias = bias};
    for (const elf_segment *segment = segments; segment < segments + count; segment++) {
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
        name = __hotline_process.program;
    object.id = mix_bytes(mix_bytes(0, segments, count * sizeof *segments), name, length_of(name));
    return object;
}

static bool holds(const struct hotline_object *object, uintptr_t address)
{
    return address >= object->start && address < object->end;
}

static const elf_segment *segments_of(const elf_header *header)
{
    return (const elf_segment *)((const char *)header + header->e_phoff);
}

static bool ask_loader(const void *address, struct found_object *found)
{
    return _dl_find_object && _dl_find_object(address, found) == 0;
}

/* A static program may lack PT_PHDR, but then it is the runtime's own object. */
static void find_program(void)
{
    const elf_segment *segments = (const elf_segment *)__hotline_process.segments;
    size_t count = __hotline_process.segment_count;
    for (size_t i = 0; segments && i < count; i++)
        if (segments[i].p_type == PT_PHDR)
            program = describe("", (uintptr_t)segments - segments[i].p_vaddr, segments, count);
}

static void describe_own_headers(void)
{
    const elf_segment *segments = segments_of(&__ehdr_start);
    uintptr_t bias = 0;
    for (size_t i = __ehdr_start.e_phnum; i--;)
        if (segments[i].p_type == PT_LOAD && !segments[i].p_offset)
            bias = (uintptr_t)&__ehdr_start - segments[i].p_vaddr;
    struct found_object found;
    bool named = __hotline_process.has_libc && ask_loader(&own, &found);
    own = describe(named ? found.loaded->name : "", bias, segments, __ehdr_start.e_phnum);
}

ONE_COPY const struct hotline_object *__hotline_find_own_object(uint64_t content)
{
    find_program();
    if (&__ehdr_start) {
        describe_own_headers();
    } else { /* Only a static program can do without headers, so all code is its own. */
        own = describe("", 0, NULL, 0);
        own.start = 0;
        own.end = UINTPTR_MAX;
    }
    if (!own.build_id)
        own.id = mix(own.id, content);
    return &own;
}

ONE_COPY bool __hotline_has_entry_point(void)
{
    return !&__ehdr_start || __ehdr_start.e_entry;
}

static bool is_elf(const elf_header *header)
{
    for (size_t i = 0; i < SELFMAG; i++)
        if (header->e_ident[i] != (unsigned char)ELFMAG[i])
            return false;
    return true;
}

ONE_COPY const struct hotline_object *__hotline_object_at(uintptr_t address,
                                                          struct hotline_object *space)
{
    if (holds(&own, address))
        return &own;
    if (holds(&program, address))
        return &program;
    struct found_object found;
    if (!ask_loader((const void *)address, &found) || !is_elf(found.start))
        return NULL;
    *space = describe(found.loaded->name, found.loaded->bias, segments_of(found.start),
                      found.start->e_phnum);
    return space;
}

/* The loader's name for an object may be relative, or a link; the kernel's is neither. */
static int write_object(int file, void *data)
{
    const struct hotline_object *object = data;
    struct hotline_object_header header;
    header.tag = THIS_FILE_TAG;
    header.object = object->id;
    header.address = object == &own ? (uintptr_t)write_object : object->start;
    header.build_id_size = object->build_id_size;
    for (size_t i = 0; i < sizeof header.build_id; i++)
        header.build_id[i] = i < object->build_id_size ? object->build_id[i] : 0;
    int error = __hotline_write(file, &header, sizeof header);
    return error ? error : __hotline_write_mapping(file, header.address);
}

ONE_COPY int __hotline_publish_object(const struct hotline_object *object)
{
    int file =
        __hotline_open_shared(object->id, HOTLINE_OBJECT_SUFFIX, write_object, (void *)object);
    if (file < 0)
        return file;
    close_file(file);
    return 0;
}

ONE_COPY void __hotline_publish_loaded_objects(void)
{
    struct found_object found;
    if (!__hotline_process.has_libc || !ask_loader(&own, &found))
        return;
    const struct loaded_object *loaded = found.loaded;
    while (loaded->previous)
        loaded = loaded->previous;
    for (struct hotline_object space; loaded; loaded = loaded->next) {
        const struct hotline_object *object =
            __hotline_object_at((uintptr_t)loaded->dynamic_section, &space);
        if (object)
            __hotline_publish_object(object);
    }
}
