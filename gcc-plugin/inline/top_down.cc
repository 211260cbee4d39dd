// The plugin's inliner, which serves both the profile and replayed remarks.
//
// GCC's inliners work bottom-up, or in the order of a global priority.  They decide about a call in
// `parse` once, and every inline instance of `parse` inherits the decision.  This inliner works
// top-down, as that of LLVM's sample profile loader does, so it can decide for each calling
// context. If `parse` calls `next` often when `load` has called it, and seldom when `check` has,
// then `next` is inlined only into the instance of `parse` within `load`.
//
// Functions are visited callers first.  Each in turn is the root, and is dealt with as follows:
//
// 1. Its calls get the counts of their own context (call_counts.h).
// 2. Its hot indirect calls are promoted (promotion.cc).
// 3. Its direct calls go into a priority queue: first those that a remark asks for, then the others
//    by the time that they save over the growth that they cause.
// 4. The best call is inlined, if that is legal (ir/can_inline.h) and worth it (want_inline.h). The
//    calls of the inlined body then go through steps 1 to 3, and step 4 repeats.
//
// All this happens on the call graph, where each inline instance gets a node and edges of its own.
// GCC copies the bodies later.  So the same code works across files at link time, and GCC's
// inliner, which runs next, deals with the calls that are left.
#include "inline/call_counts.h"
#include "inline/decisions.h"
#include "inline/promotion.h"
#include "inline/replay_queries.h"
#include "inline/want_inline.h"

namespace hotline
{
namespace
{

int size_of(cgraph_node *node)
{
    const ipa_size_summary *summary = ipa_size_summaries->get(node);
    return summary ? summary->size : 0;
}

hl_inline_candidate candidate_of(cgraph_edge *call)
{
    cgraph_node *callee = target_of(call);
    int growth = estimate_edge_growth(call);
    bool goes_away = !call->callee->callers->next_caller && callee == call->callee &&
                     callee->will_be_removed_from_program_if_no_direct_calls_p();
    return {ipa_count(call->count), growth, growth - (goes_away ? size_of(callee) : 0),
            saving_of(call)};
}

hl_inline_budget budget_for(const std::vector<cgraph_node *> &functions)
{
    int64_t unit_size = 0;
    for (cgraph_node *node : functions)
        unit_size += DECL_EXTERNAL(node->decl) ? 0 : size_of(node);
    double total_count =
        double(compilation.profile.summary.total) * compilation.thresholds.count_scale;
    hl_inline_budget budget =
        hl_inline_budget_for(unit_size, total_count, &compilation.thresholds, &compilation.params);
    std::vector<hl_inline_candidate> calls;
    for (cgraph_node *node : functions)
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            if (call->inline_failed && ipa_count(call->count) >= budget.min_count &&
                ipa_fn_summaries->get(node) && can_inline_p(call))
                calls.push_back(candidate_of(call));
    hl_inline_budget_raise_min_benefit(&budget, calls.data(), calls.size());
    return budget;
}

// Programs define a template in one file and call it from others, which links only as long as that
// file does not inline all of its own calls.  The standard does not allow it, but a profile should
// not be what brings it to light.  Nor should it bring back an instance that GCC inlines anyway,
// which may hold an assertion that links only once it has been folded away.
void keep_template_instance(cgraph_edge *call)
{
    cgraph_node *callee = target_of(call);
    if (is_link_time() || !DECL_COMDAT(callee->decl) || DECL_DECLARED_INLINE_P(callee->decl))
        return;
    if (int growth = estimate_edge_growth(call);
        growth >= usual_growth_limit(root_of(call->caller), callee) &&
        growth_positive_p(callee, call, growth))
        callee->forced_by_abi = true;
}

class Inliner
{
public:
    explicit Inliner(bool use_profile)
    {
        if (use_profile)
            tracker.emplace();
    }
    Inliner(const Inliner &) = delete;

    ~Inliner()
    {
        for (auto [function, original] : originals)
            original->remove_symbol_and_inline_clones();
    }

