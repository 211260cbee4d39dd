// Promotion turns an indirect call into speculative direct calls of its likeliest targets.
#ifndef HOTLINE_PLUGIN_INLINE_PROMOTION_H
#define HOTLINE_PLUGIN_INLINE_PROMOTION_H

#include "inline/inline.h"
#include "ir/root_counts.h"

namespace hotline
{

// The direct calls that have been made from an indirect one, and its count together with theirs.
std::vector<cgraph_edge *> speculative_calls(cgraph_edge *call);
profile_count whole_count(cgraph_edge *call);

class Promoter
{
public:
    Promoter(); // finds the functions that a pointer can lead to

    // To the targets that remarks name, or that the profile found.  Both return true if they have
    // added calls.  Without a profile, `counts` is null.
    bool promote_advised(cgraph_edge *call, const RootCounts *counts) const;
    bool promote_hot(cgraph_edge *call, const RootCounts &counts,
                     const hl_inline_budget &budget) const;

private:
    FunctionsByName by_name;
    std::map<std::string, tree> by_profile_name;
};

} // namespace hotline

#endif
