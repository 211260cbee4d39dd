/* SPDX-License-Identifier: MIT-0

   What the process was given at exec: its environment, its auxiliary vector and its limits.  The C
   library's copies are preferred, because /proc may be missing, or closed to a process that has
   changed its user.  They are reached by reserved names, which programs do not replace. */
#include "internal.h"

#include <linux/auxvec.h>

extern char **__environ IF_LINKED;
extern const uintptr_t *_dl_auxv IF_LINKED; /* in a static glibc, which may lack the next */
unsigned long __getauxval(unsigned long type) IF_LINKED;

ONE_COPY struct hotline_process __hotline_process;

static void take_entry(uintptr_t type, uintptr_t value)
{
    struct hotline_process *process = &__hotline_process;
    if (type == AT_SECURE)
        process->secure = value;
    else if (type == AT_PAGESZ)
        process->page_size = value;
    else if (type == AT_PHDR)
        process->segments = value;
    else if (type == AT_PHNUM)
        process->segment_count = value;
    else if (type == AT_EXECFN)
        process->program = (const char *)value;
    else if (type == AT_RANDOM)
        process->random = (const void *)value;
}

static int open_auxiliary_vector(void)
{
    return open_file("/proc/self/auxv", O_RDONLY, 0);
}

ONE_COPY bool __hotline_has_proc(void)
{
    int file = open_auxiliary_vector();
    if (file >= 0)
        close_file(file);
    return file >= 0;
}

static void read_auxiliary_vector(void)
{
    int file = open_auxiliary_vector();
    if (file < 0)
        return;
    uintptr_t entry[2] = {0, 0};
    while (SYSTEM_CALL(read, file, entry, sizeof entry) == sizeof entry && entry[0] != AT_NULL)
        take_entry(entry[0], entry[1]);
    close_file(file);
}

ONE_COPY int __hotline_examine_process(bool has_libc)
{
    static const unsigned char types[] = {AT_SECURE, AT_PAGESZ, AT_PHDR,
                                          AT_PHNUM,  AT_EXECFN, AT_RANDOM};
    __hotline_process.has_libc = has_libc;
    __hotline_process.program = "";
    if (&_dl_auxv && _dl_auxv)
        for (const uintptr_t *entry = _dl_auxv; entry[0] != AT_NULL; entry += 2)
            take_entry(entry[0], entry[1]);
    else if (has_libc && __getauxval)
        for (size_t i = 0; i < sizeof types; i++)
            take_entry(types[i], __getauxval(types[i]));
    else
        read_auxiliary_vector();
    return __hotline_process.page_size && __hotline_process.random ? 0 : -ENOENT;
}

static bool find_in_memory(const char *name, char *value, size_t size)
{
    for (char **entry = __environ; *entry; entry++) {
        size_t same = 0;
        while (name[same] && name[same] == (*entry)[same])
            same++;
        if (!name[same] && (*entry)[same] == '=') {
            append(value, value + size, *entry + same + 1);
            return true;
        }
    }
    return false;
}

/* Leaves the reader at the variable's value. */
static bool skip_to_variable(struct hotline_reader *reader, const char *name)
{
    for (int byte = 0; byte >= 0;) {
        const char *rest = name;
        while ((byte = __hotline_read_byte(reader)) == *rest && *rest)
            rest++;
        if (!*rest && byte == '=')
            return true;
        while (byte > 0)
            byte = __hotline_read_byte(reader);
    }
    return false;
}

ONE_COPY bool __hotline_get_variable(const char *name, char *value, size_t size)
{
    if (&__environ && __environ)
        return find_in_memory(name, value, size);
    struct hotline_reader reader;
    if (__hotline_open_reader(&reader, "/proc/self/environ"))
        return false;
    bool found = skip_to_variable(&reader, name);
    for (int byte; found && size > 1 && (byte = __hotline_read_byte(&reader)) > 0; size--)
        *value++ = (char)byte;
    *value = '\0';
    close_file(reader.file);
    return found;
}

ONE_COPY struct hotline_limit __hotline_lift_limit(int resource)
{
    struct hotline_limit limit = {0, 0};
    SYSTEM_CALL(prlimit64, 0, resource, NULL, &limit);
    struct hotline_limit lifted = {limit.hard, limit.hard};
    if (limit.soft != limit.hard)
        SYSTEM_CALL(prlimit64, 0, resource, &lifted, NULL);
    return limit;
}

ONE_COPY void __hotline_restore_limit(int resource, struct hotline_limit limit)
{
    if (limit.soft != limit.hard)
        SYSTEM_CALL(prlimit64, 0, resource, &limit, NULL);
}
