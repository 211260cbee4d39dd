/* A linked ELF file, with its separate debug file if it has one.  Addresses are link-time ones. */
#ifndef HOTLINE_BINARY_BINARY_H
#define HOTLINE_BINARY_BINARY_H

#include "support/memory.h"
#include "support/text.h"

#include <libelf.h>

/* The part of a load segment that comes from the file. */
struct hl_segment {
    uint64_t address, file_offset, size;
    bool executable;
};

struct hl_binary {
    char *path;
    char *build_id; /* in lower-case hex; "" if there is none */
    uint64_t built; /* as hl_build_time has it */
    Elf *elf;
    struct hl_binary *debug; /* the separate debug file, or NULL */
    HL_ARRAY(struct hl_segment) segments;
};

/* Opens an executable or a shared library.  If it has no debug info of its own, looks for a debug
   file as GDB does: by build id and by .gnu_debuglink, in /usr/lib/debug and in the folders that
   $HOTLINE_DEBUG_PATH lists, separated by colons.  It never asks a debuginfod server. */
struct hl_binary *hl_binary_open(const char *path, struct hl_error *error);

/* The two halves of that. */
struct hl_binary *hl_binary_open_alone(const char *path, struct hl_error *error);
void hl_binary_find_debug_file(struct hl_binary *binary);
void hl_binary_close(struct hl_binary *binary);

/* Reads the rest of the binary and its debug file into memory, so that they can still be used after
   the files have been overwritten. */
void hl_binary_pin(struct hl_binary *binary);

/* Takes `path` for the debug file.  Fails if its build id is another. */
bool hl_binary_set_debug_file(struct hl_binary *binary, const char *path, struct hl_error *error);

/* Whether this is a debug file in /usr/lib/debug, where the distribution's packages put theirs. */
bool hl_binary_is_system_debug_file(const struct hl_binary *binary);

/* Whichever of the binary and its debug file has contents for that section, or NULL. */
const struct hl_binary *hl_binary_with_section(const struct hl_binary *binary, const char *name);

/* The address of the code at an offset in the file; false if no code is there.  Segments may share
   a page of the file, so pass the offset of the instruction itself and not that of its mapping. */
bool hl_binary_address_of(const struct hl_binary *binary, uint64_t file_offset, uint64_t *address);

/* The bytes from `address` to the end of its segment; none if no code is there. */
struct hl_text hl_binary_code(const struct hl_binary *binary, uint64_t address);

/* A file's time of modification in microseconds since 1970, but no later than $SOURCE_DATE_EPOCH if
   that is set.  It is what tells an older build from a newer one. */
struct stat;
uint64_t hl_build_time(const struct stat *status);

/* `size` bytes as a build id is spelled.  The caller frees the result. */
char *hl_build_id_text(const void *bytes, size_t size);

#endif
