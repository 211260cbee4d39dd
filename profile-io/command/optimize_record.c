/* How `hotline optimize` gets its profile.  It samples one run of the training after another, until
   the recording is long enough.  Where that cannot work, or would take too long, it counts exactly.
 */
#include "command/optimize.h"

#include "analysis/convergence.h"
#include "cli/cli.h"
#include "command/record_summary.h"
#include "command/record_watch.h"
#include "formats/profile_file.h"
#include "optimize/programs.h"
#include "optimize/tree.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#define DRAFT "work/" PROFILE_FILE

/* Nobody waits for this program, so sampling may cost more than it would in production. */
enum { OVERHEAD_PERCENT = 10 };

/* The hot code is known after some hundreds of samples, but telling warm code from cold takes more.
   A program that gives under FEWEST_A_SECOND, in a trial of some seconds, is better counted. */
enum { ENOUGH_SAMPLES = 4000, USEFUL_SAMPLES = 1000, FEWEST_A_SECOND = 20, TRIAL_SECONDS = 3 };

/* Every compilation reads all of a text profile, but only its own part of an indexed one. */
enum { LARGEST_TEXT = 1 << 20 };

enum finding {
    WANTS_MORE,
    HAS_ENOUGH,
    IS_OUT_OF_TIME,
    RAN_OTHERS,
    IS_REFUSED,
    IS_STRIPPED,
    IS_RARE
};

static const char *const reasons_to_count[] = {
    [IS_REFUSED] = "the program cannot be sampled here",
    [IS_STRIPPED] = "the build strips the program",
    [IS_RARE] = "the training spends too little time in the program to be sampled",
};

/* Sampling takes over a process's signals and children, so it has one of its own.  This lies in
   memory that the two share. */
struct training {
    struct optimizer *optimizer;
    hl_paths programs; /* that the build has linked */
    enum finding finding;
    size_t samples, runs;
    double overlap;
    struct hl_user_time user_time;
    struct hl_error error; /* of ours, and not of the command */
};

/* ---- In the sampling process ---- */

struct file {
    size_t ticks;
    bool is_own; /* the build made it */
};

struct sampler {
    struct training *training;
    struct running running;
    struct sampled_run run;
    HL_ARRAY(struct file) files; /* by the number of an image */
    size_t files_examined, ticks_in_no_file, next_check;
    bool has_own, has_probes;
    double start;
};

static struct file *file_of(struct sampler *sampler, const struct hl_image *image)
{
    while (sampler->files.count <= image->number)
        (void)HL_PUSH(sampler->files);
    return &sampler->files.items[image->number];
}

static void count_tick(void *data, const struct hl_burst *burst)
{
    struct sampler *sampler = data;
    if (!burst->count) {
        sampler->ticks_in_no_file += burst->end == HL_END_NO_FILE;
        return;
    }
    const struct hl_image *image = burst->items[0].first.image;
    file_of(sampler, image)->ticks++;
    sampler->training->samples += sampler->run.sampling.sampled.items[image->number].object != NULL;
}

/* A copy of a program is known by the plugin's section or, if it was stripped, by its name. */
static bool is_copy(struct sampler *sampler, const struct hl_binary *binary)
{
    bool is_like_one = hl_binary_with_section(binary, HL_IDENTITY_SECTION);
    HL_EACH(program, sampler->training->programs)
        is_like_one |= !strcmp(basename(*program), basename(binary->path));
    return is_like_one && hl_is_from_build(sampler->training->optimizer->workspace, binary->path);
}

static void examine_files(struct sampler *sampler)
{
    struct training *training = sampler->training;
    const struct hl_images *images = &sampler->run.sampling.follower.images;
    while (sampler->files_examined < images->count) {
        const struct hl_image *image = images->items[sampler->files_examined++];
        const struct hl_binary *binary = image->binary;
        bool is_own =
            binary && (hl_paths_have(sampler->training->programs, binary->path) ||
                       (is_copy(sampler, binary) && hl_add_copy(training->optimizer->workspace,
                                                                binary->path, &training->error)));
        file_of(sampler, image)->is_own = is_own;
        sampler->has_own |= is_own;
        sampler->has_probes |= is_own && hl_best_source_map(binary) == HL_MAP_PROBES;
    }
}

