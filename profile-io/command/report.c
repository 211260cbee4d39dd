/* hotline report: sorts its inputs by kind, adds them up as merge does, and writes the page or
   the stacks. */
#include "report/report.h"

#include "cli/cli.h"
#include "cli/progress.h"
#include "command/commands.h"
#include "command/flags_root.h"
#include "command/merge.h"
#include "report/stacks.h"
#include "support/output.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char help[] =
    "Usage: hotline report [OPTION...] -o FILE INPUT...\n"
    "Write one web page, which needs no other file, about a program's optimisation.  Inputs are\n"
    "recognised by their content, and each kind fills in more of the page:\n\n"
    "  a profile               where the time goes, as a flame graph\n"
    "  a profile and binaries  the source of hot functions, and how much of the profile matches\n"
    "  remarks                 the hot calls that were not inlined, and what would change that\n"
    "  traces and binaries     the pages of code touched, such as before and after ordering\n\n"
    "  -o, --output FILE       where the page goes\n"
    "  --no-source             keep the program's source text out of the page\n"
    "  --source-root DIR       look for the source only there; may be repeated\n"
    "  --to FORMAT             html (default), or the profile's stacks as pprof or folded";

struct request {
    const char *destination;
    bool (*write_stacks)(FILE *stream, const struct hl_profile *profile); /* NULL for the page */
    bool has_format;
    struct merge sums;
    struct hl_report_inputs inputs;
};

static bool add_binary(struct hl_report_inputs *inputs, const char *path, struct hl_error *error)
{
    struct hl_binary *binary = hl_binary_open(path, error);
    if (!binary)
        return false;
    if (!hl_binary_with_section(binary, ".symtab"))
        hl_note("%s is stripped, so only the functions that it exports can be found", path);
    struct hl_report_binary *added = HL_PUSH(inputs->binaries);
    return hl_code_map_init(&added->map, binary, error) &&
           hl_code_map_read_probes(&added->map, error) &&
           hl_probe_lines_read(&added->lines, binary, error);
}

static bool add_input(struct request *request, const char *path, struct hl_error *error)
{
    struct operand operand;
    unsigned kinds =
        1 << OPERAND_PROFILE | 1 << OPERAND_TRACES | 1 << OPERAND_REMARKS | 1 << OPERAND_BINARY;
    if (!operand_open_as(&operand, path, kinds, "a profile, remarks, traces or a binary", error))
        return false;
    bool ok = operand.kind == OPERAND_BINARY
                  ? add_binary(&request->inputs, path, error)
                  : mergers[operand.kind].add(&request->sums, &operand, 1, error);
    hl_input_close(&operand.input);
    return ok;
}

/* The page is still written, as it shows what did not match. */
static int check_matches(const struct hl_report_inputs *inputs)
{
    size_t profiled = 0, traced = 0;
    HL_EACH(binary, inputs->binaries) {
        profiled += binary->profiled_functions;
        traced += binary->traced_functions;
    }
    bool foreign_profile = inputs->binaries.count && inputs->profile && !profiled;
    bool foreign_traces = inputs->binaries.count && inputs->traces->count && !traced;
    if (foreign_profile)
        hl_note("no binary has a function that ran in the profile; is it of another program?");
    if (foreign_traces)
        hl_note("no binary has any of the %zu traced functions; are they of another program?",
                inputs->traces->names.count);
    return foreign_profile || foreign_traces ? HL_EXIT_FAILURE : HL_EXIT_OK;
}

static bool can_show(const struct request *request)
{
    const struct hl_report_inputs *inputs = &request->inputs;
    return inputs->profile || inputs->remarks->count ||
           (inputs->traces->count && inputs->binaries.count);
}

static void describe_sources(const struct hl_report_inputs *inputs)
{
    if (inputs->sources_found)
        hl_note("the page holds the source of %zu hot function%s; --no-source leaves it out",
                inputs->sources_found, inputs->sources_found == 1 ? "" : "s");
    if (inputs->sources_found < inputs->sources_wanted)
        hl_note("the source of %zu of %zu hot functions was not found, or has changed; see "
                "--source-root",
                inputs->sources_wanted - inputs->sources_found, inputs->sources_wanted);
}

/* Adds the directories from the top of the project that holds `start` down to that. */
static void guess_roots_from(struct hl_names *roots, const char *start)
{
    char *directory = realpath(start, NULL);
    char *spelled = directory ? guess_source_root(directory) : NULL;
    char *top = spelled ? realpath(spelled, NULL) : NULL;
    for (size_t i = top ? strlen(top) : SIZE_MAX; top && i <= strlen(directory); i++)
        if (directory[i] == '/' || !directory[i])
            hl_names_add(roots, (struct hl_text){directory, i});
    free(top);
    free(spelled);
    free(directory);
}

static void guess_roots(struct hl_report_inputs *inputs)
{
    guess_roots_from(&inputs->guessed_roots, ".");
    HL_EACH(binary, inputs->binaries) {
        const char *path = binary->map.binary->path;
        char *directory = hl_format("%.*s.", (int)(basename(path) - path), path);
        guess_roots_from(&inputs->guessed_roots, directory);
        free(directory);
    }
}

static int write_page(struct request *request)
{
    struct hl_error error;
    struct hl_output output;
    if (!can_show(request))
        return hl_usage_error("nothing to show; give a profile, remarks, or traces and a binary");
    if (!hl_output_open(&output, request->destination, &error))
        return hl_report(&error);
    guess_roots(&request->inputs);
    hl_report_write(output.stream, &request->inputs);
    if (!hl_output_commit(&output, &error))
        return hl_report(&error);
    describe_sources(&request->inputs);
    return check_matches(&request->inputs);
}

