// Short ways to walk GCC's IR and to ask about it.
#ifndef HOTLINE_PLUGIN_GCC_QUERIES_H
#define HOTLINE_PLUGIN_GCC_QUERIES_H

#include "gcc/gcc.h"

namespace hotline
{

// True in lto1.  GCC's in_lto_p says the same, but is not yet set when the plugin is loaded.
inline bool is_link_time()
{
    return strcmp(lang_hooks.name, "GNU GIMPLE") == 0;
}

template <class Visit> void each_statement(basic_block block, Visit visit)
{
    for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        visit(gsi_stmt(at));
}

template <class Visit> void each_statement(function *body, Visit visit)
{
    basic_block block;
    FOR_EACH_BB_FN(block, body)
        each_statement(block, visit);
}

inline gcond *condition_of(basic_block block)
{
    return safe_dyn_cast<gcond *>(gsi_stmt(gsi_last_nondebug_bb(block)));
}

// An expression that is yet to be gimplified.
inline tree address_of(tree reference)
{
    reference = unshare_expr(reference);
    return TREE_CODE(reference) == TARGET_MEM_REF
               ? tree_mem_ref_addr(build_pointer_type(TREE_TYPE(reference)), reference)
               : build_fold_addr_expr(reference);
}

// Whether it may raise a floating-point exception as it makes an integer.  GCC's own test for traps
// goes by the type of the result, and so misses that.
inline bool may_raise_in_conversion(const gimple *assignment)
{
    tree_code operation = gimple_assign_rhs_code(assignment);
    return flag_trapping_math && !gimple_assign_single_p(assignment) && operation != COND_EXPR &&
           TREE_CODE_CLASS(operation) != tcc_comparison &&
           FLOAT_TYPE_P(TREE_TYPE(gimple_assign_rhs1(assignment))) &&
           !FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(assignment)));
}

// Abnormal edges have to arrive right at these calls, so nothing may be inserted before them.
inline bool must_start_block(const gimple *statement)
{
    return is_gimple_call(statement) &&
           ((gimple_call_flags(statement) & ECF_RETURNS_TWICE) ||
            gimple_call_builtin_p(statement, BUILT_IN_SETJMP_RECEIVER) ||
            gimple_call_internal_p(statement, IFN_ABNORMAL_DISPATCHER));
}

// Whether the statement calls a part that GCC has split off the current function.
inline bool calls_own_part(const gimple *statement)
{
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    cgraph_node *part = callee ? cgraph_node::get(callee) : nullptr;
    return part && part->split_part && DECL_ORIGIN(callee) == DECL_ORIGIN(cfun->decl);
}

// The direct and indirect calls, in a list that stays valid while edges are added.
inline std::vector<cgraph_edge *> calls_of(cgraph_node *node)
{
    std::vector<cgraph_edge *> calls;
    for (cgraph_edge *list : {node->callees, node->indirect_calls})
        for (cgraph_edge *call = list; call; call = call->next_callee)
            calls.push_back(call);
    return calls;
}

// The out-of-line function that holds the code of `node`, which may be an inline instance.
inline cgraph_node *root_of(cgraph_node *node)
{
    return node->inlined_to ? node->inlined_to : node;
}

inline cgraph_node *target_of(cgraph_edge *call)
{
    return call->callee->ultimate_alias_target();
}

inline bool has_attribute(tree function, const char *name)
{
    return lookup_attribute(name, DECL_ATTRIBUTES(function));
}

} // namespace hotline

#endif
