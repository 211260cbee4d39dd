/* A static function is known by its file's path and its name, and many files have an `init`.  So a
   namesake under another path is taken only on evidence that this code used to be there:

   - a function of this unit is in the profile, and called it; or
   - no static function of the unit is known, one path has most of their names, and that file is
     gone.

   The unit's other unknown functions are then looked for under the same path. */
#include "moved_functions.h"

#include "source_root.h"

#include <stdlib.h>

struct search {
    const struct hl_guide *guide;
    struct hl_names unknown;                 /* the bare names of the functions to find */
    HL_ARRAY(struct hl_outline *) outlines;  /* by the number of their name there */
    HL_ARRAY(struct hl_outline *) to_follow; /* known functions, whose calls are evidence */
    struct hl_names former_paths;
};

/* The unknown function that a name in the profile may stand for, or NULL. */
static struct hl_outline *namesake_of(const struct search *search, const char *profile_name)
{
    struct hl_text identity = hl_text_of(profile_name);
    const char *name = hl_names_find(&search->unknown, hl_identity_name(identity));
    if (!name || !hl_identity_path(identity).length)
        return NULL;
    struct hl_outline *outline = search->outlines.items[hl_name_number(name)];
    return outline->profile_name ? NULL : outline;
}

static void take_name(struct search *search, const char *profile_name)
{
    struct hl_outline *outline = namesake_of(search, profile_name);
    if (!outline)
        return;
    outline->profile_name = profile_name;
    *HL_PUSH(search->to_follow) = outline;
    hl_names_add(&search->former_paths, hl_identity_path(hl_text_of(profile_name)));
}

static void follow_calls(struct search *search)
{
    for (size_t i = 0; i < search->to_follow.count; i++) {
        struct hl_records records =
            hl_guide_records(search->guide, search->to_follow.items[i]->profile_name);
        HL_EACH(record, records) {
            HL_EACH(count, (*record)->counts)
                HL_EACH(target, count->targets)
                    take_name(search, target->name);
            HL_EACH(callee, (*record)->callees)
                take_name(search, (*callee)->name);
        }
    }
}

static void guess_by_names(struct search *search, const char *source_root)
{
    const struct hl_names *names = &search->guide->profile->names;
    struct hl_names paths = {0};
    size_t *votes = HL_NEW(size_t, names->count), most = 0;
    const char *best = NULL;
    for (size_t i = 0; i < names->count; i++) {
        if (!namesake_of(search, names->items[i]))
            continue;
        const char *path = hl_names_add(&paths, hl_identity_path(hl_text_of(names->items[i])));
        size_t count = ++votes[hl_name_number(path)];
        if (count >= most)
            best = count > most ? path : NULL; /* a tie tells nothing */
        most = count > most ? count : most;
    }
    if (best && 2 * most > search->outlines.count &&
        !hl_source_exists(source_root, hl_text_of(best)))
        hl_names_add(&search->former_paths, hl_text_of(best));
    hl_names_free(&paths);
    free(votes);
}

void hl_find_moved_functions(const struct hl_guide *guide, struct hl_outline *const *functions,
                             size_t count, const char *source_root)
{
    struct search search = {.guide = guide};
    bool path_is_known = false;
    for (size_t i = 0; i < count; i++) {
        struct hl_text identity = hl_text_of(functions[i]->identity);
        bool is_static = hl_identity_path(identity).length;
        if (functions[i]->profile_name) {
            *HL_PUSH(search.to_follow) = functions[i];
            path_is_known |= is_static;
        } else if (is_static && !hl_names_find(&search.unknown, hl_identity_name(identity))) {
            hl_names_add(&search.unknown, hl_identity_name(identity));
            *HL_PUSH(search.outlines) = functions[i];
        }
    }
    if (search.outlines.count) {
        follow_calls(&search);
        if (!path_is_known && !search.former_paths.count)
            guess_by_names(&search, source_root);
    }
    const struct hl_names *names = &guide->profile->names;
    for (size_t i = 0; search.former_paths.count && i < names->count; i++)
        if (hl_names_find(&search.former_paths, hl_identity_path(hl_text_of(names->items[i]))))
            take_name(&search, names->items[i]);
    hl_names_free(&search.unknown);
    hl_names_free(&search.former_paths);
    free(search.outlines.items);
    free(search.to_follow.items);
}