    void run()
    {
        std::vector<cgraph_node *> nodes = callers_first();
        if (tracker)
            budget = budget_for(nodes);
        std::vector<tree> functions; // not nodes, which inlining may use up
        functions.reserve(nodes.size());
        for (cgraph_node *node : nodes)
            functions.push_back(node->decl);
        for (tree function : functions) {
            root = cgraph_node::get(function);
            if (root && !root->inlined_to && opt_for_fn(function, optimize) &&
                ipa_fn_summaries->get(root))
                inline_into_root();
        }
    }

private:
    struct Candidate {
        double priority; // HUGE_VAL if replay asks for the call
        int uid;
        hl_advice advice;
        bool operator<(const Candidate &other) const
        {
            return priority != other.priority ? priority < other.priority : uid > other.uid;
        }
    };

    std::optional<CountTracker> tracker;
    Promoter promoter;
    hl_inline_budget budget = {};
    std::map<tree, cgraph_node *> originals; // see save_original_of_root

    cgraph_node *root = nullptr;
    std::optional<RootCounts> counts;
    hl_replay_fallback fallback = HL_FALLBACK_ORIGINAL;
    bool by_profile = false, root_is_original = false;
    std::priority_queue<Candidate> queue;

    void inline_into_root()
    {
        fallback = fallback_in(root);
        root_is_original = !root->thunk; // a thunk has no body that could be saved
        by_profile = tracker && fallback == HL_FALLBACK_ORIGINAL && !root->thunk &&
                     !opt_for_fn(root->decl, optimize_size) &&
                     !opt_for_fn(root->decl, optimize_debug) &&
                     !opt_for_fn(root->decl, flag_no_inline);
        if (by_profile)
            hl_inline_budget_enter(&budget, size_of(root));
        int size_before = size_of(root);
        unsigned inlined = 0;
        if (tracker)
            count_entries(counts.emplace(tracker->counts_in(root)), root);
        visit(root);
        while (!queue.empty()) {
            Candidate next = queue.top();
            queue.pop();
            cgraph_edge *call = call_with_uid(next.uid);
            if (call && call->inline_failed)
                inlined += next.priority == HUGE_VAL ? inline_for_replay(call, next.advice)
                                                     : inline_for_profile(call);
        }
        if (!inlined)
            return;
        ipa_update_overall_fn_summary(root);
        if (dump_file)
            fprintf(dump_file, "%s: %u calls inlined, size %d to %d\n",
                    clone_name_of(root->decl).c_str(), inlined, size_before, size_of(root));
    }

    // Queues the calls of the root, or of a body that has just been inlined into it.
    void visit(cgraph_node *node)
    {
        if (tracker)
            count_calls(*counts, node);
        for (cgraph_edge *call = node->indirect_calls; call; call = call->next_callee)
            if (!(compilation.replay &&
                  promoter.promote_advised(call, tracker ? &*counts : nullptr)) &&
                by_profile && option_is(HL_OPTION_PROMOTE, "on"))
                promoter.promote_hot(call, *counts, budget);
        for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
            if (call->inline_failed)
                enqueue(call);
            else
                visit(call->callee);
        }
    }

    void enqueue(cgraph_edge *call)
    {
        CallSummary &summary = call_summary_of(call);
        if (option(HL_OPTION_REMARKS))
            summary.has_cost = estimate_cost(call, &summary.cost);
        hl_advice advice = ask_replay(call, site_of(call));
        if (advice.remark ? advice.inline_it : fallback == HL_FALLBACK_ALWAYS) {
            queue.push({HUGE_VAL, call->get_uid(), advice});
        } else if (by_profile && !advice.remark && can_inline_p(call) &&
                   (!is_rare(call) || would_be_inlined_without_counts(call))) {
            keep_template_instance(call); // GCC may inline a call that is left here
            if (option_is(HL_OPTION_INLINE, "on"))
                queue.push({hl_inline_priority(candidate_of(call)), call->get_uid(), {}});
        }
    }

    bool is_rare(cgraph_edge *call) const { return ipa_count(call->count) < budget.min_count; }

    // A remark that names the whole context applies once.  Any other could apply without end.
    Verdict can_replay_p(cgraph_edge *call, const hl_advice &advice) const
    {
        Verdict verdict = can_inline_p(call);
        if (!verdict || advice.whole_context)
            return verdict;
        if (is_recursive(call))
            return Verdict::no("the recursion would be unbounded");
        if (size_of(root) > compilation.params.replay_max_size)
            return Verdict::no("the caller has reached the size limit");
        return Verdict::yes();
    }

