/* hotline optimize: from a build command to a faster program, with the evidence.

   The work is a list of steps.  Each one leaves all that later ones need in the workspace, and can
   be run again from its start.  So a run goes on from the first step that is not done, if the steps
   before that would do the same again. */
#include "command/optimize.h"

#include "cli/cli.h"
#include "command/commands.h"
#include "model/identity.h"
#include "optimize/sources.h"
#include "optimize/tree.h"
#include "tracee/launch.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: hotline optimize --build COMMAND --train COMMAND [OPTION...] -o DIR\n"
    "Build a program, record a typical workload, build it again with that profile, and say how\n"
    "much faster it is.  The shell runs the commands, in this directory.  The build needs no\n"
    "change, but it has to compile everything: start it with 'make clean' if need be.\n\n"
    "  --build COMMAND         configures and builds the program, with optimisation\n"
    "  --train COMMAND         runs it on a typical workload; it may be run many times\n"
    "  --measure COMMAND       the workload to time (default: that of --train)\n"
    "  --test COMMAND          exits with 0 if the program is right\n"
    "  -o, --output DIR        gets the profile, the order, the report, the log and 'flags'\n"
    "  --option OPTION         a plugin option for the optimised build; may be repeated\n"
    "  --record-time SECONDS   begin no run of the training after this time (default: 60)\n"
    "  --measure-time SECONDS  likewise for timing, after its first 8 rounds (default: 60)\n\n"
    "The same command goes on after an interruption.  GCC repeats the result with $(cat "
    "DIR/flags).";

enum { DEFAULT_SECONDS = 60 };

static bool build_optimized(struct optimizer *optimizer)
{
    return hl_store_word(optimizer->workspace, ORDER_FACT, NULL, &optimizer->error) &&
           build_again(optimizer, BUILD_OPTIMIZED) && keep_build(optimizer, OPTIMIZED);
}

struct step {
    bool (*run)(struct optimizer *optimizer);
    const char *input; /* what it depends on, besides the steps before it */
};

typedef HL_ARRAY(const struct step) steps;

/* ---- Going on ---- */

static const char *digest_of(struct optimizer *optimizer, const struct step *step)
{
    const char *input = step->input ? step->input : "";
    return hl_workspace_text(optimizer->workspace, "%016" PRIx64, hl_guid(hl_text_of(input)));
}

static const char *inputs_of_build(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    const char *inputs = hl_workspace_text(workspace, HOTLINE_VERSION "\n%s\n%s\n%s",
                                           workspace->tree, workspace->path, optimizer->build);
    for (const char *const *name =
             (const char *const[]){"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", NULL};
         *name; name++)
        inputs = hl_workspace_text(workspace, "%s\n%s", inputs, getenv(*name) ? getenv(*name) : "");
    HL_EACH(wrapper, optimizer->wrappers)
        inputs = hl_workspace_text(workspace, "%s\n%s", inputs, wrapper->compiler);
    return inputs;
}

static bool can_go_on(struct optimizer *optimizer, steps all, hl_paths done)
{
    if (!done.count || done.count >= all.count)
        return false;
    for (size_t i = 0; i < done.count; i++)
        if (strcmp(done.items[i], digest_of(optimizer, &all.items[i])) != 0)
            return false;
    const char *changed = hl_find_edited_source(optimizer->workspace);
    changed = changed ? changed : hl_find_changed_program(optimizer->workspace);
    if (changed)
        hl_note("starting again, because %s has changed", shown_path(optimizer, changed));
    else
        hl_note("going on from the last run");
    return !changed;
}

/* A step that undoes the work of earlier ones clears STEPS_FACT first. */
static bool run_steps(struct optimizer *optimizer, steps all)
{
    struct hl_workspace *workspace = optimizer->workspace;
    hl_paths done = hl_load_fact(workspace, STEPS_FACT);
    bool ok = true;
    optimizer->owns_tree = can_go_on(optimizer, all, done);
    if (!optimizer->owns_tree) {
        hl_paths_free(&done);
        ok = hl_store_fact(workspace, STEPS_FACT, done, &optimizer->error) &&
             (ftruncate(workspace->log, 0) == 0 ||
              hl_fail_errno(&optimizer->error, "%s/log", workspace->name));
    }
    while (ok && done.count < all.count) {
        const struct step *step = &all.items[done.count];
        *HL_PUSH(done) = hl_format("%s", digest_of(optimizer, step));
        ok = step->run(optimizer) && !hl_interruption() &&
             hl_store_fact(workspace, STEPS_FACT, done, &optimizer->error);
    }
    hl_paths_free(&done);
    if (optimizer->owns_tree)
        hl_note_products(workspace, &(struct hl_error){0});
    return ok;
}

