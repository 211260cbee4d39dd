// Keeps a clone's entry count in line with the counts of its calls.
#include "profile/profile.h"

namespace hotline
{
namespace
{

void limit_clone_count(cgraph_node *clone)
{
    double calls = 0;
    for (cgraph_edge *call = clone->callers; call; call = call->next_caller) {
        if (root_of(call->caller) == clone || !call->count.ipa().initialized_p())
            return;
        calls += ipa_count(call->count);
    }
    if (calls >= ipa_count(clone->count))
        return;
    set_entry_count(clone, scaled(clone->count, calls / ipa_count(clone->count)));
}

} // namespace

// A clone for constant arguments runs no more often than it is called.
void limit_clone_counts_to_callers()
{
    if (clones_get_whole_count && compilation.loader && compilation.pseudo_probes.on_calls)
        for (cgraph_node *node : callers_first())
            if (node->ipcp_clone && node->local)
                limit_clone_count(node);
}

} // namespace hotline
