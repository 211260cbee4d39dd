#include "call_graph.h"

#include "inline_options.h"
#include "names.h"

namespace hotline
{
namespace
{

const char *why_not_inlinable(tree callee)
{
    switch (facts_of(callee).peculiarity) {
    case Peculiarity::setjmp:
        return "the callee calls setjmp";
    case Peculiarity::label_address:
        return "the callee takes the address of a label";
    default:
        break;
    }
    if (has_attribute(callee, "noinline"))
        return "the callee is marked noinline";
    if (stdarg_p(TREE_TYPE(callee)))
        return "the callee is variadic";
    if (facts_of(callee).peculiarity == Peculiarity::alloca)
        return "the callee calls alloca";
    return "function not inlinable";
}

bool sanitizers_differ(tree root, tree callee)
{
    for (unsigned sanitizer = 1; sanitizer; sanitizer <<= 1)
        if (sanitize_flags_p(sanitizer, root) != sanitize_flags_p(sanitizer, callee))
            return true;
    return sanitize_coverage_p(root) != sanitize_coverage_p(callee);
}

void scale_calls(cgraph_node *node, profile_count to, profile_count from)
{
    for (cgraph_edge *call : calls_of(node)) {
        call->count = call->count.apply_scale(to, from);
        if (!call->inline_failed) {
            call->callee->count = call->callee->count.apply_scale(to, from);
            scale_calls(call->callee, to, from);
        }
    }
}

} // namespace

std::vector<cgraph_node *> callers_first()
{
    std::vector<cgraph_node *> order(symtab->cgraph_count);
    order.resize(ipa_reverse_postorder(order.data()));
    auto is_no_root = [](cgraph_node *node) {
        return !node->definition || node->alias || node->inlined_to;
    };
    order.erase(std::remove_if(order.begin(), order.end(), is_no_root), order.end());
    return order;
}

void keep_count_above_callers(cgraph_node *node)
{
    const hl_function_counts *counts = hl_guide_counts(guide, outline_of(node->decl));
    if (!counts || !counts->ran || counts->fit.exact || node->count.quality() < GUESSED)
        return;
    double calls = 0;
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
        calls += root_of(call->caller) == node ? 0 : measured(call->count);
    calls = std::min(std::max(calls, guide->unit), double(counts->blocks[0]));
    if (measured(node->count) >= calls)
        return;
    profile_count before =
        std::exchange(node->count, profile_count::from_gcov_type(gcov_type(calls), ADJUSTED));
    if (before.nonzero_p())
        scale_calls(node, node->count, before);
}

void keep_clone_count_to_callers(cgraph_node *node)
{
    if (!node->ipcp_clone || !node->local)
        return;
    double calls = 0;
    for (cgraph_edge *call = node->callers; call; call = call->next_caller) {
        if (root_of(call->caller) == node || !call->count.ipa().initialized_p())
            return;
        calls += measured(call->count);
    }
    if (calls >= measured(node->count))
        return;
    profile_count before = node->count;
    node->count = corrected(before, calls / measured(before));
    scale_calls(node, node->count, before);
}

const char *obstacle(cgraph_node *root, cgraph_node *callee)
{
    availability available;
    callee = callee->ultimate_alias_target(&available, root);
    tree from = callee->decl, to = root->decl;
    if (!callee->definition)
        return "function body not available";
    if (available <= AVAIL_INTERPOSABLE)
        return DECL_WEAK(from) ? "the callee is weak, so its body can be replaced at link time"
                               : "the callee can be interposed, so its body may be replaced";
    if (!opt_for_fn(from, optimize) || !opt_for_fn(to, optimize))
        return "the caller or the callee is not optimised";
    if (opt_for_fn(to, flag_no_inline) && !DECL_DISREGARD_INLINE_LIMITS(from))
        return "-fno-inline is given";
    if (!ipa_fn_summaries->get(callee) || !ipa_fn_summaries->get(callee)->inlinable ||
        !ipa_fn_summaries->get(root))
        return why_not_inlinable(from);
    if (!targetm.target_option.can_inline_p(to, from))
        return "the callee has other target options";
    if (meaning_differs(root, callee))
        return "the callee has other optimisation options";
    if (callee->calls_comdat_local)
        return "the callee refers to COMDAT-local symbols";
    if (DECL_FUNCTION_PERSONALITY(from) && DECL_FUNCTION_PERSONALITY(to) &&
        DECL_FUNCTION_PERSONALITY(from) != DECL_FUNCTION_PERSONALITY(to))
        return "the callee has another exception personality";
    if (sanitizers_differ(to, from))
        return "the callee has other sanitizers";
    if (flag_tm || flag_live_patching)
        return "-fgnu-tm and -flive-patching leave inlining to GCC";
    return nullptr;
}

const char *obstacle(cgraph_edge *call)
{
    if (const char *why = obstacle(root_of(call->caller), call->callee))
        return why;
    if (cgraph_inline_failed_type(call->inline_failed) != CIF_FINAL_ERROR)
        return nullptr;
    const char *why = cgraph_inline_failed_string(call->inline_failed);
    return *why ? why : "GCC cannot inline this call";
}

int usual_growth_limit(cgraph_node *root, cgraph_node *callee)
{
    return DECL_DECLARED_INLINE_P(callee->decl)
               ? opt_for_fn(root->decl, param_max_inline_insns_single)
               : opt_for_fn(root->decl, param_max_inline_insns_auto);
}

bool is_mandatory(cgraph_edge *call)
{
    return DECL_DISREGARD_INLINE_LIMITS(target_of(call)->decl);
}

bool is_recursive(cgraph_edge *call)
{
    for (cgraph_node *node = call->caller;; node = node->callers->caller) {
        if (node->decl == target_of(call)->decl)
            return true;
        if (!node->inlined_to)
            return false;
    }
}

// Any final code would do.  This is the one that -Winline says nothing about.
void veto(cgraph_edge *call)
{
    if (cgraph_inline_failed_type(call->inline_failed) != CIF_FINAL_ERROR)
        call->inline_failed = CIF_UNSPECIFIED;
}

} // namespace hotline
