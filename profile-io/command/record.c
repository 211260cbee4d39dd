/* hotline record: runs a command and writes its profile. */
#include "cli/cli.h"
#include "command/commands.h"
#include "command/merge_sum.h"
#include "command/record_sampled.h"
#include "command/record_shares.h"
#include "command/record_watch.h"
#include "formats/addresses.h"
#include "formats/file_kind.h"
#include "formats/profile_file.h"
#include "record/exact.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT_NAMES HL_PROFILE_FORMAT_NAMES ", " HL_BOLT_FORMAT_NAMES ", " HL_ADDRESSES_FORMAT_NAME

enum {
    OPTION_TO = FIRST_OWN_OPTION,
    OPTION_OVERHEAD,
    OPTION_LINES,
    OPTION_PID,
    OPTION_DURATION,
    OPTION_EVERY,
    OPTION_REPEAT,
    OPTION_FOLLOW
};
enum { DEFAULT_OVERHEAD = 3 };

static const char help[] =
    "Usage: hotline record -o FILE [OPTION...] -- COMMAND...\n"
    "       hotline record -o FILE [OPTION...] --pid PID[,PID...] --duration SECONDS\n"
    "       hotline record -o FILE [OPTION...] --from DIR\n"
    "Runs COMMAND and writes the profile of all its processes: exact from an instrumented build,\n"
    "and otherwise sampled, which needs probes or debug info.  The command's input, output and\n"
    "status pass through.  With --pid, samples running processes and their children instead.\n\n"
    "  -o, --output FILE       where to write the profile\n"
    "      --append            add to the profile in FILE, in its format unless --to is given\n"
    "      --to FORMAT         " FORMAT_NAMES "\n"
    "      --pid PID[,PID...]  join these processes, and leave them running afterwards\n"
    "      --duration SECONDS  stop sampling after this time\n"
    "      --every SECONDS     write the samples of each such window, to FILE.0001 and so on\n"
    "      --repeat N          run the command N times, or until it fails\n"
    "      --follow            go on while processes that the command has left are running\n"
    "      --overhead N        the percentage of the program's CPU time that sampling may cost "
    "(3)\n"
    "      --lines             write a line-based profile even if there are probes\n"
    "      --binary FILE       profile only this executable or library, of which a stripped copy "
    "may\n"
    "                          be running; may be repeated\n"
    "      --from DIR          run nothing; read what instrumented programs that were started "
    "with\n"
    "                          HOTLINE_RUN_DIR=DIR have counted so far\n";

