// What the calls of the runtime cost to GCC's inliners, and what code they become.
//
// They cost nothing, so that an instrumented program is inlined much like a plain one.  A program
// may depend on that: a helper that takes the address of a local variable rules out tail calls in
// its caller, unless it is inlined.
//
// After the last optimisation of GIMPLE, the two frequent calls are expanded in place:
//
//     __hotline_count(&unit, 7)         __atomic_fetch_add(&unit.counters[7], 1, __ATOMIC_RELAXED)
//     __hotline_first_call(&unit, 2)    if (!unit.called[2]) __hotline_first_call(&unit, 2)
#include "probes/instrumentation.h"

namespace hotline
{
namespace
{

void discount_calls_in(cgraph_node *node)
{
    if (!ipa_fn_summaries || !ipa_fn_summaries->get(node))
        return;
    bool changed = false;
    for (cgraph_edge *call = node->callees; call; call = call->next_callee) {
        ipa_call_summary *summary = ipa_call_summaries->get(call);
        if (!summary || runtime_function(call->callee->decl) == NOT_RUNTIME)
            continue;
        if (!summary->call_stmt_size) // Then all calls here have been discounted before.
            break;
        summary->call_stmt_size = summary->call_stmt_time = 0;
        changed = true;
    }
    if (changed)
        ipa_update_overall_fn_summary(node);
}

// Adds statements ahead of a call of the runtime, whose arguments are a unit and a number.
class Expansion
{
public:
    explicit Expansion(gcall *call) : call(call), at(gsi_for_stmt(call)) {}

    void count()
    {
        tree counter =
            compute(ptr_type_node, POINTER_PLUS_EXPR, load_field(offsetof(hotline_unit, counters)),
                    size_int(number() * sizeof(uint64_t)));
        gcall *addition = gimple_build_call(builtin_decl_explicit(BUILT_IN_ATOMIC_FETCH_ADD_8), 3,
                                            counter, build_one_cst(uint64_type_node),
                                            build_int_cst(integer_type_node, MEMMODEL_RELAXED));
        gimple_call_set_nothrow(addition, true);
        add(addition);
        unlink_stmt_vdef(call);
        gsi_remove(&at, true);
        release_defs(call);
    }

    void test_flag()
    {
        tree flag =
            load(unsigned_char_type_node, load_field(offsetof(hotline_unit, called)), number());
        gcond *test =
            gimple_build_cond(EQ_EXPR, flag, build_zero_cst(TREE_TYPE(flag)), NULL_TREE, NULL_TREE);
        add(test);
        gimple_call_set_tail(call, false);

        edge rarely = split_block(gimple_bb(test), test);
        basic_block rest = split_block(rarely->dest, call)->dest;
        rarely->flags = EDGE_TRUE_VALUE;
        rarely->probability = profile_probability::very_unlikely();
        rarely->dest->count = rarely->count();
        make_edge(rarely->src, rest, EDGE_FALSE_VALUE)->probability = rarely->probability.invert();
    }

private:
    gcall *call;
    gimple_stmt_iterator at;

    size_t number() const { return tree_to_uhwi(gimple_call_arg(call, 1)); }

    void add(gimple *statement)
    {
        gimple_set_location(statement, gimple_location(call));
        gsi_insert_before(&at, statement, GSI_SAME_STMT);
    }

    template <class... Operands> tree compute(tree type, Operands... operands)
    {
        tree result = make_ssa_name(type);
        add(gimple_build_assign(result, operands...));
        return result;
    }

    tree load(tree type, tree base, size_t offset)
    {
        tree place = build2(MEM_REF, type, base, build_int_cst(ptr_type_node, offset));
        TREE_THIS_NOTRAP(place) = 1;
        return compute(type, place);
    }

    // The target's words may be narrower than the plugin's.
    tree load_field(size_t offset_in_unit)
    {
        return load(ptr_type_node, unshare_expr(gimple_call_arg(call, 0)),
                    offset_in_unit / sizeof(uintptr_t) * POINTER_SIZE_UNITS);
    }
};

bool can_be_expanded(gimple *statement)
{
    RuntimeFunction function = runtime_function_called(statement);
    return (function == FIRST_CALL || (function == COUNT && has_inline_atomic_addition())) &&
           TREE_CODE(gimple_call_arg(statement, 0)) == ADDR_EXPR &&
           tree_fits_uhwi_p(gimple_call_arg(statement, 1));
}

} // namespace

void discount_callees()
{
    if (is_instrumented())
        for (cgraph_edge *call : calls_of(cgraph_node::get(cfun->decl)))
            if (call->callee)
                discount_calls_in(call->callee->ultimate_alias_target());
}

void discount_runtime_calls()
{
    if (!is_instrumented())
        return;
    if (is_at(GccPass::einline)) {
        discount_callees();
    } else if (is_at(GccPass::ipa_inline) && !flag_ltrans) {
        cgraph_node *node;
        FOR_EACH_DEFINED_FUNCTION(node)
            if (!node->inlined_to)
                discount_calls_in(node);
    }
}

unsigned expand_runtime_calls()
{
    std::vector<gcall *> calls;
    if (is_instrumented())
        each_statement(cfun, [&](gimple *statement) {
            if (can_be_expanded(statement))
                calls.push_back(as_a<gcall *>(statement));
        });
    if (calls.empty())
        return 0;
    free_dominance_info(CDI_DOMINATORS);
    // From the end, because a split costs as much as what follows it in the block.
    for (auto call = calls.rbegin(); call != calls.rend(); ++call)
        if (runtime_function_called(*call) == COUNT)
            Expansion(*call).count();
        else
            Expansion(*call).test_flag();
    mark_virtual_operands_for_renaming(cfun);
    return TODO_update_ssa_only_virtuals;
}

} // namespace hotline
