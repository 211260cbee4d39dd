/* Opens an input of the link, and hands each object in it to the object reader. */
#include "read_object.h"

#include <ar.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_relocatable(Elf *elf)
{
    GElf_Ehdr header;
    return elf_kind(elf) == ELF_K_ELF && gelf_getehdr(elf, &header) && header.e_type == ET_REL;
}

static bool read_member(struct program *program, Elf *member, const char *archive, const char *name,
                        struct hl_error *error)
{
    struct object object = {archive, program_keep(program, hl_text_of(name))};
    char *label = hl_format("%s(%s)", archive, name);
    bool ok = read_object(program, member, object, label, error);
    free(label);
    return ok;
}

/* Members that are not objects, such as the index, mean nothing to the linker either. */
static bool read_archive(struct program *program, int descriptor, Elf *archive, const char *path,
                         struct hl_error *error)
{
    size_t size, end = SARMAG;
    elf_rawfile(archive, &size);
    bool ok = true;
    Elf_Cmd command = ELF_C_READ_MMAP;
    for (Elf *member; ok && (member = elf_begin(descriptor, command, archive)); elf_end(member)) {
        const Elf_Arhdr *header = elf_getarhdr(member);
        if (header)
            end = elf_getbase(member) + header->ar_size;
        if (header && is_relocatable(member))
            ok = read_member(program, member, path, header->ar_name, error);
        command = elf_next(member);
    }
    /* libelf takes damage for the end of the archive. */
    if (ok && end + 1 < size)
        return hl_fail(error, "%s: offset %zu: bad archive member", path, end);
    return ok;
}

bool read_elf_file(struct program *program, const char *path, struct hl_error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return hl_fail_errno(error, "%s", path);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    path = program_keep(program, hl_text_of(path));
    bool ok;
    if (elf_kind(elf) == ELF_K_AR)
        ok = read_archive(program, descriptor, elf, path, error);
    else if (is_relocatable(elf))
        ok = read_object(program, elf, (struct object){NULL, path}, path, error);
    else
        ok = hl_fail(error, "%s: offset 0: not an ELF object or archive", path);
    elf_end(elf);
    close(descriptor);
    return ok;
}