static bool find_tools(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        return hl_fail_errno(&optimizer->error, "cannot tell where hotline is installed");
    int folder = (int)(basename(self) - self);
    optimizer->hotline = hl_workspace_quote(workspace, self);
    optimizer->ldgen =
        hl_workspace_quote(workspace, hl_workspace_text(workspace, "%.*sldgen", folder, self));
    free(self);
    find_compilers(optimizer);
    return true;
}

static bool optimize(struct optimizer *optimizer)
{
    const struct step all[] = {
        {build_baseline, inputs_of_build(optimizer)},
        {sample_training, hl_workspace_text(optimizer->workspace, "%g %s", optimizer->record_time,
                                            optimizer->train)},
        {keep_baseline, optimizer->measure},
        {count_training, NULL},
        {build_optimized, optimizer->options},
        {find_order, NULL},
        {apply_order, NULL},
        {run_tests, optimizer->test},
        {judge, NULL},
    };
    hl_prepare_for_jobs();
    return run_steps(optimizer, (steps){all, HL_LENGTH(all)});
}

/* ---- Options ---- */

enum { BUILD = 256, TRAIN, MEASURE, TEST, OPTION, RECORD_TIME, MEASURE_TIME };

static const struct option options[] = {
    {"build", required_argument, NULL, BUILD},
    {"train", required_argument, NULL, TRAIN},
    {"measure", required_argument, NULL, MEASURE},
    {"test", required_argument, NULL, TEST},
    {"output", required_argument, NULL, 'o'},
    {"option", required_argument, NULL, OPTION},
    {"record-time", required_argument, NULL, RECORD_TIME},
    {"measure-time", required_argument, NULL, MEASURE_TIME},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static int take_command(const char **command, const char *name)
{
    if (*command || !*optarg)
        return hl_usage_error("--%s takes one command; join several with &&", name);
    *command = optarg;
    return HL_EXIT_OK;
}

static int take_option(struct optimizer *optimizer, int option, const char *name)
{
    switch (option) {
    case BUILD:
        return take_command(&optimizer->build, name);
    case TRAIN:
        return take_command(&optimizer->train, name);
    case MEASURE:
        return take_command(&optimizer->measure, name);
    case TEST:
        return take_command(&optimizer->test, name);
    case OPTION:
        optimizer->options = hl_workspace_text(optimizer->workspace, "%s %s", optimizer->options,
                                               hl_workspace_quote(optimizer->workspace, optarg));
        return HL_EXIT_OK;
    case RECORD_TIME:
        return hl_take_seconds(&optimizer->record_time, 0, "--record-time", optarg);
    case MEASURE_TIME:
        return hl_take_seconds(&optimizer->measure_time, 0, "--measure-time", optarg);
    default:
        return hl_usage_hint();
    }
}

int optimize_command(int argc, char **argv)
{
    /* Static, and never freed: they last as long as the process. */
    static struct hl_workspace workspace;
    static struct optimizer optimizer = {.options = "",
                                         .record_time = DEFAULT_SECONDS,
                                         .measure_time = DEFAULT_SECONDS,
                                         .workspace = &workspace};
    const char *directory = NULL;
    for (int option, index = 0; (option = getopt_long(argc, argv, "ho:", options, &index)) != -1;) {
        int status = HL_EXIT_OK;
        if (option == 'h')
            return puts(help), HL_EXIT_OK;
        if (option == 'o')
            directory = optarg;
        else if ((status = take_option(&optimizer, option, options[index].name)))
            return status;
    }
    if (optind < argc)
        return hl_usage_error("unexpected '%s'; put each command in quotes", argv[optind]);
    if (!optimizer.build || !optimizer.train)
        return hl_usage_error("no --%s command", optimizer.build ? "train" : "build");
    if (!directory || !*directory)
        return hl_usage_error("no directory for the results; give -o DIR");
    optimizer.measure = optimizer.measure ? optimizer.measure : optimizer.train;

    if (hl_workspace_open(&workspace, directory, &optimizer.error) && find_tools(&optimizer) &&
        optimize(&optimizer))
        return HL_EXIT_OK;
    hl_note("%s", hl_interruption() ? "interrupted; the same command goes on from here"
                                    : optimizer.error.message);
    if (hl_interruption())
        hl_launch_die_of(hl_interruption());
    return HL_EXIT_FAILURE;
}
