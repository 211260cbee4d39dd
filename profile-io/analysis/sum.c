/* Keeps a sum associative although matching, weighing and decay are not.

   Matching version 1 to 2 and then to 3 does not give what matching 1 to 3 does.  Halving a sum
   does not round as halving its terms does.  So nothing is matched or divided while inputs are
   added. The sum is held as *parts*, to which whole numbers are added, and only the result is made
   from them by those steps.  A file holds both: the result for compilers, and the parts for the
   next merge, which ignores the result.  Where no function has two versions and nothing is weighed,
   the result loses nothing, and there are no parts in the file.

   Versions.  A part is a versioned profile (versions.h), and rebase.h makes the result.

   Builds.  Even where the source is the same, each build has counts for other probes, which gaps.h
   makes up for.  So each has parts of its own.  They are chosen by a short hash of its build id,
   which bounds their number when thousands of programs are merged.

   Equal hosts.  An input is scaled to a fixed total when it first enters a sum, and its parts say
   so from then on.  The result is scaled back to the total that the hosts had.

   Decay.  A recording's weight should be 2^(-age / half-life), but its age depends on the newest
   recording, which one branch of a tree does not know.  So weights grow with the time instead, as
   in Cormode and others, "Forward Decay", and the result is divided by the newest.  To keep them
   small, time is cut into periods of one half-life, with a part for each.  A recording enters its
   part with a weight from 256 to 490, by how late in the period it was made, and in the result each
   part counts twice as much as the one before.  A part that falls too far behind is left out.  If
   it does so in one branch, it does at the root too. */
#include "analysis/sum.h"

#include "analysis/versions.h"
#include "model/gaps.h"
#include "model/summary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

/* Large enough for rare code to keep its proportions.  With the weights of decay, it leaves room
   for 100,000 hosts in 64 bits. */
static const double total_of_a_host = 0x1p30;

enum { BUILD_HASHES = 255 };

/* ---- Builds ---- */

/* The busiest binary stands for the build, as it is then the busiest in any sum of such profiles.
   Without a build id, its time tells it from others.  0 for a profile of lines, and for one that
   names no binary, as an exact one does not. */
static unsigned build_of(const struct hl_profile *profile)
{
    const char **names = profile->binaries.items;
    if (!profile->probe_based || !profile->binaries.count)
        return 0;
    size_t busiest = 0;
    for (size_t i = 1; i < profile->binaries.count; i++) {
        int order =
            HL_COMPARE(profile->binary_samples.items[i], profile->binary_samples.items[busiest]);
        if ((order ? order : strcmp(names[i], names[busiest])) > 0)
            busiest = i;
    }
    uint64_t time = *names[busiest] == '-' ? profile->built : 0;
    return 1 + (hl_guid(hl_text_of(names[busiest])) ^
                hl_guid((struct hl_text){(const char *)&time, sizeof time})) %
                   BUILD_HASHES;
}

/* ---- Time ---- */

/* Exact counts and perf's samples have no time of their own, and are as old as their build. */
static uint64_t time_of(const struct hl_profile *profile)
{
    return profile->effort.ended ? profile->effort.ended : profile->built / HL_MICROSECONDS;
}

/* A day allows for a clock that is set to local time. */
static bool is_in_future(uint64_t seconds)
{
    enum { DAY = 86400 };
    return seconds > (uint64_t)time(NULL) + DAY;
}

static uint64_t period_of(const struct hl_sum *sum, uint64_t time)
{
    return sum->weighing.half_life ? time / sum->weighing.half_life : 0;
}

/* 256 * 2^(i / 16), in a table so that every C library gives the same. */
static uint64_t weight_within_period(const struct hl_sum *sum, uint64_t time)
{
    static const uint16_t weights[] = {256, 267, 279, 292, 304, 318, 332, 347,
                                       362, 378, 395, 412, 431, 450, 470, 490};
    uint64_t length = sum->weighing.half_life;
    return length ? weights[(unsigned __int128)(time % length) * HL_LENGTH(weights) / length] : 1;
}

