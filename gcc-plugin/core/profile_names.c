/* Finds each function of a unit in the profile.

   An external function has the same name in every build.  A static function's identity is
   "path;name", and its path changes when the source root moves, the tree is copied or the file is
   renamed.  Ignoring the path will not do, since many files have an `init` of their own.  So the
   rules are tried from the safest down:

   1. The identity itself, or its MD5 in a profile that has only hashes.
   2. The same name under a path that ends with this one, or the reverse, as "src/a.c;init" does for
      "a.c;init": the source root has moved.  This is refused if another static function of the unit
      was found by rule 1, since the unit's path is then still the same.  It is also refused if the
      unit has external functions and the profile lists none of them, not even as not run.
   3. The same name in a file of the same name, in any folder.  This also needs the unit not to be a
      stranger: one of its external functions ran, or it has none.
   4. The same name under any path, given evidence that this code used to be there.  Either a
      function of this unit is in the profile and called it; or the unit is no stranger, none of its
      static functions was found, and one path has most of their names.  The unit's other static
      functions are then looked for under the same path.

   Only the unit and the profile are evidence.  Whether some other file exists is not, because a
   compiler cache or a remote builder could not tell. */
#include "core/profile_names.h"

#include "analysis/matching.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_static(const char *identity)
{
    return hl_identity_path(hl_text_of(identity)).length;
}

/* ---- Rules 1 to 3: by name ---- */

struct finder {
    const struct hl_profile_loader *loader;
    struct hl_matcher *matcher; /* of the names that have records; made when first needed */
};

static const char *find_hashed(const struct hl_names *names, struct hl_text name)
{
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%" PRIu64, hl_guid(name));
    return hl_names_find(names, hl_text_of(digits));
}

/* `weakest` is the worst match that will do for a name with another path. */
static const char *find_similar(struct finder *finder, const char *identity, enum hl_match weakest)
{
    const struct hl_names *names = &finder->loader->profile->names;
    if (!finder->matcher) {
        finder->matcher = hl_matcher_new();
        for (size_t i = 0; i < names->count; i++)
            if (finder->loader->records[i].count)
                hl_matcher_add(finder->matcher, hl_text_of(names->items[i]), i);
    }
    size_t number;
    enum hl_match match = hl_matcher_find(finder->matcher, hl_text_of(identity), &number);
    if (match <= HL_MATCH_AMBIGUOUS)
        return NULL;
    const char *name = names->items[number];
    if (match == HL_MATCH_EXACT || !is_static(name))
        return name;
    return is_static(identity) && match >= weakest ? name : NULL;
}

/* A name without records is still of use, because the profile has it as the target of calls. */
static const char *find_name(struct finder *finder, const char *identity, enum hl_match weakest)
{
    const struct hl_names *names = &finder->loader->profile->names;
    struct hl_text text = hl_text_of(identity);
    const char *name = hl_names_find(names, text);
    if (!name)
        name = find_hashed(names, text);
    if (!name)
        name = find_hashed(names, hl_identity_name(text));
    if (name && hl_loader_records(finder->loader, name).count)
        return name;
    const char *similar = find_similar(finder, identity, weakest);
    return similar ? similar : name;
}

/* Returns whether the unit is a stranger to the profile. */
static bool find_by_name(const struct hl_profile_loader *loader,
                         const struct hl_unit_function *functions, size_t count)
{
    struct finder finder = {loader, NULL};
    bool has_externals = false, externals_are_listed = false, externals_ran = false,
         path_is_known = false;
    for (size_t i = 0; i < count; i++) {
        struct hl_probe_cfg *cfg = functions[i].cfg;
        cfg->profile_name = find_name(&finder, cfg->identity, HL_MATCH_EXACT);
        if (is_static(cfg->identity)) {
            path_is_known |= cfg->profile_name != NULL;
        } else if (!functions[i].is_comdat) {
            has_externals = true;
            externals_are_listed |= cfg->profile_name != NULL;
            externals_ran |= cfg->profile_name && hl_loader_total(loader, cfg->profile_name) > 0;
        }
    }
    bool is_stranger = has_externals && !externals_ran;
    bool may_have_moved = !path_is_known && (externals_are_listed || !has_externals);
    for (size_t i = 0; may_have_moved && i < count; i++)
        if (is_static(functions[i].cfg->identity))
            functions[i].cfg->profile_name =
                find_name(&finder, functions[i].cfg->identity,
                          is_stranger ? HL_MATCH_PATH_TAIL : HL_MATCH_FILE_NAME);
    hl_matcher_free(finder.matcher);
    return is_stranger;
}

