// Says when a profile does less than its user expects.  A file that it does not cover is normal,
// and gets no note; a profile that does nothing for the whole program gets one.
#include "names.h"
#include "passes.h"

namespace hotline
{
namespace
{

// Under this share of the profile's counts, a program is probably not the one that was profiled.
const double least_share = 0.01;

struct Function {
    const hl_outline *outline;
    bool optimised, shared; // shared: inline or a template, so any program may have it
};
std::vector<Function> functions;

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

bool is_known(const hl_outline *outline)
{
    return outline->profile_name && hl_guide_records(guide, outline->profile_name).count;
}

struct Tally {
    size_t current = 0, never_ran = 0, stale = 0, lost = 0;
    size_t stale_probes = 0, matched_probes = 0;
    const char *first_stale = nullptr;

    void add(const hl_function_counts &counts)
    {
        const hl_fit &fit = counts.fit;
        if (fit.kind != HL_FIT_STALE && fit.kind != HL_FIT_LOST) {
            current++;
            never_ran += !counts.ran && fit.kind == HL_FIT_CURRENT;
            return;
        }
        if (!stale++)
            first_stale = fit.outline->identity;
        lost += fit.kind == HL_FIT_LOST;
        stale_probes += fit.outline->probes.count;
        matched_probes += fit.kind == HL_FIT_LOST ? 0 : fit.matched_probes;
    }
};

void name_if_unmatched(const hl_outline *outline, const hl_function_counts *counts)
{
    if (!counts)
        note("%s is not in the profile", outline->identity);
    else if (counts->fit.kind == HL_FIT_STALE || counts->fit.kind == HL_FIT_LOST)
        note("%s has changed: %zu of its %zu probes were matched%s", outline->identity,
             counts->fit.matched_probes, outline->probes.count,
             counts->fit.kind == HL_FIT_LOST ? ", too few to use" : "");
}

void report_missing_optimisation()
{
    size_t with_counts = std::count_if(functions.begin(), functions.end(), [](const Function &it) {
        return !it.optimised && is_known(it.outline) &&
               hl_guide_total(guide, it.outline->profile_name) > 0;
    });
    if (with_counts && !TREE_OPTIMIZATION(optimization_default_node)->x_optimize)
        note("the profile has counts for %zu function%s here, but does nothing without -O; add -O2",
             with_counts, plural(with_counts));
}

// Without -flto nothing sees the whole program, and a file that the profile lacks is normal.  But
// every program has a main, so another program's profile does cover that, and not what it calls.
void report_other_program()
{
    const hl_outline *main = hl_outline_by_identity(&outlines, hl_text_of("main"));
    if (!is_known(main) || !guide->profile->probe_based || flag_generate_lto)
        return;
    std::set<std::string> callees;
    HL_EACH(probe, main->probes)
        if (probe->callee)
            callees.insert(probe->callee);
    size_t others = 0;
    bool main_calls_one = false;
    for (auto [outline, optimised, shared] : functions) {
        if (outline == main || shared)
            continue;
        if (is_known(outline))
            return;
        others++;
        main_calls_one |= callees.count(outline->identity) != 0;
    }
    if (main_calls_one)
        note("%s covers main, but none of the %zu other function%s here: is it from another "
             "program?",
             option(HL_OPTION_PROFILE), others, plural(others));
}

void report_matches()
{
    bool verbose = option(HL_OPTION_VERBOSE);
    Tally tally;
    for (const Function &function : functions) {
        if (!function.optimised)
            continue;
        const hl_function_counts *counts = hl_guide_counts(guide, function.outline);
        if (counts)
            tally.add(*counts);
        if (verbose)
            name_if_unmatched(function.outline, counts);
    }
    if (verbose)
        note("the profile matched %zu of %zu functions: %zu current (%zu never ran), %zu stale",
             tally.current + tally.stale, functions.size(), tally.current, tally.never_ran,
             tally.stale);
    if (tally.stale)
        note("the profile is stale for %zu function%s (%s%s): %zu%% of their probes were matched, "
             "and %zu changed too much to use it",
             tally.stale, plural(tally.stale), tally.first_stale, tally.stale == 1 ? "" : ", ...",
             100 * tally.matched_probes / tally.stale_probes, tally.lost);
}

// A library or a second program of the same build may have few of the counts, but the profile then
// knows its functions.
void report_unused_counts()
{
    size_t known = 0;
    double used = 0;
    for (const Function &function : functions)
        if (is_known(function.outline)) {
            known++;
            used += hl_guide_total(guide, function.outline->profile_name);
        }
    double share = used / std::max(double(guide->profile->summary.total), 1.0);
    if (!functions.empty() && share < least_share && 2 * known <= functions.size())
        note("%s covers %zu of the %zu functions, with %.1f%% of its counts: is it from another "
             "program?",
             option(HL_OPTION_PROFILE), known, functions.size(), 100 * share);
}

bool is_same_profile(const ProfileUse &a, const ProfileUse &b)
{
    return a.exact == b.exact && a.summary.total == b.summary.total &&
           a.summary.max == b.summary.max && a.summary.hot_count == b.summary.hot_count &&
           (a.input_hash.empty() || b.input_hash.empty() || a.input_hash == b.input_hash);
}

// Returns how many objects the note was about.
template <class Test>
size_t note_objects(const std::vector<LinkedObject> &objects, const char *what, Test test)
{
    size_t count = std::count_if(objects.begin(), objects.end(), test);
    if (count)
        note("%zu of %zu objects (%s%s) %s compiled %s", count, objects.size(),
             std::find_if(objects.begin(), objects.end(), test)->name, count == 1 ? "" : ", ...",
             count == 1 ? "was" : "were", what);
    return count;
}

} // namespace

void list_functions_for_notes()
{
    std::set<const hl_outline *> seen;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
        if (seen.insert(outline_of(node->decl)).second)
            functions.push_back({outline_of(node->decl), opt_for_fn(node->decl, optimize) != 0,
                                 DECL_COMDAT(node->decl) || DECL_DECLARED_INLINE_P(node->decl)});
    std::reverse(functions.begin(), functions.end()); // to the order of the source
}

void report_annotation()
{
    if (!guide || is_link_time())
        return;
    auto was_dropped = [](const Function &function) { return !function.outline->probes.count; };
    functions.erase(std::remove_if(functions.begin(), functions.end(), was_dropped),
                    functions.end());
    if (has_counts() && !profile_use.summary.total)
        note("every count in %s is zero; record it again", option(HL_OPTION_PROFILE));
    report_missing_optimisation();
    report_other_program();
    report_matches();
}

// Counts are put on a function when its file is compiled, so a link cannot mend any of this.
void check_objects_against_profile(const std::vector<LinkedObject> &objects)
{
    if (!guide) {
        note_objects(
            objects,
            "with a profile, but the link has no profile=, so it cannot inline by it; give "
            "the link the same flags",
            [](const LinkedObject &object) { return object.profile.has_counts; });
        return;
    }
    size_t unfit =
        note_objects(objects, "without a profile; compile again with the link's flags",
                     [](const LinkedObject &object) { return !object.profile.given; }) +
        note_objects(objects,
                     "with another profile or other remarks than the link has; compile again with "
                     "the link's flags",
                     [](const LinkedObject &object) {
                         return object.profile.given &&
                                !is_same_profile(object.profile, profile_use);
                     });
    if (!unfit)
        report_unused_counts();
}

} // namespace hotline