struct recorder {
    struct watch watch; /* first, so that its callback finds the rest */
    struct running running;
    struct sampled_run sampled;
    enum hl_profile_format format;
    bool has_format; /* from --to */
    enum hl_bolt_format bolt_format;
    struct hl_profile *profile;
    char *subject, *window_path;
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

static void list_modules(const struct hl_run *run)
{
    struct shares shares = {0};
    HL_EACH(module, run->modules) {
        if (module->left_out)
            continue;
        uint64_t counts = 0;
        HL_EACH(function, module->functions)
            HL_EACH(probe, function->probes)
                counts = hl_saturating_add(counts, probe->count);
        add_share(&shares, module->object ? module->object->path : "an unnamed module", counts);
    }
    list_shares(&shares);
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
    list_modules(&running->run);
    hl_note("exact counts from %zu module%s: %zu of %zu function%s ran", running->modules,
            plural(running->modules), summary.functions_run, summary.functions,
            plural(summary.functions));
    return true;
}

static bool save_profile(void *data, const char *path, struct hl_error *error)
{
    const struct recorder *recorder = data;
    return hl_profile_save(recorder->profile, path, recorder->format, error);
}

static bool save_text_profile(void *data, const char *path, struct hl_error *error)
{
    const struct recorder *recorder = data;
    return hl_profile_save(recorder->profile, path, HL_PROFILE_TEXT, error);
}

static bool check_old_profile(void *data, const char *old, struct hl_error *error)
{
    const struct recorder *recorder = data;
    struct hl_input input;
    if (!hl_input_open(&input, old, error))
        return false;
    struct hl_profile *profile = hl_profile_parse_sum(&input, error);
    bool ok = profile;
    if (ok && !recorder->has_format && hl_file_kind_of(&input) == HL_FILE_PROFILE_BINARY)
        hl_note("%s will become extbinary, as Hotline only reads LLVM's plain binary format", old);
    hl_profile_free(profile);
    hl_input_close(&input);
    return ok;
}

static bool save_sum(void *data, const char *old, const char *path, struct hl_error *error)
{
    const struct recorder *recorder = data;
    struct hl_input input;
    if (!hl_input_open(&input, old, error))
        return false;
    struct hl_profile_style style = hl_profile_style_of(&input);
    if (recorder->has_format && recorder->format != style.format)
        style = (struct hl_profile_style){.format = recorder->format};
    struct hl_sum sum = {0};
    bool ok = add_file_to_sum(&sum, &input, 1, error);
    hl_input_close(&input);
    hl_sum_go_on(&sum);
    /* Exact counts have no time, and would decay as if they were as old as their binary. */
    if (sum.weighing.half_life && !recorder->profile->effort.ended)
        recorder->profile->effort.ended = time(NULL);
    ok = ok && hl_sum_add(&sum, recorder->profile, 1, "the added profile", error);
    struct hl_profile *result = ok ? result_of_sum(&sum, NULL, error) : NULL;
    ok = result && hl_profile_save_as(result, path, style, error);
    hl_profile_free(result);
    hl_sum_free(&sum);
    return ok;
}

static const struct result_kind profile_kind = {save_profile, save_text_profile, check_old_profile,
                                                save_sum};

static bool save(struct recorder *recorder)
{
    return running_save(&recorder->running, &profile_kind, recorder);
}

static bool save_samples(struct recorder *recorder)
{
    struct running *running = &recorder->running;
    if (recorder->watch.every && !running->append)
        running->output = recorder->window_path = next_window_path(running->output);
    if (recorder->sampled.for_bolt)
        return write_samples_for_bolt(&recorder->sampled, recorder->bolt_format);
    if (recorder->sampled.by_address)
        return write_addresses(&recorder->sampled);
    recorder->profile = hl_profile_new();
    return add_samples_to_profile(&recorder->sampled, recorder->profile) && save(recorder);
}

static bool save_window(struct watch *watch)
{
    return watch->run->saw_instrumented_code || save_samples((struct recorder *)watch);
}

/* A last window without samples is no failure if others had some. */
static bool save_last_samples(struct recorder *recorder)
{
    struct running *running = &recorder->running;
    if (recorder->sampled.sampling.follower.channels && !running_check_selection(running))
        return false;
    if (save_samples(recorder))
        return true;
    if (!recorder->watch.windows_saved || recorder->sampled.has_records)
        return false;
    hl_report(&running->error);
    return true;
}

/* When the duration is over, the samples do not wait for the command to end. */
static bool save_result(struct recorder *recorder)
{
    struct running *running = &recorder->running;
    const struct sampled_run *sampled = &recorder->sampled;
    if (running->command && !running->launch.ended && !sampled->saw_instrumented_code) {
        bool saved = save_last_samples(recorder);
        return running_collect(running) && saved;
    }
    if (!running_collect(running))
        return false;
    if (running->modules && !sampled->by_address) {
        leave_out_samples(&recorder->sampled);
        return running_check_selection(running) && take_exact_profile(recorder) && save(recorder);
    }
    if (running->joins && sampled->saw_instrumented_code)
        return hl_fail(
            &running->error,
            "%s: an instrumented program counts for itself; start it with " HOTLINE_RUN_DIR_VARIABLE
            " set, and read that with --from",
            sampled->subject);
    if (running->from || sampled->saw_instrumented_code)
        return running_check_selection(running) && running_found_nothing(running);
    return save_last_samples(recorder);
}

static bool record(struct recorder *recorder)
{
    struct running *running = &recorder->running;
    struct watch *watch = &recorder->watch;
    recorder->sampled.subject = recorder->subject =
        running->command ? hl_format("%s", running->command[0])
        : running->joins ? hl_format("process %d%s", watch->processes.items[0],
                                     watch->processes.count > 1 ? " and others" : "")
                         : NULL;
    running->could_follow = !watch->follows;
    setenv(HOTLINE_NO_TRACES_VARIABLE, "1", true);
    return running_check_appendable(running, &profile_kind, recorder) &&
           (running->from || (running->joins ? watch_processes(watch) : watch_command(watch))) &&
           save_result(recorder);
}

static int take_processes(struct recorder *recorder, const char *list)
{
    struct hl_text text = hl_text_of(list);
    uint64_t id;
    do {
        text = hl_text_trim(text);
        if (!hl_text_take_decimal(&text, &id) || !id || id > INT32_MAX)
            return hl_usage_error("--pid takes process ids with commas between them, not '%s'",
                                  list);
        *HL_PUSH(recorder->watch.processes) = (pid_t)id;
        text = hl_text_trim(text);
    } while (hl_text_take_prefix(&text, ",") || text.length);
    recorder->running.joins = true;
    return HL_EXIT_OK;
}

static int take_time(uint64_t *time, const char *option, const char *argument)
{
    double seconds;
    int status = hl_take_seconds(&seconds, 0.01, option, argument);
    if (status == HL_EXIT_OK)
        *time = (uint64_t)(seconds * 1e9);
    return status;
}

static int take_option(struct recorder *recorder, int option)
{
    struct sampled_run *sampled = &recorder->sampled;
    struct watch *watch = &recorder->watch;
    char *end;
    switch (option) {
    case OPTION_TO:
        recorder->has_format = true;
        recorder->sampled.for_bolt = hl_bolt_format_named(optarg, &recorder->bolt_format);
        sampled->by_address =
            recorder->sampled.for_bolt || !strcmp(optarg, HL_ADDRESSES_FORMAT_NAME);
        if (sampled->by_address || hl_profile_format_named(optarg, &recorder->format))
            return HL_EXIT_OK;
        return hl_usage_error("unknown format '%s'; try " FORMAT_NAMES, optarg);
    case OPTION_OVERHEAD:
        sampled->percent = strtod(optarg, &end);
        if (!end[*end == '%'] && sampled->percent >= 0.01 && sampled->percent <= 100)
            return HL_EXIT_OK;
        return hl_usage_error("--overhead takes a percentage from 0.01 to 100, not '%s'", optarg);
    case OPTION_PID:
        return take_processes(recorder, optarg);
    case OPTION_DURATION:
        watch->follows = true;
        return take_time(&watch->duration, "--duration", optarg);
    case OPTION_EVERY:
        return take_time(&watch->every, "--every", optarg);
    case OPTION_REPEAT:
        if (hl_text_to_decimal(hl_text_of(optarg), &watch->repeats) && watch->repeats)
            return HL_EXIT_OK;
        return hl_usage_error("--repeat takes a number of runs, not '%s'", optarg);
    case OPTION_FOLLOW:
        watch->follows = true;
        return HL_EXIT_OK;
    case OPTION_LINES:
        sampled->lines = true;
        return HL_EXIT_OK;
    default:
        return running_take_option(&recorder->running, option);
    }
}

static int check_options(const struct recorder *recorder)
{
    const struct running *running = &recorder->running;
    const struct watch *watch = &recorder->watch;
    if (recorder->sampled.for_bolt && (running->append || running->from))
        return hl_usage_error("a file for BOLT holds the samples of one run; "
                              "hotline merge adds such files up");
    if (recorder->sampled.by_address && (running->append || running->from))
        return hl_usage_error("a file of addresses holds the samples of one run; "
                              "hotline convert takes several");
    if (running->from && (running->joins || watch->follows || watch->every || watch->repeats))
        return hl_usage_error("--from reads an earlier run, and waits for nothing");
    if (running->joins && watch->repeats)
        return hl_usage_error("--repeat needs a command");
    if (watch->every && running->output && !strcmp(running->output, "-"))
        return hl_usage_error("--every needs a file's name to number");
    return HL_EXIT_OK;
}

int record_command(int argc, char **argv)
{
    static const struct option options[] = {
        RUNNING_LONG_OPTIONS,
        {"to", required_argument, NULL, OPTION_TO},
        {"overhead", required_argument, NULL, OPTION_OVERHEAD},
        {"lines", no_argument, NULL, OPTION_LINES},
        {"pid", required_argument, NULL, OPTION_PID},
        {"duration", required_argument, NULL, OPTION_DURATION},
        {"every", required_argument, NULL, OPTION_EVERY},
        {"repeat", required_argument, NULL, OPTION_REPEAT},
        {"follow", no_argument, NULL, OPTION_FOLLOW},
        {0},
    };
    struct recorder recorder = {
        .watch = {&recorder.sampled, .save_window = save_window},
        .sampled = {.running = &recorder.running, .percent = DEFAULT_OVERHEAD},
        .format = HL_PROFILE_TEXT};
    struct running *running = &recorder.running;
    int status = HL_EXIT_OK, option;
    while (!status &&
           (option = getopt_long(argc, argv, RUNNING_SHORT_OPTIONS, options, NULL)) > 0) {
        if (option == 'h') {
            fputs(help, stdout);
            return running_finish(running, HL_EXIT_OK);
        }
        status = take_option(&recorder, option);
    }
    if (!status)
        status = check_options(&recorder);
    if (!status)
        status = running_take_command(running, argc, argv);
    if (!status && !record(&recorder))
        status = hl_report(&running->error);
    if (recorder.profile)
        hl_profile_free(recorder.profile);
    free(recorder.watch.processes.items);
    free(recorder.subject);
    free(recorder.window_path);
    hl_sampling_free(&recorder.sampled.sampling);
    return running_finish(running, status);
}
