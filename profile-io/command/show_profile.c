/* hotline show for a profile: what kind it is, where its counts are, or all about one function. */
#include "command/show.h"

#include "formats/profile_file.h"
#include "model/extension.h"
#include "model/profile_order.h"
#include "model/reshape.h"
#include "model/summary.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put_location(FILE *stream, struct hl_location location)
{
    fprintf(stream, "%" PRIu32, location.offset);
    if (location.discriminator)
        fprintf(stream, ".%" PRIu32, location.discriminator);
}

static void list_context(struct listing *listing, const struct hl_node *node)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    struct hl_nodes frames = hl_node_context(node);
    HL_EACH(frame, frames) {
        if (frame != frames.items) {
            putc(':', stream);
            put_location(stream, (*frame)->site);
            fputs(" @ ", stream);
        }
        char *name = readable_name(listing, (*frame)->name);
        fputs(name, stream);
        free(name);
    }
    fclose(stream);
    list_word(listing, "context", text);
    free(text);
    free(frames.items);
}

static double sum_of_totals(struct hl_nodes records)
{
    double sum = 0;
    HL_EACH(record, records)
        sum += (double)(*record)->total;
    return sum;
}

static void list_samples(struct listing *listing, uint64_t samples, uint64_t total)
{
    if (samples || !total)
        list_number(listing, "samples", samples);
    else
        list_unknown(listing, "samples");
}

/* Only a profile that knows its samples has a column for them. */
static void list_records(struct listing *listing, const struct hl_profile *profile,
                         const char *title, const char *last_column, struct hl_nodes records,
                         double whole)
{
    const char *const plain[] = {"share", "total", "entries", last_column, NULL};
    const char *const sampled[] = {"share", "total", "entries", "samples", last_column, NULL};
    size_t rows =
        list_table(listing, title, profile->effort.samples ? sampled : plain, records.count);
    for (size_t i = 0; i < rows; i++) {
        const struct hl_node *record = records.items[i];
        list_row(listing);
        list_share(listing, "share", whole ? (double)record->total / whole : 0);
        list_number(listing, "total", record->total);
        list_number(listing, "entries", hl_node_entries(record));
        if (profile->effort.samples)
            list_samples(listing, record->samples, record->total);
        if (hl_text_is(hl_text_of(last_column), "context"))
            list_context(listing, record);
        else
            list_name(listing, last_column, record->name);
    }
}

static const char *layout_of(const struct hl_profile *profile)
{
    if (profile->context_sensitive)
        return "context-sensitive";
    HL_EACH(function, profile->root.callees)
        if ((*function)->callees.count)
            return "nested";
    return "flat";
}

static void list_effort(struct listing *listing, const struct hl_effort *effort)
{
    if (effort->samples)
        list_number(listing, "samples", effort->samples);
    if (effort->samples && effort->has_unknown_samples)
        list_flag(listing, "some samples unknown", true);
    if (effort->wall_microseconds || effort->cpu_microseconds) {
        list_seconds(listing, "wall seconds", effort->wall_microseconds);
        list_seconds(listing, "cpu seconds", effort->cpu_microseconds);
    }
}

static void list_time(struct listing *listing, const char *name, uint64_t seconds)
{
    if (!seconds)
        return;
    char *date = hl_format_time(seconds);
    list_word(listing, name, date);
    free(date);
}

static void list_binaries(struct listing *listing, const struct hl_profile *profile)
{
    static const char *const columns[] = {"samples", "build id and compiler", NULL};
    const struct hl_entry_kind *kind = hl_entry_kind_named(hl_text_of("binary"));
    struct hl_entries binaries = {0};
    kind->list(profile, &binaries);
    binaries.count = list_table(listing, "binaries", columns, binaries.count);
    HL_EACH(binary, binaries) {
        const char *text = binary->text.start;
        char *build_id = hl_copy_text(text, strcspn(text, " "));
        const char *compiler = text + strlen(build_id);
        list_row(listing);
        list_samples(listing, binary->numbers[0], profile->effort.has_unknown_samples);
        list_word(listing, "build id", build_id);
        list_word(listing, "compiler", *compiler ? compiler + 1 : "-");
        free(build_id);
    }
    free(binaries.items);
}

static void list_overview(struct listing *listing, const struct hl_profile *profile,
                          struct hl_nodes functions)
{
    struct hl_nodes records = hl_profile_hottest_records(profile);
    struct hl_summary summary = hl_profile_summarize(profile);
    list_word(listing, "kind", "profile");
    list_word(listing, "locations", profile->probe_based ? "probes" : "lines");
    list_word(listing, "counts", profile->exact ? "exact" : "sampled");
    list_word(listing, "layout", layout_of(profile));
    list_word(listing, "names", profile->hashed_names ? "md5" : "plain");
    list_number(listing, "functions", functions.count);
    list_number(listing, "records", records.count);
    list_number(listing, "total count", summary.total);
    list_number(listing, "largest count", summary.max);
    list_number(listing, "hot count", summary.hot_count);
    if (profile->saturated)
        list_flag(listing, "saturated", true);
    list_effort(listing, &profile->effort);
    list_time(listing, "built", profile->built / HL_MICROSECONDS);
    list_time(listing, "recorded", profile->effort.ended);
    if (profile->unknown_entries)
        list_number(listing, "unknown entries", profile->unknown_entries);
    list_records(listing, profile, "hottest functions", "function", functions,
                 sum_of_totals(functions));
    if (profile->context_sensitive)
        list_records(listing, profile, "hottest contexts", "context", records,
                     sum_of_totals(records));
    if (profile->binaries.count)
        list_binaries(listing, profile);
    free(records.items);
}

