/* Matches the objects of a run against --binary. */
#include "record/selection.h"

#include <stdlib.h>
#include <string.h>

bool hl_selection_add(struct hl_selection *selection, const char *path, struct hl_error *error)
{
    char *real_path = realpath(path, NULL);
    if (!real_path)
        return hl_fail_errno(error, "%s: cannot open", path);
    struct hl_binary *binary = hl_binary_open(path, error);
    if (binary)
        *HL_PUSH(*selection) = (struct hl_selected){binary, real_path, false};
    else
        free(real_path);
    return binary;
}

bool hl_selection_wants(struct hl_selection *selection, const char *path, const char *build_id)
{
    bool wanted = selection->count == 0;
    HL_EACH(selected, *selection)
        if (!strcmp(selected->binary->build_id, build_id) &&
            (*build_id || !strcmp(selected->real_path, path)))
            wanted = selected->seen = true;
    return wanted;
}

void hl_selection_free(struct hl_selection *selection)
{
    HL_EACH(selected, *selection) {
        hl_binary_close(selected->binary);
        free(selected->real_path);
    }
    free(selection->items);
}
