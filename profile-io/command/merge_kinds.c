/* The sums behind hotline merge.  Each input is added as soon as it is read, so memory does not
   grow with their number. */
#include "command/merge.h"

#include "analysis/stable.h"
#include "cli/cli.h"
#include "command/bolt_operands.h"
#include "command/merge_sum.h"
#include "formats/profile_file.h"
#include "formats/profile_reader.h"
#include "formats/remarks_text.h"
#include "formats/traces_text.h"
#include "model/reshape.h"
#include "model/summary.h"
#include "support/output.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

static bool add_unmatched(struct merge *merge, const struct hl_input *input, uint64_t weight,
                          struct hl_error *error)
{
    if (!merge->profile)
        merge->profile = hl_profile_new();
    return hl_profile_read(&(struct hl_profile_reader){
        input, hl_builder_start(merge->profile, weight), .error = error});
}

static bool add_profile(struct merge *merge, const struct operand *operand, uint64_t weight,
                        struct hl_error *error)
{
    if (!merge->matches_versions)
        return add_unmatched(merge, &operand->input, weight, error);
    struct hl_sum *sum = &merge->sum;
    bool needs_sum = sum->parts.count || hl_is_weighed(sum->asked) || merge->binaries.count;
    if (!needs_sum && plain_sum_add(&merge->plain, &operand->input, weight, sum->hash_names))
        return true;
    return plain_sum_give_up(&merge->plain, sum, error) &&
           add_file_to_sum(sum, &operand->input, weight, error);
}

static bool replace_profile(struct merge *merge, struct hl_profile *profile)
{
    hl_profile_free(merge->profile);
    merge->profile = profile;
    return profile != NULL;
}

static bool trim(struct merge *merge, uint64_t cold, struct hl_error *error)
{
    size_t dropped;
    if (!replace_profile(merge, hl_profile_trim(merge->profile, cold, &dropped, error)))
        return false;
    hl_note("dropped %zu records with totals below %" PRIu64, dropped, cold);
    return true;
}

/* There is no previous profile the first time. */
static bool stabilise(struct merge *merge, struct hl_error *error)
{
    struct hl_profile *previous = NULL;
    if (merge->previous && access(merge->previous, F_OK) != 0 && errno == ENOENT)
        hl_note("there is no %s yet, so every number is new", merge->previous);
    else if (merge->previous && !(previous = hl_profile_load(merge->previous, NULL, error)))
        return false;
    double dropped;
    bool ok =
        replace_profile(merge, hl_profile_stabilise(merge->profile, previous, &dropped, error));
    if (ok)
        hl_note("dropped %.2f%% of the counts as too rare to matter, and rounded the rest",
                100 * dropped);
    hl_profile_free(previous);
    return ok;
}

static bool finish_sum(struct merge *merge, struct hl_error *error)
{
    if (merge->plain.profile)
        return replace_profile(merge, plain_sum_result(&merge->plain));
    struct hl_profile *program = merge->binaries.count ? hl_profile_new() : NULL;
    bool ok = true;
    HL_EACH(binary, merge->binaries)
        ok = ok && describe_binary(program, &merge->sum, *binary, error);
    ok = ok && replace_profile(merge, result_of_sum(&merge->sum, program, error));
    hl_profile_free(program);
    return ok;
}

static bool save_profile(struct merge *merge, struct hl_error *error)
{
    if (!finish_sum(merge, error))
        return false;
    uint64_t cold = merge->cold;
    if (merge->trim && cold == 0)
        cold = hl_profile_summarize(merge->profile).hot_count;
    bool ok = true;
    if (merge->profile->context_sensitive && (merge->trim || merge->max_callers != SIZE_MAX))
        ok = replace_profile(
            merge, hl_profile_fold_contexts(merge->profile, cold, merge->max_callers, error));
    if (ok && merge->layout == LAYOUT_FLAT)
        ok = replace_profile(merge, hl_profile_flatten(merge->profile, error));
    if (ok && merge->layout == LAYOUT_NESTED)
        ok = replace_profile(merge, hl_profile_nest(merge->profile, error));
    return ok && (!merge->trim || trim(merge, cold, error)) &&
           (!merge->stable || stabilise(merge, error)) &&
           hl_profile_save_as(merge->profile, merge->output, merge->style, error);
}

static bool add_traces(struct merge *merge, const struct operand *operand, uint64_t weight,
                       struct hl_error *error)
{
    size_t first = merge->traces.count;
    if (!hl_traces_read(&merge->traces, &operand->input, error))
        return false;
    hl_traces_scale(&merge->traces, first, weight);
    return true;
}

static bool save_traces(struct merge *merge, struct hl_error *error)
{
    size_t dropped = hl_traces_sample(&merge->traces, merge->max_traces);
    if (dropped)
        hl_note("kept %zu traces, drawn by weight, and dropped %zu; --max-traces keeps more",
                merge->traces.count, dropped);
    return hl_traces_save(&merge->traces, merge->output, error);
}

static bool add_remarks(struct merge *merge, const struct operand *operand, uint64_t weight,
                        struct hl_error *error)
{
    if (weight != 1)
        return hl_fail(error, "%s: remarks cannot be weighted", operand->input.name);
    struct hl_remarks remarks = {0};
    bool ok = operand_read_remarks(operand, &remarks, error);
    HL_EACH(remark, remarks)
        hl_remarks_add(&merge->remarks, remark);
    hl_remarks_free(&remarks);
    return ok;
}

static bool save_remarks(struct merge *merge, struct hl_error *error)
{
    size_t conflicts = hl_remarks_unite(&merge->remarks);
    if (conflicts)
        hl_note("the inputs disagree on %zu call sites, which are inlined; hotline diff lists them",
                conflicts);
    struct hl_output output;
    if (!hl_output_open(&output, merge->output, error))
        return false;
    HL_EACH(remark, merge->remarks)
        hl_remark_write(output.stream, remark);
    return hl_output_commit(&output, error);
}

const struct merger mergers[] = {
    [OPERAND_PROFILE] = {add_profile, save_profile},
    [OPERAND_TRACES] = {add_traces, save_traces},
    [OPERAND_REMARKS] = {add_remarks, save_remarks},
    [OPERAND_FDATA] = {add_fdata, save_fdata},
    [OPERAND_BOLT_YAML] = {add_bolt_yaml, save_bolt_yaml},
    [OPERAND_PREAGG] = {refuse_preagg, NULL},
};