static uint64_t age_in_periods(const struct hl_sum *sum, const struct hl_profile *part)
{
    return period_of(sum, time_of(sum->parts.items[0])) - period_of(sum, time_of(part));
}

static int newest_first(const void *left, const void *right)
{
    const struct hl_profile *a = *(struct hl_profile *const *)left;
    const struct hl_profile *b = *(struct hl_profile *const *)right;
    int order = HL_COMPARE(time_of(b), time_of(a));
    return order ? order : HL_COMPARE(build_of(a), build_of(b));
}

static void expire(struct hl_sum *sum)
{
    HL_SORT(sum->parts, newest_first);
    for (struct hl_profile *last;
         age_in_periods(sum, last = sum->parts.items[sum->parts.count - 1]) > HL_MAX_HALF_LIVES;
         sum->parts.count--) {
        sum->expired = MAX(sum->expired, time_of(last));
        hl_profile_free(last);
    }
}

/* ---- Adding ---- */

static struct hl_weighing weighing_of(const struct hl_profile *input)
{
    struct hl_weighing weighing = {0};
    HL_EACH(part, input->parts) {
        weighing.equal_hosts |= (*part)->hosts != 0;
        weighing.half_life = (*part)->half_life;
    }
    return weighing;
}

static bool check_weighing(struct hl_sum *sum, struct hl_weighing own, const char *name,
                           struct hl_error *error)
{
    bool may_weigh = hl_is_weighed(sum->asked);
    if (!sum->parts.count)
        sum->weighing = may_weigh ? sum->asked : own;
    struct hl_weighing all = sum->weighing;
    if (own.equal_hosts != all.equal_hosts && (own.equal_hosts || !may_weigh))
        return hl_fail(error, "%s: some inputs were merged with --equal-hosts; give it here too",
                       name);
    if (own.half_life != all.half_life && (own.half_life || !may_weigh))
        return hl_fail(error,
                       "%s: some inputs were merged with --half-life %" PRIu64
                       "s; every merge of a sum needs the same",
                       name, own.half_life ? own.half_life : all.half_life);
    return true;
}

/* A new part takes the kind of the others, so that the builder refuses an input of another. */
static struct hl_builder builder_for(struct hl_sum *sum, const struct hl_profile *from,
                                     uint64_t weight)
{
    HL_EACH(part, sum->parts)
        if (period_of(sum, time_of(*part)) == period_of(sum, time_of(from)) &&
            build_of(*part) == build_of(from))
            return hl_builder_start(*part, weight);
    struct hl_profile *part = *HL_PUSH(sum->parts) = hl_profile_new();
    struct hl_builder builder = hl_builder_start(part, weight);
    builder.first = sum->parts.count == 1;
    part->probe_based = sum->parts.items[0]->probe_based;
    part->hashed_names = sum->parts.items[0]->hashed_names;
    part->half_life = sum->weighing.half_life;
    part->exact = true;
    return builder;
}

static uint64_t saturating_multiply(uint64_t a, uint64_t b)
{
    return __builtin_mul_overflow(a, b, &a) ? UINT64_MAX : a;
}

