/* hotline merge: reads the options, and hands the inputs one by one to the merger for their kind.
 */
#include "command/merge.h"

#include "cli/cli.h"
#include "cli/progress.h"
#include "command/commands.h"
#include "support/lines.h"
#include "support/output.h"
#include "support/update.h"

#include <getopt.h>
#include <stdlib.h>

static const char help[] =
    "Usage: hotline merge [OPTION...] -o FILE INPUT...\n"
    "Add up profiles, traces or remarks.  The inputs must be of one kind, and may be in any\n"
    "format; '-' is standard input or output.  With one input, this converts it.  An output\n"
    "that is one of several inputs keeps its format unless --to is given.\n\n"
    "  -o, --output FILE     where the result goes\n"
    "  --weighted N,FILE     an input that counts N times\n"
    "  --inputs LIST         more inputs, one a line, each FILE or N,FILE\n\n"
    "Profiles may be of different versions of the source.  Older counts are matched to the\n"
    "newest version of each function.\n"
    "  --binary FILE         match them to this build instead; may be repeated\n"
    "  --equal-hosts         each input is a host, and all hosts weigh the same\n"
    "  --half-life TIME      a recording weighs half as much for each TIME that it is older\n"
    "                        than the newest, such as 12h or 7d\n"
    "  --stable              keep what matters, rounded, in a form that makes small diffs\n"
    "  --previous FILE       for --stable: keep the numbers of FILE where they still hold\n"
    "  --to FORMAT           " HL_PROFILE_FORMAT_NAMES " (default: text)\n"
    "  --compress            for extbinary: smaller, but every compilation unpacks all of it\n"
    "  --cc CC               for afdo: the GCC to read it, or its major version (default: gcc)\n"
    "  --md5                 replace names by their MD5 hashes\n"
    "  --flatten             one record per function, without contexts or inlinees\n"
    "  --nest                turn calling contexts into inlinees\n"
    "  --max-callers N       cut calling contexts to their innermost N callers\n"
    "  --trim-cold[=COUNT]   merge contexts with totals below COUNT into their function, then\n"
    "                        drop what is still below it (default: the profile's hot count)\n\n"
    "For traces:\n"
    "  --max-traces N        keep a sample of at most N, drawn by weight (default: 100)\n\n"
    "BOLT's fdata and YAML come out in the format that they came in.\n"
    "A directory stands for its *.remarks files and Clang's optimisation records (*.opt.yaml,\n"
    "and those of LTO and ThinLTO).  Where inputs disagree, the call is inlined.";

enum {
    WEIGHTED = 256,
    INPUTS,
    MAX_TRACES,
    TO,
    FIRST_PROFILE_OPTION,
    MD5 = FIRST_PROFILE_OPTION,
    COMPRESS,
    COMPILER,
    FLATTEN,
    NEST,
    MAX_CALLERS,
    TRIM_COLD,
    BINARY,
    EQUAL_HOSTS,
    HALF_LIFE,
    STABLE,
    PREVIOUS,
};

static const struct option options[] = {
    {"output", required_argument, NULL, 'o'},
    {"weighted", required_argument, NULL, WEIGHTED},
    {"inputs", required_argument, NULL, INPUTS},
    {"max-traces", required_argument, NULL, MAX_TRACES},
    {"to", required_argument, NULL, TO},
    {"compress", no_argument, NULL, COMPRESS},
    {"cc", required_argument, NULL, COMPILER},
    {"md5", no_argument, NULL, MD5},
    {"flatten", no_argument, NULL, FLATTEN},
    {"nest", no_argument, NULL, NEST},
    {"max-callers", required_argument, NULL, MAX_CALLERS},
    {"trim-cold", optional_argument, NULL, TRIM_COLD},
    {"binary", required_argument, NULL, BINARY},
    {"equal-hosts", no_argument, NULL, EQUAL_HOSTS},
    {"half-life", required_argument, NULL, HALF_LIFE},
    {"stable", no_argument, NULL, STABLE},
    {"previous", required_argument, NULL, PREVIOUS},
    {"help", no_argument, NULL, 'h'},
    {0},
};

struct weighted_input {
    char *path;
    uint64_t weight;
};

struct request {
    struct merge merge;
    HL_ARRAY(struct weighted_input) inputs;
    const char *profile_option, *traces_option; /* the last that was given of each */
    bool has_format;                            /* from --to */
};

