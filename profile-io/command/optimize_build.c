/* The builds of `hotline optimize` and their flags. */
#include "command/optimize.h"

#include "cli/cli.h"
#include "command/flag_words.h"
#include "command/installation.h"
#include "optimize/tree.h"
#include "support/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    HL_EACH(wrapper, optimizer->wrappers) {
        const char *compiler = hl_workspace_quote(workspace, wrapper->compiler);
        char *plugin = plugin_directory(hl_workspace_text(workspace, "2>/dev/null %s", compiler),
                                        &(struct hl_error){0});
        wrapper->plugin = plugin ? hl_workspace_text(workspace, "%s", plugin) : NULL;
        free(plugin);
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
    const char *counting = hl_load_word(workspace, COUNTING_FACT);
    return hl_workspace_text(
        workspace, "%s %s %s%s", counting && !strcmp(counting, FAILS_WITH_PROBES) ? "" : "probes",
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

/* With -Wl,-T, GCC would link even when it is only asked for its version, or for a precompiled
 * header. */
static bool add_order(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    char *option = hl_format("-T%s", hl_workspace_file(workspace, ORDER_FILE));
    char *line = flag_line((flag_words){&option, 1}, &optimizer->error);
    bool ok = line;
    HL_EACH(wrapper, optimizer->wrappers)
        if (ok && wrapper->flags)
            wrapper->flags = hl_workspace_text(workspace, "%s %s", wrapper->flags, line);
    free(line);
    free(option);
    return ok;
}

/* Compilers that share a plugin share their flags.  Without `options`, none has any. */
static bool find_all_flags(struct optimizer *optimizer, const char *options)
{
    HL_EACH(wrapper, optimizer->wrappers) {
        wrapper->flags = NULL;
        if (!options || !wrapper->plugin)
            continue;
        for (struct hl_wrapper *earlier = optimizer->wrappers.items; earlier < wrapper; earlier++)
            if (earlier->plugin && !strcmp(earlier->plugin, wrapper->plugin))
                wrapper->flags = earlier->flags;
        if (!wrapper->flags && !find_flags(optimizer, wrapper, options))
            return false;
    }
    return true;
}

bool set_wrappers(struct optimizer *optimizer, enum build_kind kind)
{
    if (!find_all_flags(optimizer, kind == BUILD_PLAIN ? NULL : options_of(optimizer, kind)))
        return false;
    if (kind >= BUILD_OPTIMIZED && hl_load_word(optimizer->workspace, ORDER_FACT) &&
        !add_order(optimizer))
        return false;
    return hl_write_wrappers(optimizer->workspace, &optimizer->wrappers, &optimizer->error);
}

/* ---- Building ---- */

static size_t count_calls(void *workspace)
{
    return hl_count_journal(workspace);
}

static struct hl_job build_job(struct optimizer *optimizer, const char *activity)
{
    return (struct hl_job){.command = optimizer->build,
                           .environment = optimizer->wrappers.environment,
                           .activity = activity,
                           .unit = "compiler calls",
                           .count = count_calls,
                           .total = hl_load_number(optimizer->workspace, CALLS_FACT),
                           .data = optimizer->workspace};
}

/* Returns true also if the command fails; `job` says that. */
static bool try_build(struct optimizer *optimizer, enum build_kind kind, struct hl_job *job)
{
    struct hl_workspace *workspace = optimizer->workspace;
    struct hl_error *error = &optimizer->error;
    *job = build_job(optimizer, words[kind].activity);
    if ((optimizer->owns_tree && !hl_note_products(workspace, error)) ||
        !hl_begin_build(workspace, error))
        return false;
    optimizer->owns_tree = true;
    if ((kind == BUILD_OPTIMIZED && !hl_workspace_new_folder(workspace, REMARKS_FOLDER, error)) ||
        !set_wrappers(optimizer, kind))
        return false;
    hl_job_run(workspace, job);
    if (access(hl_workspace_file(workspace, HL_JOURNAL), F_OK) != 0)
        return hl_fail(error, "the build removed %s; give -o a directory that it leaves alone",
                       workspace->name);
    return hl_note_products(workspace, error) && !hl_interruption();
}

bool build_again(struct optimizer *optimizer, enum build_kind kind)
{
    struct hl_job job;
    if (!try_build(optimizer, kind, &job))
        return false;
    if (job.status)
        return hl_job_fail(optimizer->workspace, &job, words[kind].subject, &optimizer->error);
    if (!examine_later_build(optimizer))
        return false;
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
    hl_paths programs = hl_built_programs(workspace);
    bool ok =
        hl_begin_relink(workspace, &optimizer->error) && set_wrappers(optimizer, BUILD_OPTIMIZED);
    bool has_linked =
        ok && programs.count && hl_job_run(workspace, &job) && are_all_there(programs);
    hl_paths_free(&programs);
    return ok && !hl_interruption() &&
           (has_linked ? hl_note_products(workspace, &optimizer->error) &&
                             check_sources_unchanged(optimizer)
                       : build_again(optimizer, BUILD_OPTIMIZED));
}

/* Probes do not change the code, so one build is both recorded and timed.  If it fails after it has
   called the compiler, a plain one shows whether the probes are to blame.  The user's options for
   the plugin are tried first, since they are not needed until much later. */
bool build_baseline(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    struct hl_error *error = &optimizer->error;
    struct hl_job job;
    if (*optimizer->options && !find_all_flags(optimizer, optimizer->options))
        return false;
    if (!hl_store_word(workspace, CALLS_FACT, NULL, error) ||
        !hl_store_word(workspace, COUNTING_FACT, NULL, error) ||
        !try_build(optimizer, BUILD_WITH_PROBES, &job))
        return false;
    if (job.status && hl_count_journal(workspace) &&
        !(hl_store_word(workspace, COUNTING_FACT, FAILS_WITH_PROBES, error) &&
          try_build(optimizer, BUILD_PLAIN, &job)))
        return false;
    if (job.status)
        return hl_job_fail(workspace, &job, words[BUILD_PLAIN].subject, error);
    if (!examine_first_build(optimizer))
        return false;
    hl_note("%s in %.0f s", words[BUILD_WITH_PROBES].done, job.times.wall);
    return true;
}
