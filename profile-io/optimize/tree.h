/* The user's tree, in which one command has to build the program several times.  Nothing of the
   user's is removed or changed here: only what the compiler wrote goes. */
#ifndef HOTLINE_OPTIMIZE_TREE_H
#define HOTLINE_OPTIMIZE_TREE_H

#include "optimize/journal.h"

/* Takes away what the last build made, so that the next makes it again, and starts a new journal.
   Call the second when that next build has ended, in whatever way. */
bool hl_begin_build(struct hl_workspace *workspace, struct hl_error *error);
bool hl_end_build(struct hl_workspace *workspace, struct hl_error *error);

/* Takes away only the linked programs, and leaves the journal as it is. */
bool hl_begin_relink(struct hl_workspace *workspace, struct hl_error *error);

/* Notes a copy that the build made of a program, as by installing it. */
bool hl_add_copy(struct hl_workspace *workspace, const char *path, struct hl_error *error);

/* The last build's executables and shared libraries, with the copies.  The caller frees the list.
 */
hl_paths hl_built_programs(struct hl_workspace *workspace);

/* Whether the file has been written since the last build began. */
bool hl_is_from_build(struct hl_workspace *workspace, const char *path);

/* Each returns one such file in the tree, or NULL.  The first is code that the last build made. The
   second is a source or build file that has changed since anything was written to the log. */
const char *hl_find_new_code(struct hl_workspace *workspace);
const char *hl_find_edited_source(struct hl_workspace *workspace);

#endif
