/* The binaries that the user asked for with --binary.  They are recognised by build id, so a copy
   or a renamed file matches; a file without one, by its real path. */
#ifndef HOTLINE_RECORD_SELECTION_H
#define HOTLINE_RECORD_SELECTION_H

#include "binary/binary.h"

struct hl_selected {
    struct hl_binary *binary;
    char *real_path;
    bool seen;
};

/* All zeros selects everything. */
struct hl_selection {
    struct hl_selected *items;
    size_t count;
};

bool hl_selection_add(struct hl_selection *selection, const char *path, struct hl_error *error);

/* Whether the object is wanted.  Marks what it matches as seen. */
bool hl_selection_wants(struct hl_selection *selection, const char *path, const char *build_id);

/* Finds the binary's debug file.  It may also be a stripped copy of a selected one. */
void hl_selection_find_debug_file(const struct hl_selection *selection, struct hl_binary *binary);

void hl_selection_free(struct hl_selection *selection);

#endif
