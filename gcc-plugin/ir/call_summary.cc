#include "ir/call_summary.h"

#include "ir/ir.h"
#include "ir/root_counts.h"

namespace hotline
{

struct CallSummaryState {
    std::unordered_map<int, CallSummary> by_edge_uid;
    bool is_tracking;
};

namespace
{

void copy_summary(cgraph_edge *from, cgraph_edge *to, void *)
{
    CallSummary &copy = compilation.call_summaries->by_edge_uid[to->get_uid()] =
        call_summary_of(from);
    copy.call = to;
}

void drop_summary(cgraph_edge *call, void *)
{
    compilation.call_summaries->by_edge_uid.erase(call->get_uid());
}

// A digest of how values are passed and returned.  A stale profile can name any function as the
// target of an indirect call, and only one with the call's signature may be promoted.  The digest
// is zero, which matches nothing, if the passing varies from call to call.
class Signature
{
public:
    static uint64_t of_call(const gcall *call)
    {
        Signature signature(gimple_call_fntype(call));
        if (!prototype_p(gimple_call_fntype(call)))
            for (unsigned i = 0; i < gimple_call_num_args(call); i++)
                signature.add(TREE_TYPE(gimple_call_arg(call, i)));
        return gimple_call_chain(call) || must_start_block(call) ? 0 : signature.digest();
    }

    static uint64_t of_function(tree function)
    {
        Signature signature(TREE_TYPE(function));
        if (!prototype_p(TREE_TYPE(function)))
            for (tree each = DECL_ARGUMENTS(function); each; each = DECL_CHAIN(each))
                signature.add(TREE_TYPE(each));
        return DECL_STATIC_CHAIN(function) ? 0 : signature.digest();
    }

private:
    std::string text;
    bool varies;

    explicit Signature(tree type) : varies(stdarg_p(type))
    {
        add(TREE_TYPE(type));
        for (tree each = TYPE_ARG_TYPES(type); each && !VOID_TYPE_P(TREE_VALUE(each));
             each = TREE_CHAIN(each))
            add(TREE_VALUE(each));
    }

    void add(tree type)
    {
        if (POINTER_TYPE_P(type) || VOID_TYPE_P(type)) {
            text += VOID_TYPE_P(type) ? "void " : "pointer ";
            return;
        }
        varies |= int_size_in_bytes(type) < 0;
        text += INTEGRAL_TYPE_P(type) ? "integer" : get_tree_code_name(TREE_CODE(type));
        text += GET_MODE_NAME(TYPE_MODE(type)) + std::to_string(int_size_in_bytes(type)) + " ";
    }

    uint64_t digest() const { return varies ? 0 : hl_guid(to_text(text)); }
};

void collect_contexts(cgraph_node *node)
{
    std::vector<const hl_context *> &list = function_summary_of(node->decl).contexts;
    std::unordered_set<const hl_context *> seen;
    auto add = [&](const hl_context *context) {
        size_t end = list.size();
        for (; context && seen.insert(context).second; context = context->caller)
            list.push_back(context);
        std::reverse(list.begin() + ptrdiff_t(end), list.end());
    };
    list.clear();
    add(own_context_of(node));
    for (cgraph_edge *call : calls_of(node))
        add(call_summary_of(call).site.context);
    if (compilation.pseudo_probes.on_blocks && gimple_has_body_p(node->decl) &&
        DECL_STRUCT_FUNCTION(node->decl)->cfg)
        each_statement(DECL_STRUCT_FUNCTION(node->decl),
                       [&](gimple *statement) { add(site_of_block_probe(statement).context); });
}

// Where `node` is inlined, as seen from its root.  There is no context if it is the root.
hl_site site_of_instance(cgraph_node *node)
{
    return node->inlined_to ? site_of(node->callers) : hl_site{};
}

} // namespace

void track_call_summaries()
{
    if (std::exchange(compilation.call_summaries->is_tracking, true))
        return;
    symtab->add_edge_duplication_hook(copy_summary, nullptr);
    symtab->add_edge_removal_hook(drop_summary, nullptr);
}

void summarise_calls()
{
    if (!compilation.pseudo_probes.on_calls)
        return;
    track_call_summaries();
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node) {
        for (cgraph_edge *call : calls_of(node)) {
            CallSummary &summary = call_summary_of(call);
            summary.site = site_of_call(call->call_stmt, node->decl);
            if (call->indirect_unknown_callee) {
                summary.signature = Signature::of_call(call->call_stmt);
                summary.is_virtual = is_virtual_call(call);
            }
        }
        function_summary_of(node->decl).signature = Signature::of_function(node->decl);
        collect_contexts(node);
    }
}

CallSummary &call_summary_of(cgraph_edge *call)
{
    CallSummary &summary = compilation.call_summaries->by_edge_uid[call->get_uid()];
    if (!summary.call) {
        summary.call = call;
        summary.site = site_of_call(nullptr, call->caller->decl);
    }
    return summary;
}

cgraph_edge *call_with_uid(int uid)
{
    const auto &summaries = compilation.call_summaries->by_edge_uid;
    auto found = summaries.find(uid);
    return found == summaries.end() ? nullptr : found->second.call;
}

hl_site site_of(cgraph_edge *call)
{
    hl_site own = call_summary_of(call).site;
    return {hl_context_join(&compilation.contexts, site_of_instance(call->caller), own.context),
            own.probe};
}

std::vector<const hl_context *> contexts_in(cgraph_node *node)
{
    hl_site outer = site_of_instance(node);
    std::vector<const hl_context *> list = function_summary_of(node->decl).contexts;
    for (const hl_context *&context : list)
        context = hl_context_join(&compilation.contexts, outer, context);
    return list;
}

bool estimate_cost(cgraph_edge *call, int *cost)
{
    cgraph_node *callee = target_of(call);
    const ipa_fn_summary *summary = callee->definition ? ipa_fn_summaries->get(callee) : nullptr;
    if (!summary || !summary->inlinable || !ipa_call_summaries->get(call) ||
        !opt_for_fn(callee->decl, optimize) || !opt_for_fn(root_of(call->caller)->decl, optimize))
        return false;
    *cost = estimate_edge_growth(call);
    return true;
}

} // namespace hotline
