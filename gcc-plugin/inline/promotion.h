// Promotion turns an indirect call into speculative direct calls of its likeliest targets.
#ifndef HOTLINE_PLUGIN_INLINE_PROMOTION_H
#define HOTLINE_PLUGIN_INLINE_PROMOTION_H

#include "inline/inline.h"
#include "ir/root_counts.h"

namespace hotline
{

class Promoter
{
public:
    Promoter(); // finds the functions that a pointer can lead to

    // To the targets that remarks name, or that the profile found.  Both return true if they have
    // added calls.
    bool promote_advised(cgraph_edge *call) const;
    bool promote_hot(cgraph_edge *call, const RootCounts &counts,
                     const hl_inline_budget &budget) const;

private:
    FunctionsByName by_name;
    std::map<std::string, tree> by_profile_name;
};

} // namespace hotline

#endif