static enum finding review(struct sampler *sampler, double elapsed)
{
    struct training *training = sampler->training;
    const struct hl_sampling *sampling = &sampler->run.sampling;
    examine_files(sampler);
    if (!sampling->follower.channels || (sampling->follower.losses.count && !training->samples))
        return IS_REFUSED;
    if (!sampler->has_probes)
        return sampler->has_own ? IS_STRIPPED : RAN_OTHERS;
    bool is_late = elapsed >= training->optimizer->record_time;
    if ((is_late || elapsed >= TRIAL_SECONDS) &&
        (double)training->samples < fmin(FEWEST_A_SECOND * elapsed, USEFUL_SAMPLES))
        return IS_RARE;
    if (!is_late && training->samples < sampler->next_check)
        return WANTS_MORE;
    sampler->next_check = training->samples + training->samples / 8;
    training->overlap = hl_convergence_of(&sampling->recording).overlap;
    return training->overlap >= HL_GOOD_OVERLAP ? HAS_ENOUGH
           : is_late                            ? IS_OUT_OF_TIME
                                                : WANTS_MORE;
}

static struct hl_user_time divide_user_time(struct sampler *sampler)
{
    const struct hl_images *images = &sampler->run.sampling.follower.images;
    size_t all = sampler->ticks_in_no_file, own = 0, most = all;
    const char *busiest = "generated code";
    for (size_t i = 0; i < sampler->files.count; i++) {
        struct file file = sampler->files.items[i];
        all += file.ticks;
        own += file.is_own ? file.ticks : 0;
        if (!file.is_own && file.ticks > most && images->items[i]->binary) {
            most = file.ticks;
            busiest = basename(images->items[i]->binary->path);
        }
    }
    struct hl_user_time time = {0};
    if (all >= FEWEST_A_SECOND) {
        time = (struct hl_user_time){(double)own / (double)all,
                                     .elsewhere = (double)most / (double)all};
        snprintf(time.file, sizeof time.file, "%s", busiest);
    }
    return time;
}

static bool wants_more(void *data)
{
    struct sampler *sampler = data;
    sampler->training->runs++;
    sampler->training->finding = review(sampler, hl_seconds() - sampler->start);
    return sampler->training->finding == WANTS_MORE;
}

static bool save_samples(struct sampler *sampler)
{
    struct running *running = &sampler->running;
    struct hl_profile *profile = hl_profile_new();
    bool ok = add_samples_to_profile(&sampler->run, profile) &&
              hl_profile_save(profile, running->output, HL_PROFILE_TEXT, &running->error);
    hl_profile_free(profile);
    return ok;
}

static int sample(void *data)
{
    struct training *training = data;
    struct optimizer *optimizer = training->optimizer;
    struct sampler sampler = {
        training,
        .running = {.output = hl_workspace_file(optimizer->workspace, DRAFT),
                    .command = (char *[]){"/bin/sh", "-c", (char *)optimizer->train, NULL}},
        .run = {&sampler.running, "the training", OVERHEAD_PERCENT}, .next_check = ENOUGH_SAMPLES,
        .start = hl_seconds()};
    struct running *running = &sampler.running;
    struct watch watch = {&sampler.run, .repeats = UINT64_MAX, .observe = count_tick,
                          .wants_more = wants_more, .data = &sampler};
    bool ok = watch_command(&watch) && running_collect(running);
    training->user_time = divide_user_time(&sampler);
    if (ok && training->finding == IS_REFUSED && !explain_no_records(&sampler.run))
        hl_report(&running->error);
    if (ok && (training->finding == HAS_ENOUGH || training->finding == IS_OUT_OF_TIME))
        ok = running->launch.status || save_samples(&sampler);
    if (!ok)
        training->error = running->error;
    return running_finish(running, HL_EXIT_OK);
}

/* ---- The steps ---- */

/* What came of the last profile goes, so that the directory never holds a mixture. */
static bool take_draft(struct optimizer *optimizer)
{
    static const char *const results[] = {FLAGS_FILE,  VERDICT_FILE, REPORT_FILE, ORDER_FILE,
                                          TRACES_FILE, OPTIMIZED,    ORDERED};
    struct hl_workspace *workspace = optimizer->workspace;
    const char *draft = hl_workspace_file(workspace, DRAFT);
    const char *path = hl_workspace_file(workspace, PROFILE_FILE);
    struct hl_profile *profile = hl_profile_load(draft, NULL, &optimizer->error);
    struct stat status;
    if (!profile || stat(draft, &status) != 0)
        return false;
    for (size_t i = 0; i < HL_LENGTH(results); i++)
        hl_workspace_remove(workspace, results[i]);
    rename(path, hl_workspace_file(workspace, PROFILE_FILE ".old"));
    bool ok = hl_profile_save(
        profile, path, status.st_size > LARGEST_TEXT ? HL_PROFILE_EXTBINARY : HL_PROFILE_TEXT,
        &optimizer->error);
    hl_profile_free(profile);
    hl_workspace_remove(workspace, DRAFT);
    return ok;
}