/* ---- Rule 4: functions that have moved ---- */

struct search {
    const struct hl_profile_loader *loader;
    struct hl_names unknown;                   /* the bare names of the functions to find */
    HL_ARRAY(struct hl_probe_cfg *) cfgs;      /* by the number of their name there */
    HL_ARRAY(struct hl_probe_cfg *) to_follow; /* known functions, whose calls are evidence */
    struct hl_names former_paths;
};

/* The unknown function that a name in the profile may stand for, or NULL. */
static struct hl_probe_cfg *namesake_of(const struct search *search, const char *profile_name)
{
    struct hl_text identity = hl_text_of(profile_name);
    const char *name = hl_names_find(&search->unknown, hl_identity_name(identity));
    if (!name || !hl_identity_path(identity).length)
        return NULL;
    struct hl_probe_cfg *cfg = search->cfgs.items[hl_name_number(name)];
    return cfg->profile_name ? NULL : cfg;
}

static void take_name(struct search *search, const char *profile_name)
{
    struct hl_probe_cfg *cfg = namesake_of(search, profile_name);
    if (!cfg)
        return;
    cfg->profile_name = profile_name;
    *HL_PUSH(search->to_follow) = cfg;
    hl_names_add(&search->former_paths, hl_identity_path(hl_text_of(profile_name)));
}

static void follow_calls(struct search *search)
{
    for (size_t i = 0; i < search->to_follow.count; i++) {
        struct hl_records records =
            hl_loader_records(search->loader, search->to_follow.items[i]->profile_name);
        HL_EACH(record, records) {
            HL_EACH(count, (*record)->counts)
                HL_EACH(target, count->targets)
                    take_name(search, target->name);
            HL_EACH(callee, (*record)->callees)
                take_name(search, (*callee)->name);
        }
    }
}

static void guess_by_names(struct search *search)
{
    const struct hl_names *names = &search->loader->profile->names;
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
    if (best && 2 * most > search->cfgs.count)
        hl_names_add(&search->former_paths, hl_text_of(best));
    hl_names_free(&paths);
    free(votes);
}

static void find_moved(const struct hl_profile_loader *loader,
                       const struct hl_unit_function *functions, size_t count, bool is_stranger)
{
    struct search search = {.loader = loader};
    bool path_is_known = false;
    for (size_t i = 0; i < count; i++) {
        struct hl_probe_cfg *cfg = functions[i].cfg;
        struct hl_text name = hl_identity_name(hl_text_of(cfg->identity));
        if (cfg->profile_name) {
            *HL_PUSH(search.to_follow) = cfg;
            path_is_known |= is_static(cfg->identity);
        } else if (is_static(cfg->identity) && !hl_names_find(&search.unknown, name)) {
            hl_names_add(&search.unknown, name);
            *HL_PUSH(search.cfgs) = cfg;
        }
    }
    if (search.cfgs.count) {
        follow_calls(&search);
        if (!is_stranger && !path_is_known && !search.former_paths.count)
            guess_by_names(&search);
    }
    const struct hl_names *names = &loader->profile->names;
    for (size_t i = 0; search.former_paths.count && i < names->count; i++)
        if (hl_names_find(&search.former_paths, hl_identity_path(hl_text_of(names->items[i]))))
            take_name(&search, names->items[i]);
    hl_names_free(&search.unknown);
    hl_names_free(&search.former_paths);
    free(search.cfgs.items);
    free(search.to_follow.items);
}

void hl_find_in_profile(const struct hl_profile_loader *loader,
                        const struct hl_unit_function *functions, size_t count)
{
    bool is_stranger = find_by_name(loader, functions, count);
    find_moved(loader, functions, count, is_stranger);
}
