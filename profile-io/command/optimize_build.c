/* The builds of `hotline optimize`, and what can be wrong with a build command. */
#include "command/optimize.h"

#include "cli/cli.h"
#include "command/installation.h"
#include "command/running.h"
#include "optimize/tree.h"
#include "support/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define START_CLEAN "start --build with a command that cleans, such as 'make clean'"

static const struct build_words {
    const char *activity, *subject, *done;
} words[] = {
    [BUILD_PLAIN] = {"building without Hotline", "the build", "built it without Hotline"},
    [BUILD_WITH_PROBES] = {"building the baseline", "the build", "built the baseline"},
    [BUILD_INSTRUMENTED] = {"building with counters", "the build with counters",
                            "built it with counters"},
    [BUILD_OPTIMIZED] = {"building with the profile", "the build with the profile",
                         "built it with the profile"},
};

const char *shown_path(const struct optimizer *optimizer, const char *path)
{
    const char *tree = optimizer->workspace->tree;
    size_t length = strlen(tree);
    return hl_is_within(path, tree) && path[length] == '/' ? path + length + 1 : path;
}

/* ---- Flags ---- */

void find_compilers(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    optimizer->wrappers = hl_find_compilers(workspace);
    optimizer->plugins = HL_NEW(const char *, optimizer->wrappers.count);
    for (size_t i = 0; i < optimizer->wrappers.count; i++) {
        const char *compiler = hl_workspace_quote(workspace, optimizer->wrappers.items[i].compiler);
        optimizer->plugins[i] = plugin_directory(
            hl_workspace_text(workspace, "2>/dev/null %s", compiler), &(struct hl_error){0});
    }
}

static const char *option_for(struct hl_workspace *workspace, const char *name, const char *file)
{
    return hl_workspace_quote(
        workspace, hl_workspace_text(workspace, "%s=%s", name, hl_workspace_file(workspace, file)));
}

/* Probes stay in the result, so that it can be checked against the profile, and recorded in turn.
 */
static const char *options_of(struct optimizer *optimizer, enum build_kind kind)
{
    struct hl_workspace *workspace = optimizer->workspace;
    if (kind == BUILD_WITH_PROBES || kind == BUILD_INSTRUMENTED)
        return kind == BUILD_WITH_PROBES ? "probes" : "instrument";
    return hl_workspace_text(
        workspace, "%s %s %s%s", hl_load_word(workspace, COUNTING_FACT) ? "" : "probes",
        option_for(workspace, "profile", PROFILE_FILE),
        kind == BUILD_OPTIMIZED ? option_for(workspace, "remarks", REMARKS_FOLDER) : "",
        optimizer->options);
}

static bool find_flags(struct optimizer *optimizer, struct hl_wrapper *wrapper, const char *options)
{
    struct hl_workspace *workspace = optimizer->workspace;
    const char *compiler = hl_workspace_quote(workspace, wrapper->compiler);
    char *flags =
        hl_command_output(hl_workspace_text(workspace, "%s flags --cc %s %s", optimizer->hotline,
                                            hl_workspace_quote(workspace, compiler), options),
                          &optimizer->error);
    if (!flags)
        return hl_fail(&optimizer->error, "there are no flags for %s", wrapper->compiler);
    wrapper->flags = hl_workspace_text(workspace, "%s", flags);
    free(flags);
    return true;
}

/* Compilers that share a plugin share their flags. */
bool set_wrappers(struct optimizer *optimizer, enum build_kind kind)
{
    struct hl_wrapper *wrappers = optimizer->wrappers.items;
    const char **plugins = optimizer->plugins;
    for (size_t i = 0; i < optimizer->wrappers.count; i++) {
        wrappers[i].flags = NULL;
        if (kind == BUILD_PLAIN || !plugins[i])
            continue;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (plugins[earlier] && !strcmp(plugins[earlier], plugins[i]))
                wrappers[i].flags = wrappers[earlier].flags;
        if (!wrappers[i].flags && !find_flags(optimizer, &wrappers[i], options_of(optimizer, kind)))
            return false;
    }
    struct hl_workspace *workspace = optimizer->workspace;
    if (kind >= BUILD_OPTIMIZED && hl_load_word(workspace, ORDER_FACT))
        HL_EACH(wrapper, optimizer->wrappers)
            if (wrapper->flags)
                wrapper->flags = hl_workspace_text(
                    workspace, "%s -T%s", wrapper->flags,
                    hl_workspace_quote(workspace, hl_workspace_file(workspace, ORDER_FILE)));
    return hl_write_wrappers(optimizer->workspace, &optimizer->wrappers, &optimizer->error);
}

