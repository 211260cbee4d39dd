/* A binary with probes gives the name and checksum of every function, inlined or not.  A function
   is matched if any of its records has the binary's checksum, and stale otherwise.  Without probes
   we can only look for the name among the symbols, and among the functions that the remarks say
   were inlined. */
#include "convert/binary_match.h"

#include "analysis/matching.h"

#include <inttypes.h>
#include <stdlib.h>

static void add_name(struct hl_matcher *known, const struct hl_profile *profile, const char *name,
                     size_t value)
{
    if (!profile->hashed_names) {
        hl_matcher_add(known, hl_text_of(name), value);
        return;
    }
    const struct hl_text spellings[] = {hl_text_of(name), hl_identity_name(hl_text_of(name))};
    for (size_t i = 0; i < HL_LENGTH(spellings); i++) {
        char *guid = hl_format("%" PRIu64, hl_guid(spellings[i]));
        hl_matcher_add(known, hl_text_of(guid), value);
        free(guid);
    }
}

/* Adds the binary's symbols, and the functions that were inlined into one of them. */
static void add_symbols(struct hl_matcher *known, const struct hl_profile *profile,
                        const struct hl_code_map *map, const struct hl_remarks *remarks)
{
    HL_EACH(symbol, map->symbols)
        add_name(known, profile, symbol->identity, 0);
    HL_EACH(remark, *remarks) {
        struct hl_text caller = hl_strip_clone_suffixes(hl_text_of(remark->caller));
        if (remark->inlined && hl_names_find(&map->symbols.identities, caller)) {
            add_name(known, profile, remark->callee, 0);
            HL_EACH(site, remark->context)
                add_name(known, profile, site->function, 0);
        }
    }
}

/* Like the plugin, this follows a static function into another file.  That takes a function of the
   same name which the profile does not know under its new path. */
static enum hl_match find(const struct hl_matcher *known, const struct hl_profile *profile,
                          const struct hl_code_map *map, const char *name, size_t *number)
{
    enum hl_match match = hl_matcher_find(known, hl_text_of(name), number);
    if (match || !hl_can_compare_checksums(profile, map))
        return match;
    bool has_moved =
        hl_matcher_find(known, hl_identity_name(hl_text_of(name)), number) > HL_MATCH_AMBIGUOUS &&
        !hl_names_find(&profile->names, hl_text_of(map->names.items[*number]));
    return has_moved ? HL_MATCH_BARE : HL_MATCH_NONE;
}

bool hl_can_compare_checksums(const struct hl_profile *profile, const struct hl_code_map *map)
{
    return profile->probe_based && map->descriptions.count;
}

struct hl_function_match *hl_match_binary(const struct hl_profile *profile,
                                          const struct hl_code_map *map,
                                          const struct hl_remarks *remarks)
{
    bool has_checksums = hl_can_compare_checksums(profile, map);
    struct hl_matcher *known = hl_matcher_new();
    for (size_t i = 0; i < map->descriptions.count; i++)
        add_name(known, profile, map->names.items[i], i);
    if (!has_checksums)
        add_symbols(known, profile, map, remarks);

    struct hl_function_match *matches = HL_NEW(struct hl_function_match, profile->names.count);
    for (size_t i = 0; i < profile->names.count; i++) {
        size_t number;
        enum hl_match match = find(known, profile, map, profile->names.items[i], &number);
        if (match <= HL_MATCH_AMBIGUOUS)
            matches[i].state = match ? HL_FUNCTION_AMBIGUOUS : HL_FUNCTION_MISSING;
        else if (has_checksums)
            matches[i] =
                (struct hl_function_match){HL_FUNCTION_STALE, &map->descriptions.items[number]};
        else
            matches[i].state = HL_FUNCTION_MATCHED;
    }
    const struct hl_node *root = &profile->root;
    for (const struct hl_node *node = root; (node = hl_node_next(node, root));) {
        struct hl_function_match *match = &matches[hl_name_number(node->name)];
        if (match->description && node->checksum == match->description->checksum)
            match->state = HL_FUNCTION_MATCHED;
    }
    hl_matcher_free(known);
    return matches;
}
