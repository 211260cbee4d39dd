// Replay in GCC's early inliner.
//
// That inliner works bottom-up, so what it inlines into a function is there in every instance of
// the function.  Only the decisions that it made itself are replayed here, where they let the early
// optimisations see what they saw in the recorded build.  All others have to wait for top_down.cc,
// which can decide by context, and until then GCC's early inliner is kept from those calls.
#include "inline/decisions.h"
#include "inline/early_inliner.h"
#include "inline/replay_queries.h"

namespace hotline
{

namespace
{

enum class Action { inline_now, hold_back, leave_to_gcc };

Action action_for(cgraph_edge *call, hl_site site)
{
    if (is_mandatory(call))
        return Action::leave_to_gcc;
    if (hl_replay_refuses_later(compilation.replay, site,
                                identity_of(target_of(call)->decl).c_str()))
        return Action::hold_back;
    hl_advice advice = ask_replay(call, site);
    if (!advice.remark)
        return fallback_in(call->caller) == HL_FALLBACK_ORIGINAL ? Action::leave_to_gcc
                                                                 : Action::hold_back;
    bool early = advice.remark->inliner == HL_INLINER_EARLY && !advice.implied;
    return advice.inline_it && advice.whole_context && early && is_ready(call) ? Action::inline_now
                                                                               : Action::hold_back;
}

bool chooses_for_replay(cgraph_edge *call)
{
    hl_site site = site_of_call(call->call_stmt, cfun->decl);
    if (action_for(call, site) != Action::inline_now)
        return false;
    announce_inlined(call, site, HL_INLINER_REPLAY);
    return true;
}

} // namespace

void replay_early()
{
    if (!compilation.replay || !may_inline_early())
        return;
    cgraph_node *node = cgraph_node::get(cfun->decl);
    inline_mandatory_calls();
    while (inline_early(chooses_for_replay))
        continue;
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (action_for(call, site_of_call(call->call_stmt, node->decl)) == Action::hold_back)
            veto(call);
}

// Splitting moves most of a function into a part, and other compilers' remarks know of no parts.
bool may_split_function()
{
    return !compilation.replay ||
           !hl_replay_foreign_mention(compilation.replay, identity_of(cfun->decl).c_str());
}

} // namespace hotline
