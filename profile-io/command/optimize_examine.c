/* What can be wrong with a build command, as the journal of its calls shows. */
#include "command/optimize.h"

#include "cli/cli.h"
#include "command/running.h"
#include "optimize/sources.h"
#include "optimize/tree.h"

static bool has_plugin(const struct optimizer *optimizer, const char *name)
{
    const struct hl_wrapper *wrapper = hl_wrapper_named(&optimizer->wrappers, name);
    return wrapper && wrapper->plugin;
}

/* Of the calls that compiled something. */
struct tally {
    const char *compiler, *other_compiler; /* one with a plugin, and one without */
    bool has_our_flags;
    size_t kept, optimised; /* of those whose output is still there */
};

static struct tally tally_of(const struct optimizer *optimizer, const struct hl_journal *journal)
{
    struct tally tally = {0};
    HL_EACH(call, *journal) {
        if (!call->compiles)
            continue;
        *(has_plugin(optimizer, call->wrapper) ? &tally.compiler : &tally.other_compiler) =
            call->wrapper;
        tally.has_our_flags |= call->has_our_flags;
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

/* Says so if the build linked more than `known` files of the tree without making them, and returns
   their number. */
static size_t note_old_files(struct optimizer *optimizer, const struct hl_journal *journal,
                             size_t known)
{
    struct hl_workspace *workspace = optimizer->workspace;
    struct hl_names old = {0};
    HL_EACH(input, journal->linked)
        if (hl_is_within(*input, workspace->tree) && !hl_is_from_build(workspace, *input))
            hl_names_add(&old, hl_text_of(*input));
    size_t count = old.count;
    if (count > known)
        hl_note("%zu linked file%s such as %s will gain nothing, as the build did not make "
                "%s; " START_CLEAN,
                count, plural(count), shown_path(optimizer, old.items[0]),
                count > 1 ? "them" : "it");
    hl_names_free(&old);
    return count;
}

static bool check_flags(struct tally tally, struct hl_error *error)
{
    if (tally.has_our_flags)
        return hl_fail(error, "the build has Hotline's flags already, so it is no baseline; take "
                              "them out of CC, CXX or wherever it gets them");
    if (tally.kept && !tally.optimised)
        return hl_fail(
            error, "the build does not optimise, and a profile does nothing without -O; add -O2, "
                   "or -DCMAKE_BUILD_TYPE=Release for CMake, or --buildtype=release for Meson");
    if (tally.other_compiler)
        hl_note("what %s compiles will gain nothing, as it has no plugin", tally.other_compiler);
    return true;
}

bool examine_first_build(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    struct hl_error *error = &optimizer->error;
    struct hl_journal journal = hl_read_journal(workspace);
    struct tally tally = tally_of(optimizer, &journal);
    bool ok =
        (tally.compiler || explain_no_compilation(optimizer, tally.other_compiler)) &&
        check_flags(tally, error) &&
        hl_store_number(workspace, OLD_FILES_FACT, note_old_files(optimizer, &journal, 0), error) &&
        hl_store_number(workspace, CALLS_FACT, hl_count_journal(workspace), error) &&
        hl_store_word(workspace, COMPILER_FACT, tally.compiler, error) &&
        hl_note_sources(workspace, &journal, error);
    hl_journal_free(&journal);
    return ok;
}

bool check_sources_unchanged(struct optimizer *optimizer)
{
    const char *edited = hl_find_edited_source(optimizer->workspace);
    return !edited || hl_fail(&optimizer->error,
                              "%s has changed since the baseline was built, so the builds cannot "
                              "be compared; run the command again",
                              shown_path(optimizer, edited));
}

bool examine_later_build(struct optimizer *optimizer)
{
    struct hl_workspace *workspace = optimizer->workspace;
    if (!check_sources_unchanged(optimizer))
        return false;
    struct hl_journal journal = hl_read_journal(workspace);
    bool ok = tally_of(optimizer, &journal).compiler ||
              hl_fail(&optimizer->error,
                      "the build compiled nothing when it was run again; " START_CLEAN);
    if (ok)
        note_old_files(optimizer, &journal, hl_load_number(workspace, OLD_FILES_FACT));
    hl_journal_free(&journal);
    return ok;
}
