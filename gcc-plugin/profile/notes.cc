// Says when a profile does less than its user expects.  A file that it does not cover is normal,
// and gets no note; a profile that does nothing for the whole program gets one.
#include "profile/profile.h"

namespace hotline
{
namespace
{

// Under this share of the profile's counts, a program is probably not the one that was profiled.
const double least_share = 0.01;

struct Function {
    const hl_probe_cfg *cfg;
    bool optimised;
    bool shared; // inline or a template, so any program may have it
};

} // namespace

struct NotesState {
    std::vector<Function> functions; // of the unit, or at link time of the program
};

namespace
{

std::vector<Function> &functions()
{
    return compilation.notes->functions;
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

bool is_known(const hl_probe_cfg *cfg)
{
    return cfg->profile_name && hl_loader_records(compilation.loader, cfg->profile_name).count;
}

struct Tally {
    size_t matched = 0, never_ran = 0, stale = 0, unmatched = 0;
    size_t stale_probes = 0, matched_probes = 0;
    const char *first_stale = nullptr;

    void add(const hl_function_counts &counts)
    {
        const hl_profile_match &match = counts.match;
        if (!hl_profile_match_is_outdated(&match)) {
            matched++;
            never_ran += !counts.all.total && match.kind == HL_PROFILE_MATCHED;
            return;
        }
        if (!stale++)
            first_stale = match.cfg->identity;
        unmatched += match.kind == HL_PROFILE_UNMATCHED;
        stale_probes += match.cfg->probes.count;
        matched_probes += match.kind == HL_PROFILE_UNMATCHED ? 0 : match.matched_probes;
    }
};

void name_if_unmatched(const hl_probe_cfg *cfg, const hl_function_counts *counts)
{
    if (!counts)
        note("%s is not in the profile", cfg->identity);
    else if (hl_profile_match_is_outdated(&counts->match))
        note("%s has changed: %zu of its %zu probes were matched%s", cfg->identity,
             counts->match.matched_probes, cfg->probes.count,
             counts->match.kind == HL_PROFILE_UNMATCHED ? ", too few to use" : "");
}

void report_missing_optimisation()
{
    size_t with_counts =
        std::count_if(functions().begin(), functions().end(), [](const Function &it) {
            return !it.optimised && is_known(it.cfg) &&
                   hl_loader_total(compilation.loader, it.cfg->profile_name) > 0;
        });
    if (with_counts && !TREE_OPTIMIZATION(optimization_default_node)->x_optimize)
        note("the profile has counts for %zu function%s here, but does nothing without -O; add -O2",
             with_counts, plural(with_counts));
}

// Without -flto nothing sees the whole program, and a file that the profile lacks is normal.  But
// every program has a main, so another program's profile does cover that, and not what it calls.
void report_other_program()
{
    const hl_probe_cfg *main = hl_probe_cfg_by_identity(&compilation.cfgs, hl_text_of("main"));
    if (!is_known(main) || !compilation.loader->profile->probe_based || flag_generate_lto)
        return;
    std::set<std::string> callees;
    HL_EACH(probe, main->probes)
        if (probe->callee)
            callees.insert(probe->callee);
    size_t others = 0;
    bool main_calls_one = false;
    for (auto [cfg, optimised, shared] : functions()) {
        if (cfg == main || shared)
            continue;
        if (is_known(cfg))
            return;
        others++;
        main_calls_one |= callees.count(cfg->identity) != 0;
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
    for (const Function &function : functions()) {
        if (!function.optimised)
            continue;
        const hl_function_counts *counts = hl_loader_counts(compilation.loader, function.cfg);
        if (counts)
            tally.add(*counts);
        if (verbose)
            name_if_unmatched(function.cfg, counts);
    }
    if (verbose)
        note("the profile matched %zu of %zu functions: %zu current (%zu never ran), %zu stale",
             tally.matched + tally.stale, functions().size(), tally.matched, tally.never_ran,
             tally.stale);
    if (tally.stale)
        note("the profile is stale for %zu function%s (%s%s): %zu%% of their probes were matched, "
             "and %zu changed too much to use it",
             tally.stale, plural(tally.stale), tally.first_stale, tally.stale == 1 ? "" : ", ...",
             100 * tally.matched_probes / tally.stale_probes, tally.unmatched);
}

// A library or a second program of the same build may have few of the counts, but the profile then
// knows its functions.
void report_unused_counts()
{
    size_t known = 0;
    double used = 0;
    for (const Function &function : functions())
        if (is_known(function.cfg)) {
            known++;
            used += hl_loader_total(compilation.loader, function.cfg->profile_name);
        }
    double share = used / std::max(double(compilation.loader->profile->summary.total), 1.0);
    if (!functions().empty() && share < least_share && 2 * known <= functions().size())
        note("%s covers %zu of the %zu functions, with %.1f%% of its counts: is it from another "
             "program?",
             option(HL_OPTION_PROFILE), known, functions().size(), 100 * share);
}

bool is_same_profile(const ProfileInfo &a, const ProfileInfo &b)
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
    std::set<const hl_probe_cfg *> seen;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
        if (seen.insert(probe_cfg_of(node->decl)).second)
            functions().push_back({probe_cfg_of(node->decl), opt_for_fn(node->decl, optimize) != 0,
                                   DECL_COMDAT(node->decl) || DECL_DECLARED_INLINE_P(node->decl)});
    std::reverse(functions().begin(), functions().end()); // to the order of the source
}

void report_annotation()
{
    if (!compilation.loader || is_link_time())
        return;
    auto was_dropped = [](const Function &function) { return !function.cfg->probes.count; };
    functions().erase(std::remove_if(functions().begin(), functions().end(), was_dropped),
                      functions().end());
    if (has_counts() && !compilation.profile.summary.total)
        note("every count in %s is zero; record it again", option(HL_OPTION_PROFILE));
    report_missing_optimisation();
    report_other_program();
    report_matches();
}

// Counts are put on a function when its file is compiled, so a link can only point these cases out.
void check_objects_against_profile(const std::vector<LinkedObject> &objects)
{
    if (!compilation.loader) {
        note_objects(
            objects,
            "with a profile, but the link has no profile=, so it cannot inline by it; give "
            "the link the same flags",
            [](const LinkedObject &object) { return object.profile.has_counts; });
        return;
    }
    size_t mismatched =
        note_objects(objects, "without a profile; compile again with the link's flags",
                     [](const LinkedObject &object) { return !object.profile.given; }) +
        note_objects(objects,
                     "with another profile or other remarks than the link has; compile again with "
                     "the link's flags",
                     [](const LinkedObject &object) {
                         return object.profile.given &&
                                !is_same_profile(object.profile, compilation.profile);
                     });
    if (!mismatched)
        report_unused_counts();
}

} // namespace hotline