static void note_unused(const struct hl_report_inputs *inputs)
{
    const char *const unused[] = {inputs->binaries.count ? "binaries" : NULL,
                                  inputs->remarks->count ? "remarks" : NULL,
                                  inputs->traces->count ? "traces" : NULL,
                                  inputs->source_roots.count ? "source roots" : NULL};
    for (size_t i = 0; i < HL_LENGTH(unused); i++)
        if (unused[i])
            hl_note("stacks come from the profile alone, so the %s are not used", unused[i]);
    if (inputs->profile->hashed_names)
        hl_note("the profile has MD5 names, so the stacks have numbers; give one that was written "
                "without --md5");
}

static int write_stacks(const struct request *request)
{
    const struct hl_profile *profile = request->inputs.profile;
    struct hl_function_totals functions = hl_sum_by_function(profile);
    free(functions.items);
    if (!functions.count) {
        hl_note("all the profile's counts are zero, so it has no stacks");
        return HL_EXIT_FAILURE;
    }
    struct hl_error error;
    struct hl_output output;
    if (!hl_output_open(&output, request->destination, &error))
        return hl_report(&error);
    bool estimated = request->write_stacks(output.stream, profile);
    if (!hl_output_commit(&output, &error))
        return hl_report(&error);
    if (estimated)
        hl_note("the profile has no call stacks, so these are estimated from its call counts");
    note_unused(&request->inputs);
    return HL_EXIT_OK;
}

/* Earlier pages and stacks are of these kinds, and no input is. */
static bool may_overwrite(enum hl_file_kind kind)
{
    return kind == HL_FILE_EMPTY || kind == HL_FILE_OTHER_TEXT || kind == HL_FILE_COMPRESSED ||
           kind == HL_FILE_OTHER_BINARY;
}

/* NULL if the name suggests no format of stacks. */
static const char *format_suggested_by(const char *path)
{
    static const struct {
        const char *suffix, *format;
    } suffixes[] = {
        {".pb.gz", "pprof"}, {".pb", "pprof"}, {".pprof", "pprof"}, {".folded", "folded"}};
    for (size_t i = 0, length = strlen(path); i < HL_LENGTH(suffixes); i++)
        if (length >= strlen(suffixes[i].suffix) &&
            !strcmp(path + length - strlen(suffixes[i].suffix), suffixes[i].suffix))
            return suffixes[i].format;
    return NULL;
}

static int check_destination(const struct request *request, char **paths, size_t count)
{
    const char *destination = request->destination, *suggested = format_suggested_by(destination);
    for (size_t i = 0; i < count; i++)
        if (hl_is_same_file(destination, paths[i]))
            return hl_usage_error("the report would overwrite the input '%s'", paths[i]);
    enum hl_file_kind kind = hl_file_kind_at(destination);
    if (!may_overwrite(kind))
        return hl_usage_error("the report would overwrite '%s', which is %s; name the file to "
                              "write, and then the inputs",
                              destination, hl_file_kind_name(kind));
    if (suggested && !request->has_format)
        return hl_usage_error("'%s' is not named like a web page; give --to %s, or --to html",
                              destination, suggested);
    return HL_EXIT_OK;
}

static int report(struct request *request, char **paths, size_t count)
{
    struct hl_error error;
    for (size_t i = 0; i < count; i++) {
        hl_progress("reading", i, count);
        if (!add_input(request, paths[i], &error))
            return hl_report(&error);
    }
    hl_remarks_unite(&request->sums.remarks);
    hl_traces_sort(&request->sums.traces);
    request->inputs.profile = request->sums.profile;
    request->inputs.remarks = &request->sums.remarks;
    request->inputs.traces = &request->sums.traces;
    if (request->write_stacks && !request->inputs.profile)
        return hl_usage_error("stacks come from a profile; give one");
    hl_progress_writing(request->destination);
    return request->write_stacks ? write_stacks(request) : write_page(request);
}

static bool choose_format(struct request *request, const char *name)
{
    request->has_format = true;
    request->write_stacks = !strcmp(name, "pprof")    ? hl_write_pprof
                            : !strcmp(name, "folded") ? hl_write_folded
                                                      : NULL;
    return request->write_stacks || !strcmp(name, "html");
}

int report_command(int argc, char **argv)
{
    enum { TO = 256, SOURCE_ROOT, NO_SOURCE };
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"to", required_argument, NULL, TO},
                                            {"source-root", required_argument, NULL, SOURCE_ROOT},
                                            {"no-source", no_argument, NULL, NO_SOURCE},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    static struct request request; /* never freed, as in merge */
    struct stat status;
    for (int letter; (letter = getopt_long(argc, argv, "ho:", options, NULL)) != -1;) {
        switch (letter) {
        case 'o':
            request.destination = optarg;
            break;
        case TO:
            if (!choose_format(&request, optarg))
                return hl_usage_error("--to takes html, pprof or folded, not '%s'", optarg);
            break;
        case SOURCE_ROOT:
            if (stat(optarg, &status) != 0 || !S_ISDIR(status.st_mode))
                return hl_usage_error("--source-root: '%s' is not a directory", optarg);
            *HL_PUSH(request.inputs.source_roots) = optarg;
            break;
        case NO_SOURCE:
            request.inputs.without_source = true;
            break;
        case 'h':
            puts(help);
            return HL_EXIT_OK;
        default:
            return hl_usage_hint();
        }
    }
    if (!request.destination)
        return hl_usage_error("no output file; give -o FILE%s",
                              request.write_stacks ? "" : ".html");
    if (optind == argc)
        return hl_usage_error("no input files");
    int refusal = check_destination(&request, argv + optind, argc - optind);
    return refusal ? refusal : report(&request, argv + optind, argc - optind);
}
