// What the plugin's inliners share: asking the replayed remarks, and saying what was decided.
#ifndef HOTLINE_PLUGIN_DECISIONS_H
#define HOTLINE_PLUGIN_DECISIONS_H

#include "call_labels.h"

namespace hotline
{

// What the remarks say of a direct call at `site`.  The remark then counts as matched.
hl_advice ask_replay(cgraph_edge *call, hl_site site);
hl_replay_fallback fallback_in(cgraph_node *root);

// Which of the replayed remarks have matched a call.
std::vector<bool> &matched_remarks();

// "callee:line:column @ caller:line:column", as in a remark.
std::string site_text(hl_site site);

// The callee's name in remarks: that of its source function, unless it is a split-off part.
std::string callee_name(cgraph_edge *call);

// Tell -fopt-info-inline and the pass's dump.
void announce_inlined(cgraph_edge *call, hl_site site, hl_inliner inliner,
                      const char *details = "");
void announce_refused(cgraph_edge *call, hl_site site, const char *reason);

// For `verbose`.
struct Decisions {
    unsigned by_profile = 0, replayed = 0, promoted = 0, illegal = 0;
};
extern Decisions decisions;

} // namespace hotline

#endif
