/* The scripts that stand in for GCC during a build.  Each adds flags, and notes its call in the
   journal (journal.h). */
#ifndef HOTLINE_OPTIMIZE_WRAPPERS_H
#define HOTLINE_OPTIMIZE_WRAPPERS_H

#include "optimize/workspace.h"

/* The strings are the workspace's. */
struct hl_wrapper {
    const char *name;     /* such as "g++-12" */
    const char *compiler; /* the path of the real one */
    const char *plugin;   /* the folder of its plugin, or NULL if it has none */
    const char *flags;    /* as the shell reads them; NULL without a plugin */
};

struct hl_wrappers {
    struct hl_wrapper *items;
    size_t count;
    hl_paths environment; /* the settings that send a build to them */
};

/* One for each name that GCC may have on PATH, or has in $CC or $CXX.  Their plugins and flags are
 * not set. */
struct hl_wrappers hl_find_compilers(struct hl_workspace *workspace);

/* NULL if there is none. */
const struct hl_wrapper *hl_wrapper_named(const struct hl_wrappers *wrappers, const char *name);

bool hl_write_wrappers(struct hl_workspace *workspace, const struct hl_wrappers *wrappers,
                       struct hl_error *error);

#endif
