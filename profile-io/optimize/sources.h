/* Two builds can be compared only if they are of the same sources. */
#ifndef HOTLINE_OPTIMIZE_SOURCES_H
#define HOTLINE_OPTIMIZE_SOURCES_H

#include "optimize/journal.h"

/* Notes the content of the sources of the build that has just ended. */
bool hl_note_sources(struct hl_workspace *workspace, const struct hl_journal *journal,
                     struct hl_error *error);

/* One of them that has changed since, or NULL. */
const char *hl_find_edited_source(struct hl_workspace *workspace);

#endif
