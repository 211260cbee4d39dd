/* hotline check: how much of a profile is from functions that have not changed since. */
#include "analysis/stale.h"
#include "cli/cli.h"
#include "command/commands.h"
#include "command/listing.h"
#include "convert/binary_match.h"
#include "formats/profile_file.h"
#include "model/reshape.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: hotline check [--min PERCENT] [OPTION...] PROFILE BINARY...\n"
    "Say what share of a profile's counts still fits a program, and list the hottest functions\n"
    "that have changed or gone.  Build the program with 'probes', and name its libraries too.\n\n"
    "  --min PERCENT   fail if less than this fits\n"
    "  -n, --top N     rows to list (default: 20; 0 for all)\n"
    "  --mangled       leave C++ names as they are\n"
    "  --json          the same content as one JSON object";

static const char *const state_names[] = {[HL_FUNCTION_MISSING] = "not found",
                                          [HL_FUNCTION_AMBIGUOUS] = "ambiguous",
                                          [HL_FUNCTION_STALE] = "stale",
                                          [HL_FUNCTION_MATCHED] = "fits"};

struct function {
    const struct hl_node *record;
    enum hl_function_state state; /* the best in any binary */
    double counts;
    double paired; /* of a stale function: the counts at the probes that it still has */
};

struct check {
    struct hl_profile *profile, *flat;
    HL_ARRAY(struct function) functions; /* those that ran */
    double total, counts[HL_LENGTH(state_names)];
};

static bool load_profile(struct check *check, const char *path, struct hl_error *error)
{
    if (!(check->profile = hl_profile_load(path, NULL, error)))
        return false;
    if (!check->profile->probe_based)
        return hl_fail(error,
                       "%s: this profile counts lines, so changes do not show in it; record a "
                       "build with $(hotline flags probes)",
                       path);
    check->flat = hl_profile_by_function(check->profile);
    HL_EACH(record, check->flat->root.callees) {
        double counts = 0;
        HL_EACH(count, (*record)->counts)
            counts += (double)count->count;
        if (counts)
            *HL_PUSH(check->functions) = (struct function){*record, .counts = counts};
        check->total += counts;
    }
    return check->total || hl_fail(error, "%s: all its counts are zero", path);
}

static double paired_counts(const struct check *check, const struct hl_node *record,
                            struct hl_shapes shapes)
{
    struct hl_stale_profile old = {hl_profile_shapes(check->flat, record->name), &record, 1};
    struct hl_stale_probe *probes = HL_NEW(struct hl_stale_probe, shapes.count);
    uint32_t *old_numbers = HL_NEW(uint32_t, shapes.count);
    for (size_t i = 0; i < shapes.count; i++)
        probes[i].shape = shapes.items[i];
    hl_stale_match(&old, probes, shapes.count, old_numbers);
    double paired = 0;
    for (size_t i = 0; i < shapes.count; i++) {
        const struct hl_count *count =
            hl_node_count_at(record, (struct hl_location){.offset = old_numbers[i]});
        paired += old_numbers[i] && count ? (double)count->count : 0;
    }
    free(old_numbers);
    free(probes);
    return paired;
}

static void take_matches(struct check *check, const struct hl_code_map *map)
{
    struct hl_function_match *matches =
        hl_match_binary(check->profile, map, &(struct hl_remarks){0});
    HL_EACH(function, check->functions) {
        const char *name =
            hl_names_find(&check->profile->names, hl_text_of(function->record->name));
        struct hl_function_match match = matches[hl_name_number(name)];
        if (match.state <= function->state)
            continue;
        function->state = match.state;
        function->paired = match.state == HL_FUNCTION_STALE
                               ? paired_counts(check, function->record, match.description->shapes)
                               : 0;
    }
    free(matches);
}