/* `from` is `input` or one of its parts. */
static bool add_part(struct hl_sum *sum, const struct hl_profile *input, struct hl_profile *from,
                     uint64_t weight, const char *name, struct hl_error *error)
{
    uint64_t time = time_of(from);
    if (sum->weighing.half_life && !time)
        return hl_fail(error, "%s: it has no time of recording, which --half-life needs", name);
    if (sum->weighing.half_life && is_in_future(time))
        return hl_fail(error,
                       "%s: it is dated in the future, and would make all others decay; "
                       "leave it out, and check the clock of its host",
                       name);
    from->hosts = saturating_multiply(from->hosts, weight);
    from->host_counts = saturating_multiply(from->host_counts, weight);
    if (!weighing_of(input).half_life)
        weight = saturating_multiply(weight, weight_within_period(sum, time));
    struct hl_builder builder = builder_for(sum, from, weight);
    struct hl_profile *part = builder.profile;
    builder.hash_names = sum->hash_names;
    bool ok = hl_add_versions(&builder, from, from != input, error) ||
              hl_fail(error, "%s: %s", name, error->message);
    builder.hashed_names = input->hashed_names;
    part->half_life = sum->weighing.half_life;
    if (part->half_life)
        part->effort.ended = MAX(part->effort.ended, time);
    ok = hl_builder_finish(&builder, ok, name, error);
    sum->saturated |= part->saturated;
    return ok;
}

/* A host belongs to the newest of its parts, and so expires with the last of its counts. */
static void make_host(struct hl_profile *input, struct hl_profiles parts)
{
    uint64_t total = MAX(hl_profile_summarize(input).total, 1);
    HL_EACH(part, parts)
        hl_profile_scale(*part, total_of_a_host / (double)total);
    parts.items[0]->hosts = 1;
    parts.items[0]->host_counts = total;
}

bool hl_sum_add(struct hl_sum *sum, struct hl_profile *input, uint64_t weight, const char *name,
                struct hl_error *error)
{
    struct hl_weighing own = weighing_of(input);
    if (!check_weighing(sum, own, name, error))
        return false;
    struct hl_profiles parts = input->parts.count ? input->parts : (struct hl_profiles){&input, 1};
    if (sum->weighing.equal_hosts && !own.equal_hosts)
        make_host(input, parts);
    HL_EACH(part, parts) {
        if (!add_part(sum, input, *part, weight, name, error))
            return false;
        expire(sum);
    }
    return true;
}

void hl_sum_go_on(struct hl_sum *sum)
{
    sum->asked = sum->weighing;
    sum->hash_names |= sum->parts.count && sum->parts.items[0]->hashed_names;
}

/* ---- The result ---- */

static uint64_t weight_of(const struct hl_sum *sum, const struct hl_profile *part)
{
    return sum->weighing.half_life ? 1U << (HL_MAX_HALF_LIVES - age_in_periods(sum, part)) : 1;
}

/* What to make a plain profile of. */
struct selection {
    struct hl_rebase *rebase;
    struct hl_profiles parts;
    bool across_periods;
};

static size_t count_builds(struct hl_profiles parts)
{
    bool seen[BUILD_HASHES + 1] = {0};
    size_t count = 0;
    HL_EACH(part, parts) {
        count += !seen[build_of(*part)];
        seen[build_of(*part)] = true;
    }
    return count;
}

static bool add_build(const struct hl_sum *sum, struct selection from, unsigned build,
                      struct hl_profile *into, struct hl_error *error)
{
    HL_EACH(part, from.parts) {
        if (build_of(*part) != build)
            continue;
        struct hl_builder builder =
            hl_builder_start(into, from.across_periods ? weight_of(sum, *part) : 1);
        if (!hl_builder_finish(&builder, hl_rebase_add(from.rebase, &builder, *part, error),
                               "the sum", error))
            return false;
    }
    return true;
}

static bool add_builds(const struct hl_sum *sum, struct selection from, struct hl_profile *into,
                       struct hl_error *error)
{
    if (count_builds(from.parts) == 1)
        return add_build(sum, from, build_of(from.parts.items[0]), into, error);
    bool ok = true;
    for (unsigned build = 0; ok && build <= BUILD_HASHES; build++) {
        struct hl_profile *one = hl_profile_new();
        ok = add_build(sum, from, build, one, error);
        if (ok && one->root.callees.count) {
            struct hl_builder builder = hl_builder_start(into, 1);
            builder.notes_gaps = true;
            ok = hl_builder_finish(&builder, hl_builder_copy_profile(&builder, one, error),
                                   "the sum", error);
        }
        hl_profile_free(one);
    }
    hl_fill_gaps(into);
    return ok;
}