static void list_location(struct listing *listing, const struct hl_count *count)
{
    list_row(listing);
    list_number(listing, "offset", count->location.offset);
    list_number(listing, "discriminator", count->location.discriminator);
}

static void list_counts(struct listing *listing, const struct hl_node *function)
{
    static const char *const columns[] = {"offset", "discrim.", "count", "", NULL};
    list_table(listing, "counts", columns, function->counts.count);
    HL_EACH(count, function->counts) {
        list_location(listing, count);
        list_number(listing, "count", count->count);
    }
}

static void list_targets(struct listing *listing, const char *title, struct hl_counts counts)
{
    static const char *const columns[] = {"offset", "discrim.", "count", "target", NULL};
    size_t rows = 0;
    HL_EACH(count, counts)
        rows += count->targets.count;
    list_table(listing, title, columns, rows);
    HL_EACH(count, counts) {
        struct hl_targets targets = hl_hottest_targets(count);
        HL_EACH(target, targets) {
            list_location(listing, count);
            list_number(listing, "count", target->count);
            list_name(listing, "target", target->name);
        }
        free(targets.items);
    }
}

static void list_branches(struct listing *listing, const struct hl_node *function)
{
    static const char *const columns[] = {
        "probe", "runs", "mispredicted", "foretold", "stalled", "turned", "", NULL};
    struct hl_entries branches = {0};
    hl_entry_kind_named(hl_text_of("branch"))->list(function, &branches);
    list_table(listing, "branches", columns, branches.count);
    HL_EACH(branch, branches) {
        uint64_t misses = branch->numbers[1 + HL_MISPREDICTED];
        uint64_t runs = hl_saturating_add(branch->numbers[1 + HL_PREDICTED], misses);
        list_row(listing);
        list_number(listing, "probe", branch->numbers[0]);
        list_number(listing, "runs", runs);
        for (unsigned value = HL_MISPREDICTED; value < HL_PREDICTION_VALUES; value++)
            list_share(listing, columns[1 + value],
                       (double)branch->numbers[1 + value] / fmax((double)runs, 1));
    }
    free(branches.items);
}

static void list_sizes(struct listing *listing, const struct hl_node *function)
{
    static const char *const columns[] = {"probe", "count", "bytes", NULL};
    list_table(listing, "sizes", columns, function->histograms[HL_SIZES].count);
    HL_EACH(bin, function->histograms[HL_SIZES]) {
        unsigned size_class = bin->location.discriminator, least = hl_least_size(size_class);
        char *bytes = size_class + 1 == HOTLINE_SIZE_CLASSES
                          ? hl_format("%u or more", least)
                          : hl_format("%u to %u", least, hl_least_size(size_class + 1) - 1);
        list_row(listing);
        list_number(listing, "probe", bin->location.offset);
        list_number(listing, "count", bin->count);
        list_word(listing, "bytes", size_class ? bytes : "0");
        free(bytes);
    }
}

/* The counts are summed over the function's contexts, which are listed first. */
static void list_function(struct listing *listing, const struct hl_profile *profile,
                          const struct hl_node *function)
{
    list_name(listing, "function", function->name);
    list_number(listing, "total", function->total);
    list_number(listing, "entries", hl_node_entries(function));
    if (profile->effort.samples)
        list_samples(listing, function->samples, function->total);
    if (profile->probe_based)
        list_number(listing, "checksum", function->checksum);

    struct hl_nodes contexts = hl_profile_hottest_contexts(
        profile, hl_names_find(&profile->names, hl_text_of(function->name)));
    list_records(listing, profile, "contexts", "context", contexts, sum_of_totals(contexts));
    free(contexts.items);
    listing->top = 0;
    list_counts(listing, function);
    list_targets(listing, "calls", function->counts);
    list_targets(listing, "vtables", function->vtables);
    list_branches(listing, function);
    list_sizes(listing, function);
}

static const struct hl_node *find_function(struct hl_nodes functions, const char *query,
                                           const char *file, struct hl_error *error)
{
    const struct hl_node *found[2] = {NULL, NULL};
    size_t matches = 0;
    HL_EACH(function, functions) {
        if (hl_text_is(hl_text_of((*function)->name), query))
            return *function;
        if (is_called((*function)->name, query) && matches++ < HL_LENGTH(found))
            found[matches - 1] = *function;
    }
    if (!found[0])
        hl_fail(error, "%s: none of its %zu functions is called '%s'", file, functions.count,
                query);
    else if (found[1])
        hl_fail(error, "%s: '%s' could be %zu functions, such as '%s' and '%s'", file, query,
                matches, found[0]->name, found[1]->name);
    return found[1] ? NULL : found[0];
}

bool show_profile(struct listing *listing, const struct operand *operand, const char *function,
                  struct hl_error *error)
{
    struct hl_profile *profile = hl_profile_parse(&operand->input, NULL, error);
    if (!profile)
        return false;
    struct hl_profile *flat = hl_profile_by_function(profile);
    struct hl_nodes functions = hl_profile_hottest_records(flat);
    const struct hl_node *found =
        function ? find_function(functions, function, operand->input.name, error) : NULL;
    if (found)
        list_function(listing, profile, found);
    else if (!function)
        list_overview(listing, profile, functions);
    free(functions.items);
    hl_profile_free(flat);
    hl_profile_free(profile);
    return found || !function;
}