static bool add_binary(struct check *check, const char *path, struct hl_error *error)
{
    struct hl_binary *binary = hl_binary_open(path, error);
    if (!binary)
        return false;
    struct hl_code_map map = {0};
    bool ok = hl_code_map_init(&map, binary, error) && hl_code_map_read_probes(&map, error) &&
              (map.descriptions.count ||
               hl_fail(error,
                       "%s: it has no probes, so changes do not show in it; add 'probes' to its "
                       "flags, which leaves the code as it is, and check it before it is stripped",
                       path));
    if (ok)
        take_matches(check, &map);
    hl_code_map_free(&map);
    hl_binary_close(binary);
    return ok;
}

static int hottest_misfit_first(const void *left, const void *right)
{
    const struct function *a = left, *b = right;
    int order = HL_COMPARE(a->state == HL_FUNCTION_MATCHED, b->state == HL_FUNCTION_MATCHED);
    order = order ? order : HL_COMPARE(b->counts, a->counts);
    return order ? order : strcmp(a->record->name, b->record->name);
}

static void list_result(struct listing *listing, struct check *check)
{
    static const char *const columns[] = {"share", "state", "still paired", "function", NULL};
    size_t misfits = 0;
    HL_SORT(check->functions, hottest_misfit_first);
    HL_EACH(function, check->functions) {
        check->counts[function->state] += function->counts;
        misfits += function->state != HL_FUNCTION_MATCHED;
    }
    for (size_t state = HL_LENGTH(state_names); state--;)
        list_share(listing, state_names[state], check->counts[state] / check->total);
    size_t rows = list_table(listing, "functions that do not fit", columns, misfits);
    for (size_t i = 0; i < rows; i++) {
        const struct function *function = &check->functions.items[i];
        list_row(listing);
        list_share(listing, "share", function->counts / check->total);
        list_word(listing, "state", state_names[function->state]);
        list_share(listing, "still paired", function->paired / function->counts);
        list_name(listing, "function", function->record->name);
    }
    list_end(listing);
}

static int judge(const struct check *check, const char *path, double least)
{
    const double chance_pairs = 0.1; /* Every program has a main, some of which may pair up. */
    double misfit = 0, paired = 0;
    HL_EACH(function, check->functions)
        paired += function->paired;
    for (size_t state = 0; state < HL_FUNCTION_MATCHED; state++)
        misfit += check->counts[state];
    double percent = 100 - 100 * misfit / check->total;
    fflush(stdout);
    if (!check->counts[HL_FUNCTION_MATCHED] && paired < chance_pairs * check->total)
        hl_note("none of the %zu functions that ran in %s fits; is it of another program?",
                check->functions.count, path);
    else if (percent < least)
        hl_note("only %.2f%% of %s fits, which is less than %g%%; record it again",
                floor(100 * percent) / 100, path, least);
    else
        return HL_EXIT_OK;
    return HL_EXIT_FAILURE;
}

static int check_files(struct listing *listing, char **paths, double least)
{
    static struct check check; /* never freed, as in merge */
    struct hl_error error;
    bool ok = load_profile(&check, paths[0], &error);
    for (char **binary = paths + 1; ok && *binary; binary++)
        ok = add_binary(&check, *binary, &error);
    if (!ok)
        return hl_report(&error);
    list_result(listing, &check);
    return judge(&check, paths[0], least);
}

int check_command(int argc, char **argv)
{
    enum { MIN = 256 };
    static const struct option options[] = {
        {"min", required_argument, NULL, MIN}, LISTING_OPTIONS, {0}};
    struct listing listing = {.top = DEFAULT_ROWS};
    double least = 0;
    for (int letter; (letter = getopt_long(argc, argv, "hn:", options, NULL)) != -1;) {
        if (letter == 'h') {
            puts(help);
            return HL_EXIT_OK;
        }
        if (letter == MIN) {
            char *end;
            least = strtod(optarg, &end);
            if (end == optarg || end[*end == '%'] || !(least >= 0 && least <= 100))
                return hl_usage_error("--min takes a percentage from 0 to 100, not '%s'", optarg);
        } else if (!read_listing_option(&listing, letter)) {
            return hl_usage_hint();
        }
    }
    if (argc - optind < 2)
        return hl_usage_error("expected a profile and a binary");
    return check_files(&listing, argv + optind, least);
}
