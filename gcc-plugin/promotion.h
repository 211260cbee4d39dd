// Promotion puts a guarded direct call ahead of an indirect one, for up to three targets, so that
// they can be inlined.  It works on the call graph: in one context only, and across files at link
// time.
#ifndef HOTLINE_PLUGIN_PROMOTION_H
#define HOTLINE_PLUGIN_PROMOTION_H

#include "plugin.h"

namespace hotline
{

class Promoter
{
public:
    Promoter(); // finds the functions that a pointer can lead to

    // Both return true if they have added calls.
    bool promote_advised(cgraph_edge *call) const;
    bool promote_hot(cgraph_edge *call, hl_view *view, const hl_inline_budget &budget) const;

private:
    std::multimap<std::string, tree> by_bare_name;
    std::map<std::string, tree> by_profile_name;
};

} // namespace hotline

#endif
