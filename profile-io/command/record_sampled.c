#include "command/record_sampled.h"

#include "cli/cli.h"
#include "command/record_shares.h"
#include "command/record_summary.h"
#include "formats/addresses.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A file with a smaller share of what ran goes unmentioned. */
static const double negligible_percent = 1;

/* ---- Which files ---- */

static bool is_named(struct sampled_run *run, const struct hl_binary *binary)
{
    return hl_selection_wants(&run->running->selection, binary->path, binary->build_id);
}

/* The system's libraries stay out of a profile, even if their debug packages happen to be
   installed.  A file of addresses keeps its programs, since the user's may be installed among them.
 */
static bool is_part_of_system(const struct sampled_run *run, const struct hl_binary *binary)
{
    static const char *const folders[] = {"/usr/lib", "/usr/bin/", "/usr/sbin/", "/lib", "/bin/"};
    if (run->running->selection.count || hl_best_source_map(binary) == HL_MAP_PROBES)
        return false;
    if (run->by_address && !run->for_bolt && !strstr(basename(binary->path), ".so"))
        return false;
    for (size_t i = 0; i < HL_LENGTH(folders); i++)
        if (!strncmp(binary->path, folders[i], strlen(folders[i])))
            return true;
    return false;
}

static enum hl_source_map map_of(const struct sampled_run *run, const struct hl_binary *binary)
{
    if (run->lines)
        return hl_binary_with_section(binary, ".debug_line") ? HL_MAP_LINES : HL_MAP_NONE;
    return hl_best_source_map(binary);
}

static enum hl_interest interest_in(void *data, struct hl_binary *binary)
{
    struct sampled_run *run = data;
    if (!is_named(run, binary))
        return HL_WANT_NOTHING;
    hl_selection_find_debug_file(&run->running->selection, binary);
    if (is_part_of_system(run, binary))
        return HL_WANT_NOTHING;
    if (!run->by_address && hl_binary_with_section(binary, HOTLINE_UNIT_SECTION)) {
        run->saw_instrumented_code = true;
        return HL_WANT_NO_SAMPLING;
    }
    if (!run->by_address && map_of(run, binary) == HL_MAP_NONE)
        return HL_WANT_NOTHING;
    if (!run->by_address || run->for_bolt) /* It is read again at the end. */
        hl_binary_pin(binary);
    return HL_WANT_RECORDS;
}

bool start_sampling(struct sampled_run *run, hl_ids roots)
{
    run->sampling =
        (struct hl_sampling){.share = run->percent / 100, .interest_in = interest_in, .data = run};
    return hl_sampling_start(&run->sampling, &run->running->launch, roots, &run->why_not_sampled);
}

/* ---- What came of it ---- */

static int by_ranges(const void *left, const void *right)
{
    const struct hl_sampled_image *a = left, *b = right;
    return a->ranges != b->ranges ? HL_COMPARE(b->ranges, a->ranges)
                                  : HL_COMPARE(a->image->number, b->image->number);
}

/* Several mapped files, such as copies of one program, can share a build id and so an object.  This
   leaves the object, and all its ranges, with the first of them. */
static void merge_duplicate_files(struct hl_sampling *sampling)
{
    HL_EACH(file, sampling->sampled)
        for (struct hl_sampled_image *earlier = sampling->sampled.items; earlier < file; earlier++)
            if (file->object && earlier->object == file->object) {
                earlier->ranges += file->ranges;
                *file = (struct hl_sampled_image){.image = file->image};
            }
}

/* Afterwards the busiest file is first, and only files that ran are left. */
static void rank_files(struct hl_sampling *sampling)
{
    merge_duplicate_files(sampling);
    HL_SORT(sampling->sampled, by_ranges);
    while (sampling->sampled.count && !sampling->sampled.items[sampling->sampled.count - 1].ranges)
        sampling->sampled.count--;
}

static double percent_in(const struct hl_sampling *sampling, const struct hl_sampled_image *file)
{
    uint64_t total = 0;
    HL_EACH(each, sampling->sampled)
        total += each->ranges;
    return 100 * (double)file->ranges / (double)total;
}

