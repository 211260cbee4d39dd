/* The overlap of two profiles, a measure of their similarity from 0 to 1.

   Each profile is flattened, so that a function has one record for all its contexts, and is scaled
   so that its counts sum to 1.  The overlap is the sum, over all locations, of the smaller of the
   location's two shares.  For example, counts of 60 and 40 in one profile and of 3 and 7 in the
   other overlap by min(0.6, 0.3) + min(0.4, 0.7) = 0.7.

   A function's contribution to the difference is the mean of its two shares less its contribution
   to the overlap.  Over all functions these sum to 1 - overlap, so they say where the profiles
   disagree.  Two functions are compared only if each is the other's best match by name.

   A probe that had no address in a sampled program has no count, which is not a count of zero.  It
   is left out of both profiles. */
#include "analysis/overlap.h"

#include "analysis/matching.h"
#include "model/profile_order.h"
#include "model/reshape.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A smaller difference is only the rounding error of equal shares. */
static const double NEGLIGIBLE = 1e-12;

struct side {
    struct hl_nodes functions;
    char **keys; /* per function, the name or GUID by which it is matched */
    double total;
};

static double sum_of_counts(const struct hl_node *function)
{
    double sum = 0;
    HL_EACH(count, function->counts)
        sum += (double)count->count;
    return sum;
}

static struct side side_of(const struct hl_profile *flat, bool hash)
{
    struct side side = {.functions = hl_profile_records(flat)};
    side.keys = HL_NEW(char *, side.functions.count);
    for (size_t i = 0; i < side.functions.count; i++) {
        const char *name = side.functions.items[i]->name;
        side.keys[i] =
            hash ? hl_format("%" PRIu64, hl_guid(hl_text_of(name))) : hl_format("%s", name);
    }
    return side;
}

static void free_side(struct side *side)
{
    for (size_t i = 0; i < side->functions.count; i++)
        free(side->keys[i]);
    free(side->keys);
    free(side->functions.items);
}

static struct hl_matcher *matcher_of(const struct side *side)
{
    struct hl_matcher *matcher = hl_matcher_new();
    for (size_t i = 0; i < side->functions.count; i++)
        hl_matcher_add(matcher, hl_text_of(side->keys[i]), i);
    return matcher;
}

static size_t best_match(const struct hl_matcher *matcher, const char *key)
{
    size_t index;
    return hl_matcher_find(matcher, hl_text_of(key), &index) > HL_MATCH_AMBIGUOUS ? index
                                                                                  : SIZE_MAX;
}

/* Hotline's own sampled records have a count, if only a zero, for every probe with an address. */
static bool lists_all_it_measured(const struct hl_profile *profile, const struct hl_node *function)
{
    return !profile->exact && function->total && hl_profile_shapes(profile, function->name).count;
}

static void drop_counts_missing_from(struct hl_node *function, const struct hl_node *other)
{
    size_t kept = 0;
    HL_EACH(count, function->counts)
        if (hl_node_count_at(other, count->location))
            function->counts.items[kept++] = *count;
        else
            free(count->targets.items);
    function->counts.count = kept;
}

static void drop_unmeasured_probes(const struct hl_overlap *overlap, const struct hl_node *a,
                                   const struct hl_node *b)
{
    if (!overlap->same_locations || a->checksum != b->checksum)
        return;
    if (lists_all_it_measured(overlap->flat[0], a))
        drop_counts_missing_from((struct hl_node *)b, a);
    if (lists_all_it_measured(overlap->flat[1], b))
        drop_counts_missing_from((struct hl_node *)a, b);
}

static void add_up(struct side *side)
{
    HL_EACH(function, side->functions)
        side->total += sum_of_counts(*function);
    side->total = fmax(side->total, 1);
}

static double common_share(const struct hl_node *a, const struct hl_node *b,
                           const struct side sides[2])
{
    double common = 0;
    HL_EACH(count, a->counts) {
        const struct hl_count *other = hl_node_count_at(b, count->location);
        if (other)
            common +=
                fmin((double)count->count / sides[0].total, (double)other->count / sides[1].total);
    }
    return common;
}

static void compare(struct hl_overlap *overlap, const struct hl_node *a, const struct hl_node *b,
                    const struct side sides[2])
{
    struct hl_function_overlap function = {.sides = {a, b}};
    for (size_t i = 0; i < 2; i++)
        if (function.sides[i])
            function.shares[i] = sum_of_counts(function.sides[i]) / sides[i].total;
    double whole = fmin(function.shares[0], function.shares[1]);
    if (a && b) {
        function.edited = a->checksum && b->checksum && a->checksum != b->checksum;
        if (!function.edited)
            function.common = overlap->same_locations ? common_share(a, b, sides) : whole;
        overlap->shared++;
        overlap->edited += function.edited;
    } else {
        overlap->only[b != NULL]++;
    }
    overlap->functions += whole;
    overlap->locations += function.common;
    function.differs = (function.shares[0] + function.shares[1]) / 2 - function.common;
    if (function.differs > NEGLIGIBLE)
        *HL_PUSH(overlap->differences) = function;
}

static int largest_first(const void *left, const void *right)
{
    const struct hl_function_overlap *a = left, *b = right;
    if (a->differs != b->differs)
        return HL_COMPARE(b->differs, a->differs);
    return hl_name_compare(a->sides[!a->sides[0]]->name, b->sides[!b->sides[0]]->name);
}

struct hl_overlap hl_overlap_of(const struct hl_profile *a, const struct hl_profile *b)
{
    struct hl_overlap overlap = {{hl_profile_by_function(a), hl_profile_by_function(b)},
                                 .same_locations = a->probe_based == b->probe_based};
    struct side sides[2] = {side_of(overlap.flat[0], !a->hashed_names && b->hashed_names),
                            side_of(overlap.flat[1], a->hashed_names && !b->hashed_names)};
    struct hl_matcher *in_a = matcher_of(&sides[0]), *in_b = matcher_of(&sides[1]);
    bool *paired = HL_NEW(bool, sides[1].functions.count);
    const struct hl_node **partners = HL_NEW(const struct hl_node *, sides[0].functions.count);
    for (size_t i = 0; i < sides[0].functions.count; i++) {
        size_t j = best_match(in_b, sides[0].keys[i]);
        if (j == SIZE_MAX || best_match(in_a, sides[1].keys[j]) != i)
            continue;
        paired[j] = true;
        partners[i] = sides[1].functions.items[j];
        drop_unmeasured_probes(&overlap, sides[0].functions.items[i], partners[i]);
    }
    add_up(&sides[0]);
    add_up(&sides[1]);
    for (size_t i = 0; i < sides[0].functions.count; i++)
        compare(&overlap, sides[0].functions.items[i], partners[i], sides);
    for (size_t j = 0; j < sides[1].functions.count; j++)
        if (!paired[j])
            compare(&overlap, NULL, sides[1].functions.items[j], sides);
    HL_SORT(overlap.differences, largest_first);
    free(partners);
    free(paired);
    hl_matcher_free(in_a);
    hl_matcher_free(in_b);
    free_side(&sides[0]);
    free_side(&sides[1]);
    return overlap;
}

void hl_overlap_free(struct hl_overlap *overlap)
{
    hl_profile_free(overlap->flat[0]);
    hl_profile_free(overlap->flat[1]);
    free(overlap->differences.items);
}
