// The top-down inliner, for remarks and for the profile.  It runs ahead of GCC's, which then deals
// with whatever is left.
//
// It decides on the call graph, not on bodies.  Each inlined copy gets a node and edges of its own
// there, so a decision can differ by context, and the same code works across files at link time.
#include "call_graph.h"
#include "decisions.h"
#include "names.h"
#include "passes.h"
#include "promotion.h"
#include "untrained.h"

namespace hotline
{
namespace
{

// Where replay-fallback=always stops, in GCC's size units.
const int max_forced_size = 100000;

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
    return {measured(call->count), growth, growth - (goes_away ? size_of(callee) : 0)};
}

hl_inline_budget budget_for(const std::vector<cgraph_node *> &functions)
{
    int64_t unit_size = 0;
    for (cgraph_node *node : functions)
        unit_size += DECL_EXTERNAL(node->decl) ? 0 : size_of(node);
    hl_inline_budget budget = hl_inline_budget_for(
        unit_size, thresholds.hot, double(guide->profile->summary.total) * guide->unit);
    budget.least_count = thresholds.inlining;
    std::vector<hl_inline_candidate> calls;
    for (cgraph_node *node : functions)
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            if (call->inline_failed && measured(call->count) >= budget.least_count &&
                ipa_fn_summaries->get(node) && !obstacle(call))
                calls.push_back(candidate_of(call));
    hl_inline_budget_ration(&budget, calls.data(), calls.size());
    return budget;
}

class Inliner
{
public:
    explicit Inliner(bool use_profile) : view(use_profile ? hl_view_new(guide) : nullptr) {}
    Inliner(const Inliner &) = delete;

    ~Inliner()
    {
        if (view)
            hl_view_free(view);
        for (auto [function, copy] : untouched)
            copy->remove_symbol_and_inline_clones();
    }

