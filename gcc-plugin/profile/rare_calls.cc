// Keeps GCC's inliner from treating calls that training missed, or seldom made, worse than it
// would without a profile.  prior.cc does the same for blocks.
#include "profile/profile.h"

namespace hotline
{

struct RareCallState {
    std::vector<tree> marked_hot; // only while the inliners work
};

namespace
{

void bound_call(cgraph_edge *call)
{
    bool for_speed = opt_for_fn(root_of(call->caller)->decl, flag_profile_partial_training);
    call->count = within_bounds(call->count, for_speed ? count_floor() : 0);
}

} // namespace

// Two things would make a call cold as the inliners work.  Its count is scaled down each time that
// its caller is inlined, so it gets a floor.  And in a caller that is not marked hot, GCC takes a
// call for cold if it runs less than once in a thousand entries of the function that holds it. That
// is true of every call in an untrained function, as soon as it has been inlined into a hot one. So
// the callees of hot functions are marked hot too, for the time being.
void protect_rare_calls()
{
    if (!has_counts())
        return;
    symtab->add_edge_duplication_hook(
        [](cgraph_edge *original, cgraph_edge *duplicate, void *) {
            bound_call(original);
            bound_call(duplicate);
        },
        nullptr);
    for (cgraph_node *node : callers_first()) {
        if (node->frequency != NODE_FREQUENCY_HOT || !partial_training_p(node->decl))
            continue;
        for (cgraph_edge *call : calls_of(node))
            bound_call(call);
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            if (cgraph_node *callee = target_of(call);
                callee->frequency == NODE_FREQUENCY_NORMAL && can_inline_p(node, callee)) {
                callee->frequency = NODE_FREQUENCY_HOT;
                compilation.rare_calls->marked_hot.push_back(callee->decl);
            }
    }
}

void stop_protecting_rare_calls()
{
    for (tree function : std::exchange(compilation.rare_calls->marked_hot, {}))
        if (cgraph_node *node = cgraph_node::get(function))
            node->frequency = NODE_FREQUENCY_NORMAL;
}

} // namespace hotline
