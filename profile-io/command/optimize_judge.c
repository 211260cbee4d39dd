/* The end of `hotline optimize`: whether the result is right, and whether it is faster.  A result
   that is wrong or slower does not stay in the tree. */
#include "command/optimize.h"

#include "binary/binary.h"
#include "cli/cli.h"
#include "optimize/race.h"
#include "optimize/tree.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- The programs ---- */

static off_t size_of(const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    return status.st_size;
}

static int largest_first(const void *left, const void *right)
{
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    return size_of(a) != size_of(b) ? HL_COMPARE(size_of(b), size_of(a)) : strcmp(a, b);
}

static const char *measured_command(const struct optimizer *optimizer)
{
    return optimizer->measure == optimizer->train ? "the training" : "the measured command";
}

bool check_programs_unchanged(struct optimizer *optimizer, const char *subject)
{
    const char *changed = hl_find_changed_program(optimizer->workspace);
    return !changed ||
           (hl_store_word(optimizer->workspace, STEPS_FACT, NULL, &optimizer->error) &&
            hl_fail(&optimizer->error, "%s replaces or removes %s; leave the building to --build",
                    subject, shown_path(optimizer, changed)));
}

static struct hl_job trial_job(const struct optimizer *optimizer)
{
    return (struct hl_job){.command = optimizer->measure,
                           .drops_output = true,
                           .activity = "trying the command to be timed"};
}

bool keep_baseline(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    struct hl_error *error = &optimizer->error;
    struct hl_job job = trial_job(optimizer);
    hl_paths programs = hl_built_programs(workspace);
    bool ok = hl_keep_programs_used_by(workspace, &job, &programs) ||
              hl_job_fail(workspace, &job, measured_command(optimizer), error);
    ok = ok && check_programs_unchanged(optimizer, measured_command(optimizer));
    if (ok && !programs.count)
        ok = hl_fail(error,
                     "%s ran no program that the build had linked through CC or CXX; check that it "
                     "names one by its path, or a copy that the training runs too",
                     measured_command(optimizer));
    HL_SORT(programs, largest_first);
    ok = ok && hl_keep_programs(workspace, BASELINE, programs, error) &&
         hl_store_fact(workspace, PROGRAMS_FACT, programs, error);
    hl_paths_free(&programs);
    return ok;
}

static const char *find_old_program(struct hl_workspace *workspace, hl_paths programs)
{
    HL_EACH(program, programs)
        if (!hl_is_from_build(workspace, *program))
            return *program;
    return NULL;
}

/* libtool may leave the link of a program to its first run. */
bool keep_build(struct optimizer *optimizer, const char *folder)
{
    struct hl_workspace *workspace = optimizer->workspace;
    struct hl_job job = trial_job(optimizer);
    hl_paths programs = hl_load_fact(workspace, PROGRAMS_FACT);
    if (find_old_program(workspace, programs))
        hl_job_run(workspace, &job);
    const char *old = find_old_program(workspace, programs);
    bool ok = (!old || hl_fail(&optimizer->error, "the build did not make %s again; " START_CLEAN,
                               shown_path(optimizer, old))) &&
              hl_note_products(workspace, &optimizer->error) &&
              hl_keep_programs(workspace, folder, programs, &optimizer->error);
    hl_paths_free(&programs);
    return ok;
}

const char *main_program(struct optimizer *optimizer)
{
    const char *path = hl_load_word(optimizer->workspace, PROGRAMS_FACT);
    struct hl_binary *binary = path ? hl_binary_open(path, &(struct hl_error){0}) : NULL;
    bool has_symbols = binary && hl_binary_with_section(binary, ".symtab");
    if (binary)
        hl_binary_close(binary);
    return has_symbols ? path : NULL;
}

/* ---- Harm ---- */

/* The tree then no longer has the build that the steps so far have made. */
static bool build_plainly(struct optimizer *optimizer)
{
    return hl_store_word(optimizer->workspace, STEPS_FACT, NULL, &optimizer->error) &&
           build_again(optimizer, BUILD_PLAIN);
}

/* For a command that has failed with the optimised program.  Always returns false. */
static bool find_culprit(struct optimizer *optimizer, struct hl_job *job, const char *subject)
{
    struct hl_workspace *workspace = optimizer->workspace;
    hl_job_fail(workspace, job, subject, &optimizer->error);
    if (hl_interruption() || hl_job_has_not_started(job))
        return false;
    hl_note("%s", optimizer->error.message);
    if (!build_plainly(optimizer))
        return false;
    if (!hl_job_run(workspace, job))
        return hl_fail(&optimizer->error, "%s fails without Hotline too", subject);
    return hl_fail(&optimizer->error,
                   "%s fails only with the profile, so the tree now has a build without it; "
                   "'hotline bisect' finds an inlining decision in %s/" REMARKS_FOLDER
                   " that is to blame",
                   subject, workspace->name);
}

/* The tests may have to be compiled, and that is done as for the program. */
bool run_tests(struct optimizer *optimizer)
{
    struct hl_job job = {.command = optimizer->test,
                         .environment = optimizer->wrappers.environment,
                         .activity = "testing"};
    if (!optimizer->test)
        return true;
    if (!set_wrappers(optimizer, BUILD_FINAL))
        return false;
    if (!hl_job_run(optimizer->workspace, &job))
        return find_culprit(optimizer, &job, "the test");
    hl_note("the test passed");
    return true;
}

/* ---- The verdict ---- */