/* Gives the result the units of a plain sum in which the newest recording has a weight of 1. */
static void scale_back(const struct hl_sum *sum, struct hl_profile *result)
{
    double hosts = 0, host_counts = 0, factor = 1;
    HL_EACH(part, sum->parts) {
        hosts += (double)(*part)->hosts;
        host_counts += (double)(*part)->host_counts;
    }
    if (hosts)
        factor = host_counts / (hosts * total_of_a_host);
    if (sum->weighing.half_life)
        factor /=
            (double)(weight_within_period(sum, time_of(sum->parts.items[0])) << HL_MAX_HALF_LIVES);
    hl_profile_scale(result, factor);
}

/* Leaves one part for each period, with one version of each function. */
static bool fold(struct hl_sum *sum, const struct hl_profile *program, struct hl_error *error)
{
    struct hl_sum folded = {.rebase = hl_rebase_new(sum->parts, program)};
    struct hl_profile **parts = sum->parts.items;
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < sum->parts.count; first = end) {
        while (end < sum->parts.count &&
               age_in_periods(sum, parts[end]) == age_in_periods(sum, parts[first]))
            end++;
        struct hl_profile *plain = hl_profile_new();
        struct selection period = {folded.rebase, {parts + first, end - first}, false};
        struct hl_builder builder = hl_builder_start(*HL_PUSH(folded.parts) = hl_profile_new(), 1);
        ok =
            add_builds(sum, period, plain, error) && hl_add_versions(&builder, plain, false, error);
        ok = hl_builder_finish(&builder, ok, "the sum", error);
        hl_profile_free(plain);
    }
    struct hl_profiles unfolded = sum->parts;
    sum->parts = folded.parts;
    folded.parts = unfolded;
    hl_sum_free(&folded);
    return ok;
}

/* A part's names are no numbers, even if those of its functions are. */
static void hand_over_parts(struct hl_sum *sum, struct hl_profile *result)
{
    HL_EACH(part, sum->parts) {
        hl_drop_placeholders(*part);
        (*part)->hashed_names = false;
    }
    result->parts = sum->parts;
    sum->parts = (struct hl_profiles){0};
}

struct hl_profile *hl_sum_result(struct hl_sum *sum, const struct hl_profile *program,
                                 struct hl_error *error)
{
    struct hl_profile *result = hl_profile_new();
    sum->rebase = hl_rebase_new(sum->parts, program);
    bool ok = add_builds(sum, (struct selection){sum->rebase, sum->parts, true}, result, error);
    HL_EACH(part, sum->parts)
        sum->total += (double)weight_of(sum, *part) * (double)hl_profile_summarize(*part).total;
    if (hl_is_weighed(sum->weighing))
        scale_back(sum, result);
    result->half_life = result->hosts = result->host_counts = 0;
    HL_EACH(function, result->metadata)
        if (function->built == MAX(result->built, HL_UNDATED))
            function->built = 0;

    size_t kept_apart = MAX(hl_rebase_most_versions(sum->rebase), count_builds(sum->parts));
    sum->was_folded = kept_apart > HL_MAX_VERSIONS;
    /* Versions that were kept apart would undo the choice of `program` in the next merge. */
    bool is_joined = sum->was_folded || program;
    bool needs_parts = hl_is_weighed(sum->weighing) || (kept_apart > 1 && !is_joined);
    ok = ok && (!needs_parts || !is_joined || fold(sum, program, error));
    if (needs_parts)
        hand_over_parts(sum, result);
    if (ok)
        return result;
    hl_profile_free(result);
    return NULL;
}

void hl_sum_free(struct hl_sum *sum)
{
    HL_EACH(part, sum->parts)
        hl_profile_free(*part);
    free(sum->parts.items);
    if (sum->rebase)
        hl_rebase_free(sum->rebase);
}
