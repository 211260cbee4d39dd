#include "inline/replay_queries.h"

#include "inline/decisions.h"

extern "C" {
#include "model/indirect_remarks.h"
}

namespace hotline
{

struct ReplayState {
    std::vector<bool> matched = std::vector<bool>(compilation.replayed_remarks.count);
    std::set<const hl_remark *> on_dead_calls;
    FunctionsByName defined; // in the unit, or at link time in the program
    unsigned refused = 0;
};

namespace
{

void mark_matched(const hl_remark *remark)
{
    matched_remarks()[remark - compilation.replayed_remarks.items] = true;
}

} // namespace

// This has to wait until the functions are known that the remarks may speak of.
void start_replay()
{
    if (!option(HL_OPTION_REPLAY) || flag_ltrans)
        return;
    hl_names identities = {};
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        compilation.replay_matches->defined.add(node->decl);
        hl_names_add(&identities, to_text(identity_of(node->decl)));
    }
    hl_update_paths(&compilation.replayed_remarks, &identities);
    hl_names_free(&identities);
    const unsigned *choices = compilation.settings.choices;
    compilation.replay = hl_replay_new(&compilation.replayed_remarks,
                                       hl_replay_scope(choices[HL_OPTION_REPLAY_SCOPE]),
                                       hl_replay_fallback(choices[HL_OPTION_REPLAY_FALLBACK]));
}

hl_advice ask_replay(cgraph_edge *call, hl_site site)
{
    if (!compilation.replay)
        return {};
    std::string root = clone_name_of(root_of(call->caller)->decl);
    auto ask_about = [&](cgraph_node *callee) {
        return hl_replay_advice(compilation.replay, root.c_str(), site,
                                identity_of(callee->decl).c_str());
    };
    hl_advice advice = ask_about(target_of(call));
    if (!advice.remark && target_of(call) != call->callee) // the remark may name the alias
        advice = ask_about(call->callee);
    if (advice.remark && !advice.implied)
        mark_matched(advice.remark);
    return advice;
}

hl_replay_fallback fallback_in(cgraph_node *root)
{
    return compilation.replay
               ? hl_replay_fallback_in(compilation.replay, identity_of(root->decl).c_str())
               : HL_FALLBACK_ORIGINAL;
}

// Without LTO, the remarks of other compilers often ask for a body from another file, so that case
// is mentioned only on request.
void refuse_remark(cgraph_edge *call, const hl_remark &remark, const char *reason)
{
    compilation.replay_matches->refused++;
    if (option(HL_OPTION_VERBOSE) || target_of(call)->definition)
        note("%s:%zu: refused to inline %s into %s: %s", remark.file, remark.line, remark.callee,
             remark.caller, reason);
}

void accept_remarks_on_dead_call(cgraph_edge *call)
{
    hl_replay_each_within(compilation.replay, clone_name_of(root_of(call->caller)->decl).c_str(),
                          site_of(call), [](const hl_remark *remark) {
                              mark_matched(remark);
                              compilation.replay_matches->on_dead_calls.insert(remark);
                          });
}

const std::set<const hl_remark *> &remarks_on_dead_calls()
{
    return compilation.replay_matches->on_dead_calls;
}

std::vector<bool> &matched_remarks()
{
    return compilation.replay_matches->matched;
}

// A remark about a function of another unit is left for that unit to report.  One that leaves an
// indirect call as it is has no direct call to match.
void report_replay()
{
    if (!compilation.replay)
        return;
    const ReplayState &state = *compilation.replay_matches;
    bool verbose = option(HL_OPTION_VERBOSE);
    unsigned ours = 0, unmatched = 0;
    for (size_t i = 0; i < compilation.replayed_remarks.count; i++) {
        const hl_remark &remark = compilation.replayed_remarks.items[i];
        if (!state.matched[i] &&
            (!state.defined.find(remark.caller) || hl_remark_is_indirect(&remark)))
            continue;
        ours++;
        unmatched += !state.matched[i];
        if (!state.matched[i] && verbose)
            note("%s:%zu: this remark matched no call of %s in %s", remark.file, remark.line,
                 remark.callee, remark.caller);
    }
    if (verbose)
        note("%u of %u remarks matched; replay inlined %u calls and refused %u", ours - unmatched,
             ours, inlined_by_replay(), state.refused);
    else if (unmatched)
        note("%u of %u remarks matched no call; the option 'verbose' lists them", unmatched, ours);
}

} // namespace hotline
