// Keeps GCC's inliner from treating calls that training missed, or seldom made, worse than it
// would without a profile.  prior.cc does the same for blocks.
#include "profile/profile.h"

namespace hotline
{

struct RareCallState {
    // Only while the inliners work.
    std::vector<tree> marked_hot;
    std::vector<std::pair<tree, profile_quality>> made_relative;
};

namespace
{

void bound_call(cgraph_edge *call)
{
    bool for_speed = opt_for_fn(root_of(call->caller)->decl, flag_profile_partial_training);
    call->count = within_bounds(call->count, for_speed ? count_floor() : 0);
}

double highest_count_in(cgraph_node *root)
{
    double highest = 0;
    for_each_count(root,
                   [&](profile_count count) { highest = std::max(highest, ipa_count(count)); });
    return highest;
}

void lower_if_never_ran(profile_count &count)
{
    if (ipa_count(count) > double(count_floor()) &&
        ipa_count(count) < compilation.thresholds.never_ran)
        count = profile_count::from_gcov_type(count_floor(), GUESSED);
}

void set_quality(cgraph_node *root, profile_quality quality)
{
    for_each_count(root, [quality](profile_count &count) {
        if (count.initialized_p() && !is_dead(count))
            count = profile_count::from_gcov_type(count.to_gcov_type(), quality);
    });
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

// GCC's inliner doubles its limits for any call that has a count and runs on every second entry,
// and ranks calls by their scaled counts, which are far above the static estimates of a function
// that has none.  Calls that hardly ran would use up the growth that it allows the unit, and leave
// none for the functions that training missed.  So where nothing in a function runs often, its
// counts are for the time being only relative to its entry, as static estimates are.  In other
// functions, the calls that never ran get the least count there is.
void demote_rare_calls()
{
    if (!has_counts())
        return;
    for (cgraph_node *root : callers_first()) {
        if (!is_absolute(root->count) || is_dead(root->count) || !partial_training_p(root->decl))
            continue;
        if (highest_count_in(root) >= compilation.thresholds.inlining) {
            for_each_count(root, lower_if_never_ran);
        } else {
            compilation.rare_calls->made_relative.emplace_back(root->decl, root->count.quality());
            set_quality(root, GUESSED_LOCAL);
        }
    }
}

void stop_protecting_rare_calls()
{
    for (auto [function, quality] : std::exchange(compilation.rare_calls->made_relative, {}))
        if (cgraph_node *root = cgraph_node::get(function); root && !root->inlined_to)
            set_quality(root, quality);
    for (tree function : std::exchange(compilation.rare_calls->marked_hot, {}))
        if (cgraph_node *node = cgraph_node::get(function))
            node->frequency = NODE_FREQUENCY_NORMAL;
}

// Once inlining has used up a function's count, GCC makes its counts relative.  Under -fchecking it
// then demands that those of the calls are their blocks', which they are not until the function has
// been annotated again.
void keep_used_up_counts_absolute()
{
    if (!has_counts())
        return;
    for (cgraph_node *root : callers_first())
        if (function_summary_of(root->decl).training == Training::counted &&
            root->count.initialized_p() && !root->count.ipa_p())
            set_quality(root, GUESSED);
}

} // namespace hotline
