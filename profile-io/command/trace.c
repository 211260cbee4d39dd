/* hotline trace: runs a command and writes the order in which it first called its functions. */
#include "cli/cli.h"
#include "command/commands.h"
#include "command/running.h"
#include "command/running_losses.h"
#include "formats/traces_text.h"
#include "record/exact.h"
#include "record/first_calls.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: hotline trace -o FILE [OPTION...] -- COMMAND...\n"
    "       hotline trace -o FILE [OPTION...] --from DIR\n"
    "Runs COMMAND and writes, for each process, the order in which it first called its\n"
    "functions.  ldgen reads the result.  The command's input, output and status pass through.\n"
    "The program needs symbols, or else to be an instrumented build.\n\n"
    "  -o, --output FILE  where to write the traces\n"
    "      --append       add to the traces in FILE\n"
    "      --weight N     how much these traces count (1)\n"
    "      --label NAME   the scenario, for ldgen --weight\n"
    "      --binary FILE  trace only this executable or library; may be repeated\n"
    "      --from DIR     run nothing; read what instrumented programs that were started with\n"
    "                     HOTLINE_RUN_DIR=DIR have done so far\n";

struct tracing {
    struct running running;
    uint64_t weight;
    const char *label;
    struct hl_traces traces;
    size_t traces_saved; /* with those that were in the file */
    struct hl_first_calls first_calls;
    bool was_followed;
    struct hl_error why_not_followed;
};

static const char *const reasons_to_leave_out[HL_FILE_USE_COUNT] = {
    [HL_FILE_TRACED] = "not instrumented, unlike other code that ran",
    [HL_FILE_UNWANTED] = "not named by --binary",
    [HL_FILE_STRIPPED] = "no symbol table",
    [HL_FILE_FOREIGN] = "only ordinary x86-64 code can be patched",
    [HL_FILE_UNREADABLE] = "unreadable",
    [HL_FILE_UNWRITABLE] = "the process may not write to its code, or has no room near it",
};

static void report_left_out(const struct hl_first_calls *calls, enum hl_file_use use)
{
    const char *first = NULL;
    size_t others = 0;
    HL_EACH(file, calls->files)
        if (file->use == use && file->binary && first)
            others++;
        else if (file->use == use && file->binary)
            first = file->binary->path;
    if (others)
        hl_note("left out %s and %zu other%s: %s", first, others, plural(others),
                reasons_to_leave_out[use]);
    else if (first)
        hl_note("left out %s: %s", first, reasons_to_leave_out[use]);
}

static void report_gaps(const struct hl_traced_file *file)
{
    if (file->unnameable)
        hl_note("left out %zu function%s of %s: a trace cannot hold such names", file->unnameable,
                plural(file->unnameable), file->binary->path);
    if (file->cramped)
        hl_note("left out %zu function%s of %s: too short for a patch, and never called directly",
                file->cramped, plural(file->cramped), file->binary->path);
}

/* The traces are there already. */
static bool check_patched_traces(struct tracing *tracing)
{
    struct running *running = &tracing->running;
    const struct hl_first_calls *calls = &tracing->first_calls;
    report_losses(&calls->follower);
    for (enum hl_file_use use = HL_FILE_UNWANTED; use < HL_FILE_USE_COUNT; use++)
        report_left_out(calls, use);
    size_t traced = 0;
    HL_EACH(file, calls->files) {
        traced += file->use == HL_FILE_TRACED;
        report_gaps(file);
    }
    if (calls->lost)
        hl_note("%" PRIu64 " first call%s lost, in processes that could not reach hotline",
                calls->lost, plural(calls->lost));
    if (!running_check_selection(running))
        return false;
    if (!traced)
        return hl_fail(&running->error,
                       "%s: nothing could be traced: run the program before it is stripped, or "
                       "build it with $(hotline flags instrument)",
                       running->command[0]);
    return tracing->traces.count ||
           hl_fail(&running->error, "%zu file%s with symbols loaded, but no function was called",
                   traced, plural(traced));
}

static bool take_exact_traces(struct tracing *tracing)
{
    struct running *running = &tracing->running;
    uint64_t lost = 0;
    HL_EACH(module, running->run.modules)
        lost += module->left_out ? 0 : module->header.lost_first_calls;
    if (lost)
        hl_note("%" PRIu64 " first call%s lost, in processes that could not write to the run "
                "directory",
                lost, plural(lost));
    report_left_out(&tracing->first_calls, HL_FILE_TRACED);
    hl_traces_free(&tracing->traces);
    hl_exact_traces(&running->run, &tracing->traces, tracing->weight, tracing->label);
    return tracing->traces.count ||
           hl_fail(&running->error, "%zu instrumented module%s loaded, but no call was traced",
                   running->modules, plural(running->modules));
}

static bool save_traces(void *data, const char *path, struct hl_error *error)
{
    struct tracing *tracing = data;
    tracing->traces_saved = tracing->traces.count;
    return hl_traces_save(&tracing->traces, path, error);
}