/* ---- Building ---- */

static size_t count_calls(void *workspace)
{
    return hl_count_journal(workspace);
}

static struct hl_job build_job(struct optimizer *optimizer, const char *activity)
{
    const char *calls = hl_load_word(optimizer->workspace, CALLS_FACT);
    return (struct hl_job){.command = optimizer->build,
                           .environment = optimizer->wrappers.environment,
                           .activity = activity,
                           .unit = "compiler calls",
                           .count = count_calls,
                           .total = calls ? strtoul(calls, NULL, 10) : 0,
                           .data = optimizer->workspace};
}

static bool note_programs(struct optimizer *optimizer)
{
    hl_paths programs = hl_built_programs(optimizer->workspace);
    bool ok = hl_store_fact(optimizer->workspace, BUILT_FACT, programs, &optimizer->error);
    hl_paths_free(&programs);
    return ok;
}

/* Returns true also if the command fails; `job` says that. */
static bool try_build(struct optimizer *optimizer, enum build_kind kind, struct hl_job *job)
{
    struct hl_workspace *workspace = optimizer->workspace;
    struct hl_error *error = &optimizer->error;
    *job = build_job(optimizer, words[kind].activity);
    if (!hl_store_word(workspace, BUILT_FACT, NULL, error) || !hl_begin_build(workspace, error) ||
        (kind == BUILD_OPTIMIZED && !hl_workspace_new_folder(workspace, REMARKS_FOLDER, error)) ||
        !set_wrappers(optimizer, kind))
        return false;
    bool has_built = hl_job_run(workspace, job);
    if (access(hl_workspace_file(workspace, HL_JOURNAL), F_OK) != 0)
        return hl_fail(error, "the build removed %s; give -o a directory that it leaves alone",
                       workspace->name);
    return hl_end_build(workspace, error) && !hl_interruption() &&
           (!has_built || note_programs(optimizer));
}

bool build_again(struct optimizer *optimizer, enum build_kind kind)
{
    struct hl_job job;
    if (!try_build(optimizer, kind, &job))
        return false;
    if (job.status)
        return hl_job_fail(optimizer->workspace, &job, words[kind].subject, &optimizer->error);
    hl_note("%s in %.0f s", words[kind].done, job.times.wall);
    return true;
}

static bool are_all_there(hl_paths programs)
{
    HL_EACH(program, programs)
        if (access(*program, F_OK) != 0)
            return false;
    return programs.count;
}

/* Not every build command can run in a tree that is built, and libtool does not miss its libraries.
 */
bool link_again(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    struct hl_job job = build_job(optimizer, "linking again");
    job.count = NULL;
    hl_paths programs = hl_load_fact(workspace, BUILT_FACT);
    bool ok = hl_store_word(workspace, BUILT_FACT, NULL, &optimizer->error) &&
              hl_begin_relink(workspace, &optimizer->error) &&
              set_wrappers(optimizer, BUILD_OPTIMIZED);
    bool has_linked =
        ok && programs.count && hl_job_run(workspace, &job) && are_all_there(programs);
    hl_paths_free(&programs);
    return ok && !hl_interruption() &&
           (has_linked ? note_programs(optimizer) : build_again(optimizer, BUILD_OPTIMIZED));
}

/* ---- The first build ---- */

static bool has_plugin(const struct optimizer *optimizer, const char *name)
{
    const struct hl_wrapper *wrapper = hl_wrapper_named(&optimizer->wrappers, name);
    return wrapper && optimizer->plugins[wrapper - optimizer->wrappers.items];
}

/* Of the calls that compiled something. */
struct tally {
    const char *compiler, *other_compiler; /* one with a plugin, and one without */
    size_t kept, optimised;                /* of those whose output is still there */
};

