/* Changing a file that others may be changing too, as --append does.  Read the file and write its
   new content to `draft` while the update is open; no other writer replaces it meanwhile. */
#ifndef HOTLINE_SUPPORT_UPDATE_H
#define HOTLINE_SUPPORT_UPDATE_H

#include "support/error.h"

struct hl_update {
    char *path;  /* with symbolic links followed */
    char *draft; /* for a pipe or a device, the file itself */
    bool has_content;

    int lock;
    bool created;
};

/* Waits for its turn.  End with one of the next two; both release the update. */
bool hl_update_open(struct hl_update *update, const char *path, struct hl_error *error);

/* Puts the draft in the file's place, with its mode and, where that is allowed, its owner and
   group.  A file that has several hard links is overwritten, so that
   all its names go on sharing it; if that fails halfway, the draft stays and the error names it. */
bool hl_update_commit(struct hl_update *update, struct hl_error *error);

/* Makes a message about the draft speak of the file. */
void hl_update_forget_draft(const struct hl_update *update, struct hl_error *error);

/* Leaves the file as it was. */
void hl_update_discard(struct hl_update *update);

#endif