    bool inline_for_replay(cgraph_edge *call, const hl_advice &advice)
    {
        if (Verdict verdict = can_replay_p(call, advice); !verdict) {
            if (advice.remark && call_summary_of(call).refusal != verdict.reason)
                refuse_remark(call, *advice.remark, verdict.reason);
            return refuse(call, verdict.reason);
        }
        announce_inlined(call, site_of(call), HL_INLINER_REPLAY);
        return do_inline(call, HL_INLINER_REPLAY);
    }

    bool inline_for_profile(cgraph_edge *call)
    {
        if (!can_inline_p(call))
            return false;
        if (is_recursive(call))
            return refuse(call, "the call is recursive");
        if (!is_rare(call) && call_summary_of(call).count_is_guess)
            return refuse(call, "the call's count is only a guess");
        hl_inline_candidate candidate = candidate_of(call);
        Verdict verdict =
            is_rare(call) ? within_users_limits_p(call->caller, target_of(call), candidate, budget)
                          : want_inline_p(call->caller, target_of(call), candidate, budget);
        if (!verdict)
            return refuse(call, verdict.reason);
        if (!is_rare(call)) {
            hl_inline_spend(&budget, candidate);
            note_call_belief(call);
        }
        hl_site site = site_of(call);
        std::string details = adopt(
            hl_format(", count %.0f, factor %.2f, cost %" PRId64,
                      candidate.count / compilation.thresholds.count_scale,
                      candidate.count / std::max(counts->at(site).count, 1.0), candidate.growth));
        announce_inlined(call, site, HL_INLINER_PROFILE, details.c_str());
        return do_inline(call, HL_INLINER_PROFILE);
    }

    static bool refuse(cgraph_edge *call, const char *reason)
    {
        call_summary_of(call).refusal = reason;
        announce_refused(call, reason);
        return false;
    }

    bool do_inline(cgraph_edge *call, hl_inliner inliner)
    {
        save_original_of_root();
        call_summary_of(call).inliner = inliner;
        auto original = originals.find(target_of(call)->decl);
        bool from_original = inliner == HL_INLINER_REPLAY && original != originals.end();
        if (from_original)
            call->redirect_callee(original->second);
        inline_call(call, !from_original, nullptr, nullptr, false);
        visit(call->callee);
        return true;
    }

    // Inlining a function brings along whatever has been inlined into it.  A root can itself be
    // inlined after its turn, in a cycle or through a pointer.  But a remark that says "inline f"
    // asks for f's own body only, and further remarks say what becomes of the calls in that
    // instance. So before anything is inlined into such a root, it is cloned, and replay inlines
    // the clone.
    void save_original_of_root()
    {
        if (std::exchange(root_is_original, false) && compilation.replay &&
            hl_replay_inlines(compilation.replay, identity_of(root->decl).c_str()))
            originals[root->decl] = root->create_clone(root->decl, root->count, false, vNULL, true,
                                                       nullptr, nullptr, nullptr);
    }
};

// This comes last, because a duplicate of a vetoed call would be vetoed too.
void veto_refused_calls()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
        for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
            if (call->inline_failed == CIF_UNREACHABLE)
                accept_remarks_on_dead_call(call);
            if (!call->inline_failed || is_mandatory(call))
                continue;
            hl_advice advice = ask_replay(call, site_of(call));
            if (!advice.remark && fallback_in(root_of(node)) == HL_FALLBACK_ORIGINAL)
                continue;
            CallSummary &summary = call_summary_of(call);
            if (advice.remark && !advice.inline_it)
                summary.refusal = "a replayed remark refuses it";
            else if (!summary.refusal && can_inline_p(call))
                summary.refusal = "no remark asks for it, and replay-fallback is never";
            veto(call);
        }
}

} // namespace

void inline_top_down()
{
    if (!compilation.pseudo_probes.on_calls)
        return;
    if (in_lto_p) // calls between units still say that the body is not available
        for (cgraph_node *node : callers_first())
            for (cgraph_edge *call : calls_of(node))
                initialize_inline_failed(call);
    if (compilation.loader || compilation.replay || option(HL_OPTION_REMARKS))
        Inliner(compilation.loader && has_counts()).run();
    if (compilation.replay)
        veto_refused_calls();
}

} // namespace hotline
