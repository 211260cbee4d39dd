#include "optimize/walk.h"

#include <string.h>

const char *hl_walk(struct hl_workspace *workspace, const char *directory, int depth,
                    bool (*visit)(const FTSENT *entry, void *data), void *data)
{
    FTS *tree =
        fts_open((char *[]){(char *)directory, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    const char *found = NULL;
    for (FTSENT *entry; tree && !found && (entry = fts_read(tree));) {
        bool is_passed_over =
            !strcmp(entry->fts_path, workspace->path) || !strcmp(entry->fts_name, ".git");
        if (is_passed_over || entry->fts_level >= depth)
            fts_set(tree, entry, FTS_SKIP);
        if (!is_passed_over && visit(entry, data))
            found = hl_workspace_text(workspace, "%s", entry->fts_path);
    }
    if (tree)
        fts_close(tree);
    return found;
}
