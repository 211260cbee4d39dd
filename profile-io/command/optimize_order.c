/* How `hotline optimize` orders functions.  It always writes an order for the largest program, but
   links with it only if ldgen predicts a real saving.  A small program fits in a few pages anyway,
   and its flags are then simpler.  An order is a bonus, so failing to get one is no failure of the
   run. */
#include "command/optimize.h"

#include "analysis/pages.h"
#include "cli/cli.h"
#include "optimize/journal.h"
#include "support/lines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EVALUATION "work/evaluation"

/* In pages of HL_DEFAULT_PAGE_SIZE, and as a share of those that are touched without the order. */
static const double least_saving = 8, least_share = 0.1;

struct prediction {
    double before, after;
};

/* Reads the tables of `ldgen --evaluate`.  That of the traces is preferred to that of the counts.
 */
static struct prediction read_prediction(struct hl_workspace *workspace)
{
    struct prediction traced = {0}, counted = {0};
    struct hl_input input;
    if (!hl_input_open(&input, hl_workspace_file(workspace, EVALUATION), &(struct hl_error){0}))
        return traced;
    struct hl_lines lines = hl_lines_of(&input);
    for (struct hl_text line, row; hl_lines_next(&lines, &line);) {
        if (!hl_text_take_until(&line, " ", &row))
            continue;
        double numbers[4];
        char *copy = hl_copy_text(line.start, line.length), *rest = copy;
        for (size_t i = 0; i < HL_LENGTH(numbers); i++)
            numbers[i] = strtod(rest, &rest);
        free(copy);
        if (numbers[0] != HL_DEFAULT_PAGE_SIZE)
            continue;
        if (hl_text_is(row, "original"))
            traced.before = numbers[1];
        else if (hl_text_is(row, "ldgen"))
            traced.after = numbers[1];
        else if (hl_text_is(row, "100%"))
            counted = (struct prediction){numbers[2], numbers[3]};
    }
    hl_input_close(&input);
    return traced.before ? traced : counted;
}

static bool has_own_layout(struct hl_workspace *workspace)
{
    struct hl_journal journal = hl_read_journal(workspace);
    bool has = false;
    HL_EACH(call, journal)
        has |= call->makes_program && call->has_own_layout;
    hl_journal_free(&journal);
    return has;
}

/* Returns ldgen's option for the traces, which is empty if there are none. */
static const char *trace_training(struct optimizer *optimizer, const char *program)
{
    struct hl_workspace *workspace = optimizer->workspace;
    const char *traces = hl_workspace_argument(workspace, TRACES_FILE);
    struct hl_job job = {
        .command = hl_workspace_text(workspace, "exec %s trace --binary %s -o %s -- /bin/sh -c %s",
                                     optimizer->hotline, program, traces,
                                     hl_workspace_quote(workspace, optimizer->train)),
        .drops_output = true,
        .activity = "tracing"};
    if (hl_job_run(workspace, &job))
        return hl_workspace_text(workspace, "--traces %s", traces);
    hl_workspace_remove(workspace, TRACES_FILE);
    return "";
}

bool find_order(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    const char *path = main_program(optimizer);
    if (!path)
        return true;
    const char *program = hl_workspace_quote(workspace, path);
    struct hl_job job = {
        .command = hl_workspace_text(workspace, "exec %s %s --profile %s --evaluate -o %s %s >%s",
                                     optimizer->ldgen, trace_training(optimizer, program),
                                     hl_workspace_argument(workspace, PROFILE_FILE),
                                     hl_workspace_argument(workspace, ORDER_FILE), program,
                                     hl_workspace_argument(workspace, EVALUATION)),
        .activity = "ordering"};
    if (!hl_job_run(workspace, &job)) {
        if (!hl_interruption())
            hl_note("the functions cannot be ordered; see %s/log", workspace->name);
        return true;
    }
    struct prediction pages = read_prediction(workspace);
    double saving = pages.before - pages.after;
    double kibibytes = HL_DEFAULT_PAGE_SIZE / 1024.0;
    const char *gain =
        hl_workspace_text(workspace, "%s touches %.0f KiB of code in place of %.0f", basename(path),
                          pages.after * kibibytes, pages.before * kibibytes);
    if (saving < least_saving || saving < least_share * pages.before) {
        dprintf(workspace->log, "The order is not worth using: with it, %s.\n", gain);
        return true;
    }
    if (has_own_layout(workspace)) {
        hl_note("leaving the functions unordered, as the build has a linker or script of its own");
        return true;
    }
    return hl_store_word(workspace, ORDER_FACT, gain, &optimizer->error);
}

bool drop_order(struct optimizer *optimizer, const char *reason)
{
    hl_note("leaving the functions unordered, as %s", reason);
    return hl_store_word(optimizer->workspace, STEPS_FACT, NULL, &optimizer->error) &&
           hl_store_word(optimizer->workspace, ORDER_FACT, NULL, &optimizer->error) &&
           link_again(optimizer) && keep_build(optimizer, OPTIMIZED);
}

bool apply_order(struct optimizer *optimizer)
{
    const char *gain = hl_load_word(optimizer->workspace, ORDER_FACT);
    if (!gain)
        return true;
    if (!link_again(optimizer))
        return !hl_interruption() && check_sources_unchanged(optimizer) &&
               drop_order(optimizer, "the build fails with the order");
    hl_note("ordered the functions, so that %s", gain);
    return keep_build(optimizer, ORDERED);
}
