/* The user's tree, in which one command has to build the program several times.  Only the
   *products* of the last build are taken away for that, and only while they are as that build left
   them. */
#ifndef HOTLINE_OPTIMIZE_TREE_H
#define HOTLINE_OPTIMIZE_TREE_H

#include "optimize/journal.h"

/* Takes the products away, so that the next build makes them again, and starts a new journal. */
bool hl_begin_build(struct hl_workspace *workspace, struct hl_error *error);

/* Takes away only the linked programs, and leaves the journal as it is. */
bool hl_begin_relink(struct hl_workspace *workspace, struct hl_error *error);

/* Notes the products as they are now.  Call it whenever a command may have added to them. */
bool hl_note_products(struct hl_workspace *workspace, struct hl_error *error);

/* Adds a copy that the build makes of a program, as by installing it. */
bool hl_add_copy(struct hl_workspace *workspace, const char *path, struct hl_error *error);

/* The executables and shared libraries among the products.  The caller frees the list. */
hl_paths hl_built_programs(struct hl_workspace *workspace);

/* One of those that has been replaced or removed since it was noted, or NULL. */
const char *hl_find_changed_program(struct hl_workspace *workspace);

/* Whether the file has been written since the last build began. */
bool hl_is_from_build(struct hl_workspace *workspace, const char *path);

/* An ELF file in the tree of which that is true, or NULL. */
const char *hl_find_new_code(struct hl_workspace *workspace);

#endif