static bool run_race(struct optimizer *optimizer, struct hl_race *race)
{
    struct hl_workspace *workspace = optimizer->workspace;
    if (hl_run_race(workspace, race, &optimizer->error))
        return true;
    if (race->job.status && race->running)
        return find_culprit(optimizer, &race->job, measured_command(optimizer));
    return race->job.status &&
           hl_job_fail(workspace, &race->job, measured_command(optimizer), &optimizer->error);
}

/* Returns the path as an argument, or nothing if there is nothing in that file or folder. */
static const char *input_for_report(struct hl_workspace *workspace, const char *path)
{
    hl_paths files = {0};
    off_t size = 0;
    hl_list_files(&files, path, "", &(struct hl_error){0});
    HL_EACH(file, files)
        size += size_of(*file);
    hl_paths_free(&files);
    return size ? hl_workspace_quote(workspace, path) : "";
}

static void write_report(struct optimizer *optimizer, const struct hl_race *race, size_t result)
{
    struct hl_workspace *workspace = optimizer->workspace;
    const char *inputs[] = {hl_workspace_file(workspace, PROFILE_FILE),
                            hl_workspace_file(workspace, REMARKS_FOLDER),
                            hl_workspace_file(workspace, TRACES_FILE),
                            hl_kept_program(workspace, BASELINE, race->programs, 0),
                            hl_kept_program(workspace, race->builds[result], race->programs, 0)};
    size_t count = HL_LENGTH(inputs) - (main_program(optimizer) ? 0 : 2);
    struct hl_job job = {.activity = "writing the report"};
    job.command = hl_workspace_text(workspace, "exec %s report -o %s", optimizer->hotline,
                                    hl_workspace_argument(workspace, REPORT_FILE));
    for (size_t i = 0; i < count; i++)
        job.command =
            hl_workspace_text(workspace, "%s %s", job.command,
                              input_for_report(workspace, shown_path(optimizer, inputs[i])));
    if (!hl_job_run(workspace, &job) && !hl_interruption())
        hl_note("the report could not be written in full; see %s/log", workspace->name);
}

static bool write_flags(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    const char *name = hl_load_word(workspace, COMPILER_FACT);
    const struct hl_wrapper *wrapper = name ? hl_wrapper_named(&optimizer->wrappers, name) : NULL;
    if (!wrapper)
        return hl_fail(&optimizer->error, "%s is damaged; remove it", workspace->name);
    return set_wrappers(optimizer, BUILD_FINAL) &&
           hl_workspace_write(workspace, FLAGS_FILE,
                              hl_workspace_text(workspace, "%s\n", wrapper->flags),
                              &optimizer->error);
}

static bool conclude(struct optimizer *optimizer, const struct hl_race *race, size_t result)
{
    struct hl_workspace *workspace = optimizer->workspace;
    struct hl_estimate saved = hl_time_saved(race, 0, result);
    struct hl_times before = hl_usual_times(race, 0);
    struct hl_user_time user_time = load_user_time(optimizer);
    /* Under noise, the median of the result's own times could contradict that of the pairs. */
    hl_note("timed %zu rounds: %.3g s before, %.3g s after%s", race->rounds.count, before.wall,
            before.wall * (1 - saved.median / 100),
            optimizer->measure == optimizer->train ? ", on the training's workload" : "");
    dprintf(workspace->log, "\nPercent saved: %.2f to %.2f\n", saved.low, saved.high);
    write_report(optimizer, race, result);
    if (!write_flags(optimizer))
        return false;
    if (hl_outcome_of(saved) == HL_SLOWER && !build_plainly(optimizer))
        return false;
    if (hl_outcome_of(saved) == HL_FASTER)
        hl_note("the faster build is in the tree, and GCC repeats it with $(cat %s/" FLAGS_FILE ")",
                workspace->name);
    if (access(hl_workspace_file(workspace, REPORT_FILE), F_OK) == 0)
        hl_note("%s/" REPORT_FILE " shows where the time goes, and what to try next",
                workspace->name);

    char *verdict = hl_verdict(saved, before, &user_time);
    const char *line = hl_workspace_text(workspace, "%s\n", verdict);
    free(verdict);
    return hl_workspace_write(workspace, VERDICT_FILE, line, &optimizer->error) &&
           fputs(line, stdout) >= 0;
}

/* An order mostly shortens a cold start, which these warm runs do not show.  So it stays unless it
   is seen to do harm. */
bool judge(struct optimizer *optimizer)
{
    enum { WITHOUT_ORDER = 1, WITH_ORDER };
    size_t result = hl_load_word(optimizer->workspace, ORDER_FACT) ? WITH_ORDER : WITHOUT_ORDER;
    struct hl_race race = {optimizer->measure,
                           hl_load_fact(optimizer->workspace, PROGRAMS_FACT),
                           {BASELINE, OPTIMIZED, ORDERED},
                           result + 1,
                           .seconds = optimizer->measure_time};
    bool ok = run_race(optimizer, &race);
    if (ok && result == WITH_ORDER &&
        hl_outcome_of(hl_time_saved(&race, WITHOUT_ORDER, WITH_ORDER)) == HL_SLOWER) {
        result = WITHOUT_ORDER;
        ok = drop_order(optimizer, "the order makes the program slower") && run_tests(optimizer);
    }
    ok = ok && conclude(optimizer, &race, result);
    free(race.rounds.items);
    hl_paths_free(&race.programs);
    return ok;
}
