/* hotline convert: reads every input into branch records, and writes those in the chosen format. */
#include "cli/cli.h"
#include "cli/progress.h"
#include "command/commands.h"
#include "command/convert_kinds.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: hotline convert --binary BINARY [OPTION...] -o FILE INPUT...\n"
    "Turn samples of addresses into a profile.  An input is a file from 'hotline record --to\n"
    "addresses'; a perf.data file or the text of 'perf script --show-mmap-events', with branch\n"
    "stacks, call stacks or neither; or BOLT's pre-aggregated records.  '-' is standard input or\n"
    "output.  The binary needs probes, or else debug info, unless the output is for BOLT.\n\n"
    "  --binary BINARY       the program that was sampled; give it again for each library\n"
    "  --debug-file FILE     the last binary's symbols and debug info, if they are not found\n"
    "                        by build id or debug link (see also $HOTLINE_DEBUG_PATH)\n"
    "  --recorded-as NAME    take the file with this path or name for the last binary,\n"
    "                        whatever its build id\n"
    "  --lines               write a line-based profile even if there are probes\n"
    "  --to FORMAT           " CONVERT_FORMAT_NAMES "\n"
    "                        (default: text)\n"
    "  -o, --output FILE     where the result goes";

enum { BINARY = 256, DEBUG_FILE, RECORDED_AS, LINES, TO };

