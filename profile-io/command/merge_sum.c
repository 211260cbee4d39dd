#include "command/merge_sum.h"

#include "analysis/versions.h"
#include "cli/cli.h"
#include "convert/code_map.h"
#include "formats/profile_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum { LISTED_FUNCTIONS = 5 };

bool add_file_to_sum(struct hl_sum *sum, const struct hl_input *input, uint64_t weight,
                     struct hl_error *error)
{
    struct hl_profile *profile = hl_profile_parse_sum(input, error);
    bool saturated = sum->saturated;
    bool ok = profile && hl_sum_add(sum, profile, weight, input->name, error);
    if (ok && profile->unknown_entries)
        hl_note("%s: left out %" PRIu64 " entries of kinds that only a later Hotline knows",
                input->name, profile->unknown_entries);
    if (ok && sum->saturated && !saturated)
        hl_note("from %s on, some sums overflow, and stay at %" PRIu64, input->name, UINT64_MAX);
    hl_profile_free(profile);
    return ok;
}

/* ---- --binary ---- */

static bool has_any_of(const struct hl_sum *sum, const struct hl_names *functions)
{
    uint64_t checksum;
    HL_EACH(part, sum->parts)
        HL_EACH(name, (*part)->names) {
            struct hl_text function = hl_versioned_function(*name, &checksum);
            if (function.length && !hl_text_is(function, "main") &&
                hl_names_find(functions, function))
                return true;
        }
    return false;
}

static bool describe_functions(struct hl_profile *program, const struct hl_sum *sum,
                               const struct hl_code_map *map, struct hl_error *error)
{
    struct hl_builder builder = {program, .hash_names = sum->parts.items[0]->hashed_names};
    struct hl_names own = {0};
    for (size_t i = 0; i < map->descriptions.count; i++) {
        const struct hl_description *description = &map->descriptions.items[i];
        if (!description->shapes.count)
            continue;
        const char *name = hl_builder_name(&builder, hl_text_of(map->names.items[i]));
        hl_names_add(&own, hl_text_of(name));
        hl_profile_metadata(program, name)->checksum = description->checksum;
        hl_profile_set_shapes(program, hl_text_of(name), description->shapes);
    }
    program->built = MAX(program->built, map->binary->built);
    size_t count = own.count;
    bool is_related = count == 1 || has_any_of(sum, &own);
    hl_names_free(&own);
    if (!count)
        return hl_fail(error,
                       "%s: it has no probes to match the counts to; build it with $(hotline flags "
                       "probes), and name it before it is stripped",
                       map->binary->path);
    return is_related || hl_fail(error,
                                 "%s: of its %zu functions, the profiles have none but main: are "
                                 "they from another program?",
                                 map->binary->path, count);
}

bool describe_binary(struct hl_profile *program, const struct hl_sum *sum, const char *path,
                     struct hl_error *error)
{
    if (!sum->parts.items[0]->probe_based)
        return hl_fail(error, "%s: the profiles count lines, which cannot be matched to a build",
                       path);
    struct hl_binary *binary = hl_binary_open(path, error);
    if (!binary)
        return false;
    struct hl_code_map map = {0};
    bool ok = hl_code_map_init(&map, binary, error) && hl_code_map_read_probes(&map, error) &&
              describe_functions(program, sum, &map, error);
    hl_code_map_free(&map);
    hl_binary_close(binary);
    return ok;
}

/* ---- What came of it ---- */

static void report_changes(const struct hl_sum *sum)
{
    struct hl_changed_functions changes = hl_rebase_changes(sum->rebase);
    double counts = 0, dropped = 0, percent = 100 / sum->total;
    size_t undecided = 0;
    HL_EACH(change, changes) {
        counts += change->counts;
        dropped += change->dropped;
        undecided += change->is_undecided;
    }
    if (changes.count)
        hl_note("%zu function%s changed, with %.1f%% of the counts in other versions: %.1f%% were "
                "matched, and %.1f%% dropped",
                changes.count, changes.count == 1 ? " has" : "s have", counts * percent,
                (counts - dropped) * percent, dropped * percent);
    for (size_t i = 0; i < MIN(changes.count, LISTED_FUNCTIONS) && changes.items[i].dropped > 0;
         i++) {
        const struct hl_changed_function *change = &changes.items[i];
        hl_note("dropped %.2f%% of the counts from %s: %s", change->dropped * percent, change->name,
                change->dropped < change->counts
                    ? "some of its code is gone"
                    : "it has changed too much, or is another program's");
    }
    if (undecided)
        hl_note("no build time says which version of %zu function%s is the newest, so the one with "
                "the most counts was taken; hotline merge --binary names the build to match",
                undecided, undecided == 1 ? "" : "s");
    free(changes.items);
}

static void report_expired(uint64_t time)
{
    char *date = hl_format_time(time);
    hl_note("dropped what was recorded up to %s, over %d half-lives before the newest", date,
            HL_MAX_HALF_LIVES);
    free(date);
}

struct hl_profile *result_of_sum(struct hl_sum *sum, const struct hl_profile *program,
                                 struct hl_error *error)
{
    struct hl_profile *result = hl_sum_result(sum, program, error);
    if (!result)
        return NULL;
    report_changes(sum);
    if (sum->expired)
        report_expired(sum->expired);
    if (sum->was_folded)
        hl_note("there are more than %d builds, or versions of a function, so the result no longer "
                "keeps them apart for later merges",
                HL_MAX_VERSIONS);
    return result;
}