    void run()
    {
        std::vector<cgraph_node *> nodes = callers_first();
        if (view)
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
    struct Waiting {
        double priority;
        int uid;
        hl_advice advice;
        bool operator<(const Waiting &other) const
        {
            return priority != other.priority ? priority < other.priority : uid > other.uid;
        }
    };

    hl_view *view;
    Promoter promoter;
    hl_inline_budget budget = {};
    std::map<tree, cgraph_node *> untouched;

    cgraph_node *root = nullptr;
    hl_replay_fallback fallback = HL_FALLBACK_ORIGINAL;
    bool by_profile = false, root_is_untouched = false;
    std::priority_queue<Waiting> queue;

    void inline_into_root()
    {
        fallback = fallback_in(root);
        root_is_untouched = !root->thunk; // a thunk has no body to copy until it is touched
        by_profile = view && fallback == HL_FALLBACK_ORIGINAL && !root->thunk &&
                     !opt_for_fn(root->decl, optimize_size) &&
                     !opt_for_fn(root->decl, optimize_debug) &&
                     !opt_for_fn(root->decl, flag_no_inline);
        hl_inline_budget_enter(&budget, size_of(root));
        int size_before = size_of(root);
        unsigned inlined = 0;
        visit(root);
        while (!queue.empty()) {
            Waiting next = queue.top();
            queue.pop();
            cgraph_edge *call = call_with_uid(next.uid);
            if (call && call->inline_failed)
                inlined += next.priority == HUGE_VAL ? force(call, next.advice) : weigh(call);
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
        if (view)
            give_own_counts(node);
        for (cgraph_edge *call = node->indirect_calls; call; call = call->next_callee)
            if (!(replay && promoter.promote_advised(call)) && by_profile &&
                is_default(HL_OPTION_PROMOTE))
                promoter.promote_hot(call, view, budget);
        for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
            if (call->inline_failed)
                enqueue(call);
            else
                visit(call->callee);
        }
    }

    // GCC has scaled the callee's average counts.  This copy's own may be quite different.
    void give_own_counts(cgraph_node *node)
    {
        for (const hl_context *context : contexts_in(node))
            hl_view_claim(view, context);
        for (cgraph_edge *call : calls_of(node)) {
            Label &label = label_of(call);
            if (!call->inline_failed || std::exchange(label.corrected, true) ||
                !measured(call->count))
                continue;
            double correction = 1;
            hl_site site = site_of(call);
            for (uint32_t i = 0; i < label.site.context->depth && site.context; i++) {
                correction *= hl_view_correction(view, site);
                site = {site.context->caller, site.context->call};
            }
            call->count = corrected(call->count, correction);
        }
    }

    void enqueue(cgraph_edge *call)
    {
        Label &label = label_of(call);
        if (option(HL_OPTION_REMARKS))
            label.has_cost = estimate_cost(call, &label.cost);
        hl_advice advice = ask_replay(call, site_of(call));
        if (advice.remark ? advice.inline_it : fallback == HL_FALLBACK_ALWAYS)
            queue.push({HUGE_VAL, call->get_uid(), advice});
        else if (by_profile && !advice.remark && is_default(HL_OPTION_INLINE) && !obstacle(call) &&
                 (!is_rare(call) || would_be_inlined_without_counts(call)))
            queue.push({hl_inline_priority(candidate_of(call)), call->get_uid(), {}});
    }

    bool is_rare(cgraph_edge *call) const { return measured(call->count) < budget.least_count; }

    bool force(cgraph_edge *call, const hl_advice &advice)
    {
        const char *why = obstacle(call);
        if (!why && is_recursive(call) && !advice.whole_context)
            why = "the recursion would be unbounded";
        if (!why && !advice.whole_context && size_of(root) > max_forced_size)
            why = "the caller has reached the size limit";
        if (why) {
            if (advice.remark && label_of(call).refusal != why)
                refuse_request(call, *advice.remark, why);
            return refuse(call, why);
        }
        announce_inlined(call, site_of(call), HL_INLINER_REPLAY);
        return carry_out(call, HL_INLINER_REPLAY);
    }

    bool weigh(cgraph_edge *call)
    {
        if (obstacle(call))
            return false;
        hl_inline_candidate candidate = candidate_of(call);
        const char *why = is_recursive(call) ? "the call is recursive"
                          : is_rare(call)
                              ? users_objection(call->caller, target_of(call), candidate, budget)
                              : objection(call->caller, target_of(call), candidate, budget);
        if (why)
            return refuse(call, why);
        if (!is_rare(call))
            hl_inline_spend(&budget, candidate);
        hl_site site = site_of(call);
        std::string details = adopt(hl_format(
            ", count %.0f, factor %.2f, cost %" PRId64, candidate.count / guide->unit,
            candidate.count / std::max(hl_view_count(view, site), 1.0), candidate.growth));
        announce_inlined(call, site, HL_INLINER_PROFILE, details.c_str());
        return carry_out(call, HL_INLINER_PROFILE);
    }

    static void refuse_request(cgraph_edge *call, const hl_remark &remark, const char *why)
    {
        decisions.illegal++;
        // Without LTO, other compilers' remarks often ask for a body from another file.
        if (option(HL_OPTION_VERBOSE) || target_of(call)->definition)
            note("%s:%zu: refused to inline %s into %s: %s", remark.file, remark.line,
                 remark.callee, remark.caller, why);
    }

    static bool refuse(cgraph_edge *call, const char *why)
    {
        label_of(call).refusal = why;
        announce_refused(call, site_of(call), why);
        return false;
    }

    bool carry_out(cgraph_edge *call, hl_inliner inliner)
    {
        keep_root_untouched();
        label_of(call).inliner = inliner;
        auto copy = untouched.find(target_of(call)->decl);
        bool from_copy = inliner == HL_INLINER_REPLAY && copy != untouched.end();
        if (from_copy)
            call->redirect_callee(copy->second);
        inline_call(call, !from_copy, nullptr, nullptr, false);
        visit(call->callee);
        return true;
    }

    // Inlining a function brings along whatever has been inlined into it.  A root can be inlined
    // after its turn, in a cycle or through a pointer, and a remark then means the function itself.
    void keep_root_untouched()
    {
        if (std::exchange(root_is_untouched, false) && replay &&
            hl_replay_inlines(replay, identity_of(root->decl).c_str()))
            untouched[root->decl] = root->create_clone(root->decl, root->count, false, vNULL, true,
                                                       nullptr, nullptr, nullptr);
    }
};

// Last of all, because a copy of a vetoed call would be vetoed too.
void veto_refused_calls()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
        for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
            if (call->inline_failed == CIF_UNREACHABLE)
                settle_dead_call(call);
            if (!call->inline_failed || is_mandatory(call))
                continue;
            hl_advice advice = ask_replay(call, site_of(call));
            if (!advice.remark && fallback_in(root_of(node)) == HL_FALLBACK_ORIGINAL)
                continue;
            Label &label = label_of(call);
            if (advice.remark && !advice.inline_it)
                label.refusal = "a replayed remark refuses it";
            else if (!label.refusal && !obstacle(call))
                label.refusal = "no remark asks for it, and replay-fallback is never";
            veto(call);
        }
}

} // namespace

unsigned inline_top_down()
{
    if (!marks.calls)
        return 0;
    if (in_lto_p) // calls between units still say that the body is not available
        for (cgraph_node *node : callers_first())
            for (cgraph_edge *call : calls_of(node))
                initialize_inline_failed(call);
    if (guide && clones_get_whole_count)
        for (cgraph_node *node : callers_first())
            keep_clone_count_to_callers(node);
    if (guide || replay || option(HL_OPTION_REMARKS))
        Inliner(guide && has_counts()).run();
    if (replay)
        veto_refused_calls();
    return 0;
}

} // namespace hotline