static struct tally tally_of(const struct optimizer *optimizer, const struct hl_journal *journal)
{
    struct tally tally = {0};
    HL_EACH(call, *journal) {
        if (!call->compiles)
            continue;
        *(has_plugin(optimizer, call->wrapper) ? &tally.compiler : &tally.other_compiler) =
            call->wrapper;
        tally.kept += call->output != NULL;
        tally.optimised += call->output && call->is_optimised;
    }
    return tally;
}

static bool explain_no_compilation(struct optimizer *optimizer, const char *other_compiler)
{
    struct hl_error *error = &optimizer->error;
    const struct hl_wrapper *other =
        other_compiler ? hl_wrapper_named(&optimizer->wrappers, other_compiler) : NULL;
    if (other)
        return hl_fail(error,
                       "the build compiles with %s, for which Hotline has no plugin; "
                       "'hotline flags --cc %s' says why",
                       other->compiler, other->name);
    const char *made = hl_find_new_code(optimizer->workspace);
    if (made)
        return hl_fail(error,
                       "the build ignores CC and CXX, and made %s with a compiler of its own "
                       "choice; have it call GCC as $CC or as plain gcc, or if it was configured "
                       "earlier, configure it afresh as part of --build",
                       shown_path(optimizer, made));
    return hl_fail(error, "the build compiled nothing; if it is up to date, " START_CLEAN);
}

static void note_gaps(struct optimizer *optimizer, const struct hl_journal *journal,
                      struct tally tally)
{
    struct hl_workspace *workspace = optimizer->workspace;
    struct hl_names old = {0};
    HL_EACH(input, journal->linked)
        if (hl_is_within(*input, workspace->tree) && !hl_is_from_build(workspace, *input))
            hl_names_add(&old, hl_text_of(*input));
    if (old.count)
        hl_note("%zu linked file%s such as %s will gain nothing, as the build did not make "
                "%s; " START_CLEAN,
                old.count, plural(old.count), shown_path(optimizer, old.items[0]),
                old.count > 1 ? "them" : "it");
    if (tally.other_compiler)
        hl_note("what %s compiles will gain nothing, as it has no plugin", tally.other_compiler);
    hl_names_free(&old);
}

static bool examine_build(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    struct hl_journal journal = hl_read_journal(workspace);
    struct tally tally = tally_of(optimizer, &journal);
    bool ok = tally.compiler || explain_no_compilation(optimizer, tally.other_compiler);
    if (ok && tally.kept && !tally.optimised)
        ok = hl_fail(&optimizer->error,
                     "the build does not optimise, and a profile does nothing without -O; add -O2, "
                     "or -DCMAKE_BUILD_TYPE=Release for CMake, or --buildtype=release for Meson");
    if (ok)
        note_gaps(optimizer, &journal, tally);
    hl_journal_free(&journal);
    const char *calls = hl_workspace_text(workspace, "%zu", hl_count_journal(workspace));
    return ok && hl_store_word(workspace, COMPILER_FACT, tally.compiler, &optimizer->error) &&
           hl_store_word(workspace, CALLS_FACT, calls, &optimizer->error);
}

/* Probes do not change the code, so one build is both recorded and timed.  If it fails after it has
   called the compiler, a plain one shows whether the probes are to blame.  The user's options for
   the plugin are tried first, since they are not needed until much later. */
bool build_baseline(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    struct hl_error *error = &optimizer->error;
    struct hl_job job;
    for (size_t i = 0; *optimizer->options && i < optimizer->wrappers.count; i++)
        if (optimizer->plugins[i] &&
            !find_flags(optimizer, &optimizer->wrappers.items[i], optimizer->options))
            return false;
    if (!hl_store_word(workspace, CALLS_FACT, NULL, error) ||
        !hl_store_word(workspace, COUNTING_FACT, NULL, error) ||
        !try_build(optimizer, BUILD_WITH_PROBES, &job))
        return false;
    if (job.status && hl_count_journal(workspace) &&
        !(hl_store_word(workspace, COUNTING_FACT, "the build fails with probes", error) &&
          try_build(optimizer, BUILD_PLAIN, &job)))
        return false;
    if (job.status)
        return hl_job_fail(workspace, &job, words[BUILD_PLAIN].subject, error);
    if (!examine_build(optimizer))
        return false;
    hl_note("%s in %.0f s", words[BUILD_WITH_PROBES].done, job.times.wall);
    return true;
}