static const struct option options[] = {
    {"binary", required_argument, NULL, BINARY},
    {"debug-file", required_argument, NULL, DEBUG_FILE},
    {"recorded-as", required_argument, NULL, RECORDED_AS},
    {"lines", no_argument, NULL, LINES},
    {"to", required_argument, NULL, TO},
    {"output", required_argument, NULL, 'o'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

enum { MAX_FILES_LISTED = 12 };

static int add_binary(struct conversion *conversion, const char *path)
{
    struct hl_error error;
    struct hl_binary *binary = hl_binary_open(path, &error);
    if (!binary)
        return hl_report(&error);
    size_t known = conversion->recording.count;
    *HL_PUSH(conversion->import.targets) = (struct hl_import_target){
        binary, hl_recording_object(&conversion->recording, path, binary->build_id), NULL};
    if (conversion->recording.count == known)
        return hl_usage_error("%s is the same as an earlier --binary", path);
    return HL_EXIT_OK;
}

static int read_option(struct conversion *conversion, int option, const char *name)
{
    struct hl_error error;
    size_t count = conversion->import.targets.count;
    struct hl_import_target *last = count ? &conversion->import.targets.items[count - 1] : NULL;
    switch (option) {
    case BINARY:
        return add_binary(conversion, optarg);
    case DEBUG_FILE:
    case RECORDED_AS:
        if (!last)
            return hl_usage_error("--%s must follow the --binary that it is about", name);
        if (option == RECORDED_AS)
            last->recorded_as = optarg;
        else if (!hl_binary_set_debug_file(last->binary, optarg, &error))
            return hl_report(&error);
        return HL_EXIT_OK;
    case LINES:
        conversion->lines = true;
        return HL_EXIT_OK;
    case TO:
        conversion->format = optarg;
        return HL_EXIT_OK;
    case 'o':
        conversion->output = optarg;
        return HL_EXIT_OK;
    default:
        return hl_usage_hint();
    }
}

static int by_samples(const void *left, const void *right)
{
    const struct hl_mapped_file *a = *(struct hl_mapped_file *const *)left;
    const struct hl_mapped_file *b = *(struct hl_mapped_file *const *)right;
    return a->samples != b->samples ? HL_COMPARE(b->samples, a->samples) : strcmp(a->path, b->path);
}

static void list_file(const char *what, const char *path, const char *build_id)
{
    hl_note("  %s %s%s%s", what, path, *build_id ? ", build id " : "", build_id);
}

static int explain_no_samples(struct hl_import *import)
{
    hl_note("%" PRIu64 " samples read, 0 mapped, %" PRIu64 " dropped: none lies in",
            import->samples, import->samples);
    HL_EACH(target, import->targets)
        list_file("the binary", target->binary->path, target->binary->build_id);
    if (import->files.count)
        hl_note("the input has");
    HL_SORT(import->files, by_samples);
    bool has_target = false;
    HL_EACH(file, import->files) {
        char *samples = hl_format("%8" PRIu64 " in", (*file)->samples);
        if (file < import->files.items + MAX_FILES_LISTED || (*file)->target)
            list_file(samples, (*file)->path, (*file)->build_id);
        free(samples);
        has_target |= (*file)->target != NULL;
    }
    if (!import->samples)
        hl_note("did the program run long enough to be sampled?");
    else if (!import->saw_mappings)
        hl_note("the input does not say what was mapped; run perf script with --show-mmap-events");
    else if (has_target)
        hl_note("the binary was mapped, but no sample fell in it; did it run long enough?");
    else
        hl_note("was another program sampled, or has this one been rebuilt since?");
    return HL_EXIT_FAILURE;
}

static void show_reading(size_t done, size_t size)
{
    hl_progress("reading samples, MiB", done >> 20, (size >> 20) + 1);
}

static int convert(struct conversion *conversion, char **inputs, size_t count)
{
    struct hl_error error;
    const struct output_kind *output = output_kind_named(conversion->format);
    if (!output)
        return hl_usage_error("unknown format '%s'; there are " CONVERT_FORMAT_NAMES,
                              conversion->format);
    for (size_t i = 0; i < count; i++) {
        hl_progress("reading", i, count);
        if (!read_convert_input(conversion, inputs[i], &error))
            return hl_report(&error);
    }
    struct hl_import *import = &conversion->import;
    if (!import->samples_inside)
        return explain_no_samples(import);

    struct hl_conversion_counts *counts = &conversion->counts;
    hl_progress_writing(conversion->output);
    if (!output->write(conversion, &error))
        return hl_report(&error);
    if (!counts->read) { /* addresses were written as they are */
        hl_note("%" PRIu64 " samples read, %" PRIu64 " in the binary", import->samples,
                import->samples_inside);
        return HL_EXIT_OK;
    }
    char *reasons = hl_drop_reasons(counts);
    hl_note("%" PRIu64 " samples read, %" PRIu64 " in the binary; of their %" PRIu64
            " addresses or ranges, %" PRIu64 " mapped and %" PRIu64 " dropped%s",
            import->samples, import->samples_inside, counts->read, counts->mapped, counts->dropped,
            reasons);
    free(reasons);
    if (counts->without_blocks)
        hl_note("%" PRIu64 " functions that ran have no blocks, as BOLT left them alone; fdata "
                "has them, and llvm-bolt -lite=0 rewrites more",
                counts->without_blocks);
    if (counts->conflicts)
        hl_note("%" PRIu64
                " records left out: an earlier binary has other functions of their names",
                counts->conflicts);
    return HL_EXIT_OK;
}

static int run(struct conversion *conversion, int argc, char **argv)
{
    for (int option, index = 0; (option = getopt_long(argc, argv, "ho:", options, &index)) != -1;) {
        if (option == 'h') {
            puts(help);
            return HL_EXIT_OK;
        }
        int status = read_option(conversion, option, options[index].name);
        if (status != HL_EXIT_OK)
            return status;
    }
    if (!conversion->import.targets.count)
        return hl_usage_error("no binary; give --binary with the program that was sampled");
    if (!conversion->output)
        return hl_usage_error("no output file; give -o FILE");
    if (optind == argc)
        return hl_usage_error("no input files");
    return convert(conversion, argv + optind, argc - optind);
}

int convert_command(int argc, char **argv)
{
    struct conversion conversion = {.format = "text", .import.on_progress = show_reading};
    int status = run(&conversion, argc, argv);
    HL_EACH(target, conversion.import.targets)
        hl_binary_close(target->binary);
    free(conversion.import.targets.items);
    hl_import_free(&conversion.import);
    hl_names_free(&conversion.left_out);
    hl_recording_free(&conversion.recording);
    return status;
}