static size_t count_samples(void *data)
{
    const volatile struct training *training = data;
    return training->samples;
}

struct hl_user_time load_user_time(struct optimizer *optimizer)
{
    struct hl_user_time time = {.is_of_other_work =
                                    strcmp(optimizer->train, optimizer->measure) != 0};
    char *rest = (char *)hl_load_word(optimizer->workspace, USER_TIME_FACT);
    if (rest) {
        time.own = strtod(rest, &rest);
        time.elsewhere = strtod(rest, &rest);
        snprintf(time.file, sizeof time.file, "%s", rest + (*rest == ' '));
    }
    return time;
}

static bool take_finding(struct optimizer *optimizer, const struct training *training)
{
    struct hl_workspace *workspace = optimizer->workspace;
    const struct hl_user_time *time = &training->user_time;
    if (!hl_store_word(
            workspace, USER_TIME_FACT,
            hl_workspace_text(workspace, "%f %f %s", time->own, time->elsewhere, time->file),
            &optimizer->error))
        return false;
    if (training->finding == RAN_OTHERS)
        return hl_fail(&optimizer->error,
                       "the training ran no program that the build had compiled through CC or CXX; "
                       "check that --train names it by its path, and that --build makes it afresh");
    if (training->finding > RAN_OTHERS)
        return hl_store_word(workspace, COUNTING_FACT, reasons_to_count[training->finding],
                             &optimizer->error);
    hl_note("recorded %zu samples in %zu run%s of the training", training->samples, training->runs,
            plural(training->runs));
    if (training->finding == IS_OUT_OF_TIME)
        hl_note("they agree with an endless recording by about %.0f%%; a longer --record-time may "
                "gain more",
                floor(100 * training->overlap));
    return take_draft(optimizer);
}

bool sample_training(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    if (hl_load_word(workspace, COUNTING_FACT))
        return hl_store_word(workspace, USER_TIME_FACT, NULL, &optimizer->error);
    struct training *training =
        mmap(NULL, sizeof *training, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (training == MAP_FAILED)
        hl_out_of_memory();
    training->optimizer = optimizer;
    training->programs = hl_built_programs(workspace);
    struct hl_job job = {.command = optimizer->train,
                         .drops_output = true,
                         .function = sample,
                         .activity = "recording",
                         .unit = "samples",
                         .count = count_samples,
                         .data = training};
    bool ok = hl_keep_programs_used_by(workspace, &job, &training->programs) ||
              hl_job_fail(workspace, &job, "the training", &optimizer->error);
    if (ok && (*training->error.message || training->finding == WANTS_MORE))
        ok = hl_fail(&optimizer->error, "cannot record: %s",
                     *training->error.message ? training->error.message : "it was told to end");
    if (training->finding == RAN_OTHERS && training->programs.count)
        training->finding = IS_REFUSED; /* One of them did run, where sampling could not follow. */
    ok = ok && check_programs_unchanged(optimizer, "the training") &&
         hl_note_products(workspace, &optimizer->error) && take_finding(optimizer, training);
    hl_paths_free(&training->programs);
    munmap(training, sizeof *training);
    return ok;
}

bool count_training(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    const char *reason = hl_load_word(workspace, COUNTING_FACT);
    if (!reason)
        return true;
    hl_note("counting exactly, because %s", reason);
    struct hl_job job = {
        .command = hl_workspace_text(workspace, "exec %s record -o %s -- /bin/sh -c %s",
                                     optimizer->hotline, hl_workspace_argument(workspace, DRAFT),
                                     hl_workspace_quote(workspace, optimizer->train)),
        .drops_output = true,
        .activity = "counting"};
    return build_again(optimizer, BUILD_INSTRUMENTED) &&
           (hl_job_run(workspace, &job) ||
            hl_job_fail(workspace, &job, "counting the training", &optimizer->error)) &&
           take_draft(optimizer);
}
