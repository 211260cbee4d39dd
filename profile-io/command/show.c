/* hotline show: a summary of any file that Hotline reads, and the views of traces and remarks. */
#include "command/show.h"

#include "cli/cli.h"
#include "command/bolt_operands.h"
#include "command/commands.h"
#include "formats/remarks_text.h"
#include "formats/traces_text.h"
#include "model/profile.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: hotline show [OPTION...] FILE\n"
    "Summarise a profile, a set of traces, remarks (a file or a directory), or a file for BOLT.\n\n"
    "  -f, --function NAME  all about one function: its counts, calls and branches; the traces\n"
    "                       that reach it; or the decisions about calls to it and in it.\n"
    "                       NAME may be demangled, and needs no path if only one function fits\n"
    "  -n, --top N          rows in each table (default: 20; 0 for all)\n"
    "  --mangled            leave C++ names as they are\n"
    "  --json               the same content as one JSON object";

bool is_called(const char *identity, const char *query)
{
    uint64_t guid;
    if (hl_text_to_decimal(hl_text_of(identity), &guid) && guid == hl_guid(hl_text_of(query)))
        return true;
    const char *name = hl_identity_name(hl_text_of(identity)).start;
    char *readable = readable_name(&(struct listing){0}, name);
    struct hl_text rest = hl_text_of(readable);
    bool called = strcmp(identity, query) == 0 || strcmp(name, query) == 0 ||
                  (hl_text_take_prefix(&rest, query) && (!rest.length || rest.start[0] == '('));
    free(readable);
    return called;
}

/* Counted from 1; 0 if the trace calls none of the `chosen` functions. */
static size_t first_position(const struct hl_trace *trace, const bool *chosen)
{
    HL_EACH(function, trace->functions)
        if (chosen[*function])
            return function - trace->functions.items + 1;
    return 0;
}

static bool list_traces(struct listing *listing, const struct hl_traces *traces,
                        const char *function)
{
    bool *chosen = HL_NEW(bool, traces->names.count);
    for (size_t i = 0; i < traces->names.count; i++)
        chosen[i] = !function || is_called(traces->names.items[i], function);
    HL_ARRAY(const struct hl_trace *) shown = {0};
    uint64_t weight = 0;
    HL_EACH(trace, *traces) {
        weight = hl_saturating_add(weight, trace->weight);
        if (!function || first_position(trace, chosen))
            *HL_PUSH(shown) = trace;
    }
    if (shown.count || !function) {
        list_word(listing, "kind", "traces");
        list_number(listing, "traces", traces->count);
        list_number(listing, "traces seen", traces->seen);
        list_number(listing, "total weight", weight);
        list_number(listing, "functions", traces->names.count);
        const char *const columns[] = {"weight", function ? "position" : "functions", "label",
                                       NULL};
        size_t rows = list_table(listing, "trace list", columns, shown.count);
        for (size_t i = 0; i < rows; i++) {
            const struct hl_trace *trace = shown.items[i];
            list_row(listing);
            list_number(listing, "weight", trace->weight);
            list_number(listing, columns[1],
                        function ? first_position(trace, chosen) : trace->functions.count);
            list_word(listing, "label", trace->label ? trace->label : "");
        }
    }
    free(chosen);
    free(shown.items);
    return shown.count || !function;
}

static bool show_traces(struct listing *listing, const struct operand *operand,
                        const char *function, struct hl_error *error)
{
    struct hl_traces traces = {0};
    bool ok = hl_traces_read(&traces, &operand->input, error) &&
              (list_traces(listing, &traces, function) ||
               hl_fail(error, "%s: no trace calls '%s'", operand->input.name, function));
    hl_traces_free(&traces);
    return ok;
}

void list_remark_site(struct listing *listing, const struct hl_remark *remark)
{
    char *site;
    size_t size;
    FILE *stream = open_memstream(&site, &size);
    hl_remark_write_context(stream, remark);
    fclose(stream);
    char *callee = readable_name(listing, remark->callee);
    char *caller = readable_name(listing, remark->caller);
    char *call = hl_format("%s into %s at %s", callee, caller, site);
    if (listing->json) {
        list_word(listing, "callee", callee);
        list_word(listing, "caller", caller);
        list_word(listing, "site", site);
    } else {
        list_word(listing, "call", call);
    }
    free(call);
    free(caller);
    free(callee);
    free(site);
}

static int by_count(const void *left, const void *right)
{
    const struct hl_remark *a = *(const struct hl_remark *const *)left;
    const struct hl_remark *b = *(const struct hl_remark *const *)right;
    return a->count != b->count ? HL_COMPARE(b->count, a->count) : HL_COMPARE(a, b);
}