static void add_input(struct request *request, struct hl_text path, uint64_t weight)
{
    *HL_PUSH(request->inputs) =
        (struct weighted_input){hl_copy_text(path.start, path.length), weight};
}

static bool take_weight(struct hl_text *text, uint64_t *weight)
{
    struct hl_text rest = *text;
    if (!hl_text_take_decimal(&rest, weight) || !hl_text_take_prefix(&rest, ","))
        return false;
    *text = rest;
    return true;
}

static int read_input_list(struct request *request, const char *path)
{
    struct hl_error error;
    struct hl_input list;
    if (!hl_input_open(&list, path, &error))
        return hl_report(&error);
    struct hl_lines lines = hl_lines_of(&list);
    bool ok = true;
    for (struct hl_text line; ok && hl_lines_next(&lines, &line);) {
        uint64_t weight;
        if (!take_weight(&line, &weight))
            weight = 1;
        ok = weight || hl_lines_fail(&lines, &error, "a weight must be at least 1");
        add_input(request, line, weight);
    }
    hl_input_close(&list);
    return ok ? HL_EXIT_OK : hl_report(&error);
}

static int read_number(const char *name, uint64_t least, uint64_t *number)
{
    if (hl_text_to_decimal(hl_text_of(optarg), number) && *number >= least)
        return HL_EXIT_OK;
    return hl_usage_error("--%s takes a whole number%s, not '%s'", name, least ? " above 0" : "",
                          optarg);
}

