/* Finds a binary's separate debug file.  A candidate counts only if its build id is the binary's,
   or, when there is none, if it has the checksum that .gnu_debuglink gives. */
#include "binary/binary.h"

#include <elfutils/libdwelf.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

bool hl_binary_set_debug_file(struct hl_binary *binary, const char *path, struct hl_error *error)
{
    struct hl_binary *debug = hl_binary_open_alone(path, error);
    if (!debug)
        return false;
    if (strcmp(debug->build_id, binary->build_id) != 0) {
        hl_fail(error, "%s: not the debug file of %s: its build id is '%s', not '%s'", path,
                binary->path, debug->build_id, binary->build_id);
        hl_binary_close(debug);
        return false;
    }
    hl_binary_close(binary->debug);
    binary->debug = debug;
    return true;
}

static bool has_linked_checksum(const struct hl_binary *binary)
{
    GElf_Word expected = 0;
    size_t size;
    const char *bytes = elf_rawfile(binary->debug->elf, &size);
    dwelf_elf_gnu_debuglink(binary->elf, &expected);
    return crc32_z(0, (const Bytef *)bytes, size) == expected;
}

/* Frees `path`.  A debug link may lead back to the stripped file, which is no use. */
static void try_candidate(struct hl_binary *binary, char *path)
{
    struct hl_error ignored;
    if (!binary->debug && hl_binary_set_debug_file(binary, path, &ignored)) {
        bool fits = *binary->build_id || has_linked_checksum(binary);
        if (!fits || !hl_binary_with_section(binary->debug, ".symtab")) {
            hl_binary_close(binary->debug);
            binary->debug = NULL;
        }
    }
    free(path);
}

void hl_binary_find_debug_file(struct hl_binary *binary)
{
    if (hl_binary_with_section(binary, ".debug_info"))
        return;
    GElf_Word checksum;
    const char *link = dwelf_elf_gnu_debuglink(binary->elf, &checksum), *id = binary->build_id;
    const char *extra_roots = getenv("HOTLINE_DEBUG_PATH");
    char *roots = hl_format("%s:/usr/lib/debug", extra_roots ? extra_roots : "");
    char *real_path = realpath(binary->path, NULL);
    const char *folder = dirname(real_path); /* "." if the file has gone */

    char *rest;
    for (char *root = strtok_r(roots, ":", &rest); root; root = strtok_r(NULL, ":", &rest)) {
        if (*id)
            try_candidate(binary, hl_format("%s/.build-id/%.2s/%s.debug", root, id, id + 2));
        if (link) {
            try_candidate(binary, hl_format("%s/%s/%s", root, folder, link));
            try_candidate(binary, hl_format("%s/%s", root, link));
        }
    }
    if (link) {
        try_candidate(binary, hl_format("%s/.debug/%s", folder, link));
        try_candidate(binary, hl_format("%s/%s", folder, link));
    }
    free(real_path);
    free(roots);
}

struct hl_binary *hl_binary_open(const char *path, struct hl_error *error)
{
    struct hl_binary *binary = hl_binary_open_alone(path, error);
    if (binary)
        hl_binary_find_debug_file(binary);
    return binary;
}