struct reason {
    const char *text;
    uint64_t refusals;
};

static int by_refusals(const void *left, const void *right)
{
    const struct reason *a = left, *b = right;
    return a->refusals != b->refusals ? HL_COMPARE(b->refusals, a->refusals)
                                      : strcmp(a->text, b->text);
}

static void list_reasons(struct listing *listing, const struct hl_remarks *remarks,
                         const struct hl_remark *const *shown, size_t count)
{
    static const char *const columns[] = {"refusals", "reason", NULL};
    struct reason *reasons = HL_NEW(struct reason, remarks->names.count);
    size_t distinct = 0;
    for (size_t i = 0; i < remarks->names.count; i++)
        reasons[i].text = remarks->names.items[i];
    for (size_t i = 0; i < count; i++)
        if (shown[i]->reason && reasons[hl_name_number(shown[i]->reason)].refusals++ == 0)
            distinct++;
    hl_sort(reasons, remarks->names.count, sizeof *reasons, by_refusals);
    size_t rows = list_table(listing, "reasons", columns, distinct);
    for (size_t i = 0; i < rows; i++) {
        list_row(listing);
        list_number(listing, "refusals", reasons[i].refusals);
        list_word(listing, "reason", reasons[i].text);
    }
    free(reasons);
}

static bool list_remarks(struct listing *listing, const struct hl_remarks *remarks,
                         const char *function)
{
    static const char *const columns[] = {"count", "inlined", "inliner", "call", NULL};
    HL_ARRAY(const struct hl_remark *) shown = {0};
    size_t inlined = 0;
    HL_EACH(remark, *remarks)
        if (!function || is_called(remark->caller, function) ||
            is_called(remark->callee, function)) {
            *HL_PUSH(shown) = remark;
            inlined += remark->inlined;
        }
    if (shown.count == 0)
        return false;
    HL_SORT(shown, by_count);
    list_word(listing, "kind", "remarks");
    list_number(listing, "call sites", shown.count);
    list_number(listing, "inlined", inlined);
    list_number(listing, "refused", shown.count - inlined);
    list_reasons(listing, remarks, shown.items, shown.count);
    size_t rows = list_table(listing, "decisions", columns, shown.count);
    for (size_t i = 0; i < rows; i++) {
        const struct hl_remark *remark = shown.items[i];
        list_row(listing);
        if (remark->has_count)
            list_number(listing, "count", remark->count);
        else
            list_unknown(listing, "count");
        list_flag(listing, "inlined", remark->inlined);
        list_word(listing, "inliner", hl_inliner_name(remark->inliner));
        list_remark_site(listing, remark);
        if (remark->reason)
            list_word(listing, "reason", remark->reason);
    }
    free(shown.items);
    return true;
}

static bool show_remarks(struct listing *listing, const struct operand *operand,
                         const char *function, struct hl_error *error)
{
    struct hl_remarks remarks = {0};
    bool ok = operand_read_remarks(operand, &remarks, error) &&
              (list_remarks(listing, &remarks, function) ||
               hl_fail(error, "%s: no remark is about '%s'", operand->input.name, function));
    hl_remarks_free(&remarks);
    return ok;
}

static int show(struct listing *listing, const char *path, const char *function)
{
    static bool (*const views[])(struct listing *, const struct operand *, const char *,
                                 struct hl_error *) = {
        [OPERAND_PROFILE] = show_profile,     [OPERAND_TRACES] = show_traces,
        [OPERAND_REMARKS] = show_remarks,     [OPERAND_FDATA] = show_fdata,
        [OPERAND_BOLT_YAML] = show_bolt_yaml, [OPERAND_PREAGG] = show_preagg,
    };
    struct hl_error error;
    struct operand operand;
    if (!operand_open(&operand, path, &error))
        return hl_report(&error);
    bool ok = views[operand.kind](listing, &operand, function, &error);
    hl_input_close(&operand.input);
    if (!ok)
        return hl_report(&error);
    list_end(listing);
    return HL_EXIT_OK;
}

int show_command(int argc, char **argv)
{
    static const struct option options[] = {
        {"function", required_argument, NULL, 'f'}, LISTING_OPTIONS, {0}};
    struct listing listing = {.top = DEFAULT_ROWS};
    const char *function = NULL;
    for (int letter; (letter = getopt_long(argc, argv, "f:hn:", options, NULL)) != -1;) {
        if (letter == 'h') {
            puts(help);
            return HL_EXIT_OK;
        }
        if (letter == 'f')
            function = optarg;
        else if (!read_listing_option(&listing, letter))
            return hl_usage_hint();
    }
    if (argc - optind != 1)
        return hl_usage_error("expected one file");
    return show(&listing, argv[optind], function);
}
