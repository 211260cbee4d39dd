// What the plugin's inliners share: asking the replayed remarks, and saying what was decided.
#ifndef HOTLINE_PLUGIN_DECISIONS_H
#define HOTLINE_PLUGIN_DECISIONS_H

#include "call_labels.h"

namespace hotline
{

// Why the profile should not inline `callee` into `caller`, which may itself be inlined; or null.
const char *objection(cgraph_node *caller, cgraph_node *callee, hl_inline_candidate candidate,
                      const hl_inline_budget &budget);

// The same, but only for the sake of the user's options and stack, whatever the call's count.
const char *users_objection(cgraph_node *caller, cgraph_node *callee, hl_inline_candidate candidate,
                            const hl_inline_budget &budget);

// What the remarks say of a direct call at `site`.  The remark then counts as matched.
hl_advice ask_replay(cgraph_edge *call, hl_site site);
hl_replay_fallback fallback_in(cgraph_node *root);

// GCC drops a call that cannot run in its context before replay gets to it.  Bottom-up it may have
// inlined the call first.  Those decisions come to the same code, so they count as carried out.
void settle_dead_call(cgraph_edge *call);
extern std::set<const hl_remark *> remarks_in_dead_code;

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
