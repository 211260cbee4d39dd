/* hotline record: runs a command and writes its profile. */
#include "command/commands.h"
#include "command/running.h"
#include "formats/profile_file.h"
#include "record/exact.h"
#include "support/cli.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "Usage: hotline record -o FILE [OPTION...] -- COMMAND...\n"
    "       hotline record -o FILE [OPTION...] --from DIR\n"
    "Runs COMMAND and writes the profile of all its processes.  The command's input, output and\n"
    "status pass through.\n\n"
    "  -o, --output FILE  where to write the profile\n"
    "      --append       add to the profile in FILE\n"
    "      --to FORMAT    " HL_PROFILE_FORMAT_NAMES "\n"
    "      --binary FILE  profile only this executable or library; may be repeated\n"
    "      --from DIR     run nothing; read what instrumented programs that were started with\n"
    "                     HOTLINE_RUN_DIR=DIR have counted so far\n";

struct recorder {
    struct running running;
    enum hl_profile_format format;
    struct hl_profile *profile;
};

static void report_gaps(const struct hl_exact_summary *summary)
{
    if (summary->lost_calls)
        hl_note("the targets of %" PRIu64 " indirect call%s found no room; "
                "raise " HOTLINE_TARGET_SLOTS_VARIABLE,
                summary->lost_calls, plural(summary->lost_calls));
    if (summary->unnamed_calls)
        hl_note("%" PRIu64 " indirect call%s went to code without a symbol%s%s",
                summary->unnamed_calls, plural(summary->unnamed_calls),
                summary->unnamed_in ? ", most of them in " : "",
                summary->unnamed_in ? summary->unnamed_in : "");
    size_t conflicts = summary->conflicts.count;
    if (conflicts)
        hl_note("%zu name%s stood for different code, and the hottest was kept: %s%s", conflicts,
                plural(conflicts), summary->conflicts.items[0], conflicts > 1 ? " and others" : "");
}

static bool take_exact_profile(struct recorder *recorder)
{
    struct running *running = &recorder->running;
    struct hl_exact_summary summary;
    recorder->profile = hl_exact_profile(&running->run, &summary);
    report_gaps(&summary);
    free(summary.conflicts.items);
    if (!summary.functions_run)
        return hl_fail(&running->error, "%zu instrumented module%s loaded, but no function ran",
                       running->modules, plural(running->modules));
    hl_note("exact counts from %zu module%s: %zu of %zu function%s ran", running->modules,
            plural(running->modules), summary.functions_run, summary.functions,
            plural(summary.functions));
    return true;
}

static bool add_old_profile(struct recorder *recorder)
{
    struct running *running = &recorder->running;
    struct hl_profile *old = hl_profile_load(running->output, NULL, &running->error);
    if (!old)
        return false;
    struct hl_error reason;
    bool merged = hl_profile_merge(recorder->profile, old, 1, &reason);
    hl_profile_free(old);
    return merged ||
           hl_fail(&running->error, "%s: cannot append: %s", running->output, reason.message);
}

static bool save(struct recorder *recorder)
{
    struct running *running = &recorder->running;
    return (!running_must_append(running) || add_old_profile(recorder)) &&
           hl_profile_save(recorder->profile, running->output, recorder->format, &running->error);
}

/* Finds out before the run, and not after it, that the file holds something else. */
static bool check_appendable(struct running *running)
{
    if (!running_has_old_output(running))
        return true;
    struct hl_profile *old = hl_profile_load(running->output, NULL, &running->error);
    if (!old)
        return false;
    hl_profile_free(old);
    return true;
}

static bool record(struct recorder *recorder)
{
    struct running *running = &recorder->running;
    if (!check_appendable(running))
        return false;
    if (running->command) {
        setenv(HOTLINE_NO_TRACES_VARIABLE, "1", 1);
        if (!running_prepare(running))
            return false;
        hl_launch_release(&running->launch);
    }
    if (!running_collect(running) || !running_check_selection(running))
        return false;
    if (!running->modules)
        return running_found_nothing(running);
    return take_exact_profile(recorder) && save(recorder);
}

int record_command(int argc, char **argv)
{
    enum { OPTION_TO = FIRST_OWN_OPTION };
    static const struct option options[] = {
        RUNNING_LONG_OPTIONS,
        {"to", required_argument, NULL, OPTION_TO},
        {0},
    };
    struct recorder recorder = {.format = HL_PROFILE_TEXT};
    struct running *running = &recorder.running;
    int status = HL_EXIT_OK, option;
    while (!status && (option = getopt_long(argc, argv, RUNNING_SHORT_OPTIONS, options, NULL)) > 0)
        if (option == 'h') {
            fputs(help, stdout);
            return running_finish(running, HL_EXIT_OK);
        } else if (option != OPTION_TO) {
            status = running_take_option(running, option);
        } else if (!hl_profile_format_named(optarg, &recorder.format)) {
            status = hl_usage_error("unknown format '%s'; try " HL_PROFILE_FORMAT_NAMES, optarg);
        }
    if (!status)
        status = running_take_command(running, argc, argv);
    if (!status && !record(&recorder))
        status = hl_report(&running->error);
    if (recorder.profile)
        hl_profile_free(recorder.profile);
    return running_finish(running, status);
}