static void leave_out(struct sampled_run *run, struct hl_sampled_image *file, const char *reason)
{
    double percent = percent_in(&run->sampling, file);
    if (file->object || percent >= negligible_percent)
        hl_note("left out %s (%.0f%% of what ran): %s", file->image->binary->path, percent, reason);
    file->object = NULL;
}

/* `strip -g` leaves the symbols, and no sign of what it took. */
#define IF_STRIPPED                                                                                \
    "; if it was stripped, no debug file was found: name the unstripped file with --binary"

static const char *why_unwanted(struct sampled_run *run, const struct hl_binary *binary)
{
    if (!is_named(run, binary))
        return "not named by --binary";
    if (is_part_of_system(run, binary))
        return "part of the system; see --binary";
    if (!hl_binary_with_section(binary, ".symtab"))
        return "stripped, and no debug file was found; name the unstripped file with --binary, "
               "or record --to addresses";
    return run->lines ? "no debug info" IF_STRIPPED : "neither probes nor debug info" IF_STRIPPED;
}

/* Returns the busiest file that is left. */
static struct hl_sampled_image *leave_out_unwanted(struct sampled_run *run)
{
    struct hl_sampled_image *busiest = NULL;
    rank_files(&run->sampling);
    HL_EACH(file, run->sampling.sampled) {
        if (file->object)
            busiest = busiest ? busiest : file;
        else
            leave_out(run, file, why_unwanted(run, file->image->binary));
    }
    run->has_records = busiest;
    return busiest;
}

void leave_out_samples(struct sampled_run *run)
{
    merge_duplicate_files(&run->sampling);
    HL_EACH(file, run->sampling.sampled)
        if (file->object && (file->ranges || map_of(run, file->image->binary) == HL_MAP_PROBES))
            hl_note("left out %s: it is not instrumented, and other files are; see --binary",
                    file->image->binary->path);
}

bool add_samples_to_profile(struct sampled_run *run, struct hl_profile *profile)
{
    if (!leave_out_unwanted(run))
        return explain_no_records(run);
    enum hl_source_map best = HL_MAP_LINES;
    HL_EACH(file, run->sampling.sampled)
        if (file->object && map_of(run, file->image->binary) > best)
            best = map_of(run, file->image->binary);

    struct hl_conversion_counts counts = {0};
    struct shares shares = {0};
    struct hl_error error;
    HL_EACH(file, run->sampling.sampled) {
        const struct hl_binary *binary = file->image->binary;
        uint64_t mapped_before = counts.mapped;
        if (file->object && map_of(run, binary) != best)
            leave_out(run, file, "it has no probes, and other files have");
        else if (file->object &&
                 !hl_convert_object(profile, file->object, binary, best, &counts, &error))
            leave_out(run, file, error.message);
        else if (file->object)
            add_share(&shares, binary->path, counts.mapped - mapped_before);
    }
    hl_convert_finish(profile);
    profile->effort = run->sampling.recording.effort;
    list_shares(&shares);
    summarise(run, &counts, best == HL_MAP_PROBES ? "files with probes" : "files with debug info");
    return counts.mapped ||
           hl_fail(&run->running->error, "%s: none of the code that ran has %s", run->subject,
                   best == HL_MAP_PROBES ? "probes and symbols" : "debug info");
}

bool write_samples_for_bolt(struct sampled_run *run, enum hl_bolt_format format)
{
    struct hl_sampled_image *busiest = leave_out_unwanted(run);
    if (!busiest)
        return explain_no_records(run);
    HL_EACH(file, run->sampling.sampled)
        if (file->object && file != busiest)
            leave_out(run, file, "a file for BOLT is about one binary; see --binary");
    struct hl_conversion_counts counts = {0};
    const struct hl_binary *binary = busiest->image->binary;
    if (!hl_bolt_export(busiest->object, binary, format, run->running->output, &counts,
                        &run->running->error))
        return false;
    summarise(run, &counts, binary->path);
    return true;
}

bool write_addresses(struct sampled_run *run)
{
    if (!leave_out_unwanted(run))
        return explain_no_records(run);
    struct shares shares = {0};
    HL_EACH(file, run->sampling.sampled)
        if (file->object)
            add_share(&shares, file->image->binary->path, file->ranges);
    list_shares(&shares);
    summarise(run, NULL, NULL);
    return hl_addresses_save(&run->sampling.recording, run->running->output, &run->running->error);
}
