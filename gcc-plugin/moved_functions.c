/* A static function is known by its file's path and its name, and many files have an `init`.  So a
   namesake under another path is taken only on evidence that this code used to be there:

   - a function of this unit is in the profile, and called it; or
   - no static function of the unit is known, one path has most of their names, and that file is
     gone.

   The unit's other unknown functions are then looked for under the same path. */
#include "moved_functions.h"

#include "source_root.h"

#include <stdlib.h>
#include <string.h>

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

/* ---- Remarks.  Here the evidence is a call of a static function from an external one. ---- */

/* A table from one text to another. */
struct table {
    struct hl_names keys;
    HL_ARRAY(struct hl_text) values;
};

/* A key that is given two values has none: its text is then empty. */
static void enter(struct table *table, struct hl_text key, struct hl_text value)
{
    size_t number = hl_name_number(hl_names_add(&table->keys, key));
    if (number == table->values.count)
        *HL_PUSH(table->values) = value;
    struct hl_text *known = &table->values.items[number];
    if (known->length != value.length || memcmp(known->start, value.start, value.length) != 0)
        known->length = 0;
}

static struct hl_text look_up(const struct table *table, struct hl_text key)
{
    const char *found = hl_names_find(&table->keys, key);
    return found ? table->values.items[hl_name_number(found)] : (struct hl_text){0};
}

static void free_table(struct table *table)
{
    hl_names_free(&table->keys);
    free(table->values.items);
}

static struct table find_new_paths(const struct hl_remarks *remarks, const struct hl_names *defined)
{
    struct hl_names in_remarks = {0}, here = {0};
    HL_EACH(remark, *remarks)
        hl_names_add(&in_remarks, hl_identity_path(hl_text_of(remark->callee)));
    struct table unmentioned = {0}, new_paths = {0}; /* by bare name; by old path */
    for (size_t i = 0; i < defined->count; i++) {
        struct hl_text identity = hl_text_of(defined->items[i]), path = hl_identity_path(identity);
        hl_names_add(&here, path);
        if (path.length && !hl_names_find(&in_remarks, path))
            enter(&unmentioned, hl_identity_name(identity), path);
    }
    HL_EACH(remark, *remarks) {
        struct hl_text callee = hl_strip_clone_suffixes(hl_text_of(remark->callee));
        struct hl_text old = hl_identity_path(callee);
        struct hl_text new = look_up(&unmentioned, hl_identity_name(callee));
        if (old.length && new.length && !hl_names_find(&here, old) &&
            hl_names_find(defined, hl_strip_clone_suffixes(hl_text_of(remark->caller))))
            enter(&new_paths, old, new);
    }
    free_table(&unmentioned);
    hl_names_free(&in_remarks);
    hl_names_free(&here);
    return new_paths;
}

static void update_path(struct hl_remarks *remarks, const struct table *new_paths,
                        const char **name)
{
    struct hl_text identity = hl_text_of(*name);
    struct hl_text path = look_up(new_paths, hl_identity_path(identity));
    if (!path.length)
        return;
    char *updated = hl_format("%.*s;%s", HL_TEXT_ARGUMENTS(path), hl_identity_name(identity).start);
    *name = hl_names_add(&remarks->names, hl_text_of(updated));
    free(updated);
}

void hl_update_paths(struct hl_remarks *remarks, const struct hl_names *defined)
{
    struct table new_paths = find_new_paths(remarks, defined);
    HL_EACH(remark, *remarks) {
        update_path(remarks, &new_paths, &remark->callee);
        update_path(remarks, &new_paths, &remark->caller);
        HL_EACH(site, remark->context)
            update_path(remarks, &new_paths, &site->function);
    }
    free_table(&new_paths);
}