static bool check_old_traces(void *data, const char *old, struct hl_error *error)
{
    (void)data;
    struct hl_traces traces = {0};
    bool readable = hl_traces_load(&traces, old, error);
    hl_traces_free(&traces);
    return readable;
}

static bool save_sum(void *data, const char *old, const char *path, struct hl_error *error)
{
    struct tracing *tracing = data;
    const struct hl_traces *own = &tracing->traces;
    struct hl_traces sum = {0};
    bool ok = hl_traces_load(&sum, old, error);
    uint64_t seen = sum.seen + own->seen;
    HL_EACH(trace, *own) {
        struct hl_trace *copy = hl_traces_add(&sum, trace->weight, trace->label);
        HL_EACH(function, trace->functions)
            hl_trace_append(&sum, copy, hl_text_of(own->names.items[*function]));
    }
    sum.seen = seen;
    hl_traces_sort(&sum);
    ok = ok && hl_traces_save(&sum, path, error);
    tracing->traces_saved = sum.count;
    hl_traces_free(&sum);
    return ok;
}

static const struct result_kind traces_kind = {save_traces, save_traces, check_old_traces,
                                               save_sum};

/* A test suite can run thousands of processes that all do the same, so equal traces are folded. */
static bool save(struct tracing *tracing)
{
    struct running *running = &tracing->running;
    struct hl_traces *traces = &tracing->traces;
    size_t processes = traces->count, functions = traces->names.count;
    hl_traces_fold(traces);
    hl_traces_sort(traces);
    if (!running_save(running, &traces_kind, tracing))
        return false;
    hl_note("%zu function%s called in %zu process%s; %s has %zu trace%s", functions,
            plural(functions), processes, processes == 1 ? "" : "es", running->output,
            tracing->traces_saved, plural(tracing->traces_saved));
    return true;
}

/* If it cannot be followed, the command still runs, for it may be instrumented. */
static bool run_command(struct tracing *tracing)
{
    struct running *running = &tracing->running;
    unsetenv(HOTLINE_NO_TRACES_VARIABLE);
    if (!running_prepare(running))
        return false;
    tracing->first_calls = (struct hl_first_calls){.selection = &running->selection,
                                                   .traces = &tracing->traces,
                                                   .weight = tracing->weight,
                                                   .label = tracing->label};
    tracing->was_followed =
        hl_first_calls_trace(&tracing->first_calls, &running->launch, &tracing->why_not_followed);
    return true;
}

static bool take_traces(struct tracing *tracing)
{
    struct running *running = &tracing->running;
    if (running->modules)
        return running_check_selection(running) && take_exact_traces(tracing);
    if (running->from || tracing->first_calls.instrumented)
        return running_check_selection(running) && running_found_nothing(running);
    const struct hl_follower *follower = &tracing->first_calls.follower;
    if (follower->channels)
        return check_patched_traces(tracing);
    const char *cause = tracing->was_followed ? first_cause_among(&follower->losses)
                                              : tracing->why_not_followed.message;
    hl_note("cannot patch the program: %s",
            cause ? cause : "it ended or was stopped as it started");
    return running_found_nothing(running);
}

static bool trace(struct tracing *tracing)
{
    struct running *running = &tracing->running;
    return running_check_appendable(running, &traces_kind, tracing) &&
           (!running->command || run_command(tracing)) && running_collect(running) &&
           take_traces(tracing) && save(tracing);
}

int trace_command(int argc, char **argv)
{
    enum { OPTION_WEIGHT = FIRST_OWN_OPTION, OPTION_LABEL };
    static const struct option options[] = {
        RUNNING_LONG_OPTIONS,
        {"weight", required_argument, NULL, OPTION_WEIGHT},
        {"label", required_argument, NULL, OPTION_LABEL},
        {0},
    };
    struct tracing tracing = {.weight = 1};
    struct running *running = &tracing.running;
    int status = HL_EXIT_OK, option;
    while (!status && (option = getopt_long(argc, argv, RUNNING_SHORT_OPTIONS, options, NULL)) > 0)
        if (option == 'h') {
            fputs(help, stdout);
            return running_finish(running, HL_EXIT_OK);
        } else if (option == OPTION_LABEL) {
            tracing.label = optarg;
        } else if (option != OPTION_WEIGHT) {
            status = running_take_option(running, option);
        } else if (!hl_text_to_decimal(hl_text_of(optarg), &tracing.weight)) {
            status = hl_usage_error("the weight '%s' is not a whole number", optarg);
        }
    if (!status && tracing.label && strpbrk(tracing.label, "\r\n"))
        status = hl_usage_error("a label cannot contain a line break");
    if (!status)
        status = running_take_command(running, argc, argv);
    if (!status && !trace(&tracing))
        status = hl_report(&running->error);
    hl_first_calls_free(&tracing.first_calls);
    hl_traces_free(&tracing.traces);
    return running_finish(running, status);
}