static int read_half_life(struct hl_text text, uint64_t *seconds)
{
    static const struct {
        const char *name;
        uint64_t seconds;
    } units[] = {{"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}, {"w", 604800}};
    uint64_t number;
    if (hl_text_take_decimal(&text, &number) && number && number <= UINT32_MAX)
        for (size_t i = 0; i < HL_LENGTH(units); i++)
            if (hl_text_is(text, units[i].name)) {
                *seconds = number * units[i].seconds;
                return HL_EXIT_OK;
            }
    return hl_usage_error("--half-life takes a whole number above 0 with one of the units s, m, h, "
                          "d and w, such as 7d, not '%s'",
                          optarg);
}

static int read_option(struct request *request, int option, const char *name)
{
    struct merge *merge = &request->merge;
    struct hl_text text = hl_text_of(optarg ? optarg : "");
    uint64_t weight;
    if (option >= FIRST_PROFILE_OPTION)
        request->profile_option = name;
    switch (option) {
    case 'o':
        merge->output = optarg;
        return HL_EXIT_OK;
    case WEIGHTED:
        if (!take_weight(&text, &weight) || weight == 0 || text.length == 0)
            return hl_usage_error("--weighted takes N,FILE with N above 0, not '%s'", optarg);
        add_input(request, text, weight);
        return HL_EXIT_OK;
    case INPUTS:
        return read_input_list(request, optarg);
    case MAX_TRACES:
        request->traces_option = name;
        return read_number(name, 1, &merge->max_traces);
    case TO:
        request->has_format = true;
        if (!hl_profile_format_named(text.start, &merge->style.format))
            return hl_usage_error("unknown format '%s'; try " HL_PROFILE_FORMAT_NAMES, optarg);
        if (merge->style.format != HL_PROFILE_TEXT) /* Traces and remarks are always text. */
            request->profile_option = name;
        return HL_EXIT_OK;
    case COMPRESS:
        merge->style.compress = true;
        return HL_EXIT_OK;
    case COMPILER:
        merge->style.compiler = optarg;
        return HL_EXIT_OK;
    case MD5:
        merge->sum.hash_names = true;
        return HL_EXIT_OK;
    case FLATTEN:
    case NEST:
        if (merge->layout == (option == NEST ? LAYOUT_FLAT : LAYOUT_NESTED))
            return hl_usage_error("--flatten and --nest exclude each other");
        merge->layout = option == NEST ? LAYOUT_NESTED : LAYOUT_FLAT;
        return HL_EXIT_OK;
    case MAX_CALLERS:
        return read_number(name, 0, &merge->max_callers);
    case TRIM_COLD:
        merge->trim = true;
        return optarg ? read_number(name, 1, &merge->cold) : HL_EXIT_OK;
    case BINARY:
        *HL_PUSH(merge->binaries) = optarg;
        return HL_EXIT_OK;
    case EQUAL_HOSTS:
        merge->sum.asked.equal_hosts = true;
        return HL_EXIT_OK;
    case HALF_LIFE:
        return read_half_life(text, &merge->sum.asked.half_life);
    case STABLE:
        merge->stable = true;
        return HL_EXIT_OK;
    case PREVIOUS:
        merge->previous = optarg;
        return HL_EXIT_OK;
    default:
        return hl_usage_hint();
    }
}

static int add_operand(struct request *request, const struct operand *first,
                       const struct operand *operand, uint64_t weight)
{
    struct hl_error error;
    if (operand->kind != first->kind) {
        hl_fail(&error, "%s: this is %s, and cannot be merged with %s, which is %s",
                operand->input.name, operand->description, first->input.name, first->description);
        return hl_report(&error);
    }
    const char *unfit = operand->kind != OPERAND_PROFILE ? request->profile_option : NULL;
    if (operand->kind != OPERAND_TRACES && request->traces_option)
        unfit = request->traces_option;
    if (unfit)
        return hl_usage_error("--%s does not apply to %s, which is %s", unfit, operand->input.name,
                              operand->description);
    return mergers[operand->kind].add(&request->merge, operand, weight, &error) ? HL_EXIT_OK
                                                                                : hl_report(&error);
}

/* With an update, the result goes to its draft. */
static int merge_inputs(struct request *request, const struct hl_update *update)
{
    struct hl_error error;
    struct operand first = {0}, operand;
    HL_EACH(input, request->inputs) {
        hl_progress("reading", input - request->inputs.items, request->inputs.count);
        if (!operand_open(&operand, input->path, &error))
            return hl_report(&error);
        if (input == request->inputs.items)
            first = operand;
        int status = add_operand(request, &first, &operand, input->weight);
        hl_input_close(&operand.input);
        if (status != HL_EXIT_OK)
            return status;
    }
    hl_progress_writing(request->merge.output);
    if (update)
        request->merge.output = update->draft;
    if (mergers[first.kind].save(&request->merge, &error))
        return HL_EXIT_OK;
    if (update)
        hl_update_forget_draft(update, &error);
    return hl_report(&error);
}

static int merge_into_input(struct request *request)
{
    struct hl_error error;
    struct hl_update update;
    struct hl_input old;
    if (!hl_update_open(&update, request->merge.output, &error))
        return hl_report(&error);
    if (!request->has_format && request->inputs.count > 1 &&
        hl_input_open(&old, update.path, &error)) {
        request->merge.style = hl_profile_style_of(&old);
        hl_input_close(&old);
    }
    int status = merge_inputs(request, &update);
    if (status != HL_EXIT_OK)
        hl_update_discard(&update);
    else if (!hl_update_commit(&update, &error))
        status = hl_report(&error);
    return status;
}

int merge_command(int argc, char **argv)
{
    /* Static, and never freed: taking a large sum apart would only delay the exit. */
    static struct request request = {.merge = {.matches_versions = true,
                                               .max_callers = SIZE_MAX,
                                               .max_traces = HL_DEFAULT_MAX_TRACES}};
    for (int option, index = 0; (option = getopt_long(argc, argv, "ho:", options, &index)) != -1;) {
        if (option == 'h') {
            puts(help);
            return HL_EXIT_OK;
        }
        int status = read_option(&request, option, options[index].name);
        if (status != HL_EXIT_OK)
            return status;
    }
    for (int i = optind; i < argc; i++)
        add_input(&request, hl_text_of(argv[i]), 1);
    if (!request.merge.output)
        return hl_usage_error("no output file; give -o FILE");
    if (request.inputs.count == 0)
        return hl_usage_error("no input files");
    struct hl_profile_style style = request.merge.style;
    if (style.compress && style.format != HL_PROFILE_EXTBINARY)
        return hl_usage_error("--compress needs --to extbinary");
    if (style.compiler && style.format != HL_PROFILE_AFDO)
        return hl_usage_error("--cc needs --to afdo");
    if (request.merge.previous && !request.merge.stable)
        return hl_usage_error("--previous needs --stable");
    HL_EACH(input, request.inputs)
        if (hl_is_same_file(request.merge.output, input->path))
            return merge_into_input(&request);
    return merge_inputs(&request, NULL);
}
