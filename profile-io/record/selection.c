/* Matches the objects of a run against --binary. */
#include "record/selection.h"

#include "convert/convert.h"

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

static int richness_of(const struct hl_binary *binary)
{
    return 2 * hl_best_source_map(binary) + !!hl_binary_with_section(binary, ".symtab");
}

/* Setting the debug file fails for another build. */
void hl_selection_find_debug_file(const struct hl_selection *selection, struct hl_binary *binary)
{
    hl_binary_find_debug_file(binary);
    HL_EACH(selected, *selection) {
        const struct hl_binary *named = selected->binary;
        named = named->debug ? named->debug : named;
        if (*binary->build_id && richness_of(named) > richness_of(binary))
            hl_binary_set_debug_file(binary, named->path, &(struct hl_error){0});
    }
}

void hl_selection_free(struct hl_selection *selection)
{
    HL_EACH(selected, *selection) {
        hl_binary_close(selected->binary);
        free(selected->real_path);
    }
    free(selection->items);
}
