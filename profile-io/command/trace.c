/* hotline trace: runs a command and writes the order in which it first called its functions. */
#include "command/commands.h"
#include "command/running.h"
#include "formats/traces_text.h"
#include "record/exact.h"
#include "support/cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "Usage: hotline trace -o FILE [OPTION...] -- COMMAND...\n"
    "       hotline trace -o FILE [OPTION...] --from DIR\n"
    "Runs COMMAND and writes, for each process, the order in which it first called its\n"
    "functions.  ldgen reads the result.  The command's input, output and status pass through.\n\n"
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
};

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
    hl_exact_traces(&running->run, &tracing->traces, tracing->weight, tracing->label);
    return tracing->traces.count ||
           hl_fail(&running->error, "%zu instrumented module%s loaded, but no call was traced",
                   running->modules, plural(running->modules));
}

/* A test suite can run thousands of processes that all do the same, so equal traces are folded. */
static bool save(struct tracing *tracing)
{
    struct running *running = &tracing->running;
    struct hl_traces *traces = &tracing->traces;
    size_t processes = traces->count, functions = traces->names.count;
    hl_traces_fold(traces);
    if (running_must_append(running) && !hl_traces_load(traces, running->output, &running->error))
        return false;
    hl_traces_sort(traces);
    if (!hl_traces_save(traces, running->output, &running->error))
        return false;
    hl_note("%zu function%s called in %zu process%s; %s has %zu trace%s", functions,
            plural(functions), processes, processes == 1 ? "" : "es", running->output,
            traces->count, plural(traces->count));
    return true;
}

/* Finds out before the run, and not after it, that the file holds something else. */
static bool check_appendable(struct running *running)
{
    struct hl_traces old = {0};
    bool readable =
        !running_has_old_output(running) || hl_traces_load(&old, running->output, &running->error);
    hl_traces_free(&old);
    return readable;
}

static bool trace(struct tracing *tracing)
{
    struct running *running = &tracing->running;
    if (!check_appendable(running))
        return false;
    if (running->command) {
        unsetenv(HOTLINE_NO_TRACES_VARIABLE);
        if (!running_prepare(running))
            return false;
        hl_launch_release(&running->launch);
    }
    if (!running_collect(running) || !running_check_selection(running))
        return false;
    if (!running->modules)
        return running_found_nothing(running);
    return take_exact_traces(tracing) && save(tracing);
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
    if (!status)
        status = running_take_command(running, argc, argv);
    if (!status && !trace(&tracing))
        status = hl_report(&running->error);
    hl_traces_free(&tracing.traces);
    return running_finish(running, status);
}
