/* Looks through a directory of the user's. */
#ifndef HOTLINE_OPTIMIZE_WALK_H
#define HOTLINE_OPTIMIZE_WALK_H

#include "optimize/workspace.h"

#include <fts.h>
#include <limits.h>
#include <sys/stat.h>

/* The first bounds the cost in a huge tree. */
enum { HL_NEAR_DEPTH = 3, HL_ANY_DEPTH = SHRT_MAX };

/* Calls `visit` for each entry until that returns true, and then returns the entry's path.  It
   stays on one file system, follows no links, and passes over the workspace and .git. */
const char *hl_walk(struct hl_workspace *workspace, const char *directory, int depth,
                    bool (*visit)(const FTSENT *entry, void *data), void *data);

#endif
