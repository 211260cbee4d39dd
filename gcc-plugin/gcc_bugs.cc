// GCC has bugs that give wrong code only when calls are inlined or cloned in a certain way.  A
// program that is right at -O2 could meet one because of its profile, so the plugin steers clear of
// those that are known.
#include "passes.h"

namespace hotline
{
namespace
{

// The function being compiled, if it has to stay a constructor or destructor in GCC's eyes.
tree watched_constructor;

bool has_store_that_may_throw()
{
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        gimple *last = gsi_stmt(gsi_last_nondebug_bb(block));
        if (last && gimple_store_p(last) && stmt_can_throw_internal(cfun, last))
            return true;
    }
    return false;
}

bool is_construction_vtable(const varpool_node *variable)
{
    return DECL_VIRTUAL_P(variable->decl) && startswith(variable->asm_name(), "_ZTC");
}

void add_with_bases(std::set<tree> &classes, tree binfo)
{
    if (!binfo || !classes.insert(TYPE_MAIN_VARIANT(BINFO_TYPE(binfo))).second)
        return;
    for (unsigned i = 0; i < BINFO_N_BASE_BINFOS(binfo); i++)
        add_with_bases(classes, BINFO_BASE_BINFO(binfo, i));
}

} // namespace

// Dead store elimination can delete a store that a later statement overwrites, though that
// statement throws before it does.  Early inlining often hides this, so holding a call back can
// bring it on.  It lies in the tracking of single bytes, which is turned off for the pass and back
// on before the next.
void keep_stores_before_throws(const opt_pass *pass)
{
    static int saved_size;
    if (saved_size)
        param_dse_max_object_size = std::exchange(saved_size, 0);
    if (dse_overlooks_exceptions && pass->type == GIMPLE_PASS && pass->name &&
        !strcmp(pass->name, "dse") && changes_code() && has_store_that_may_throw())
        saved_size = std::exchange(param_dse_max_object_size, 0);
}

// While a base with virtual bases is built or destroyed, the object points to a construction
// vtable, and virtual calls go to that base's own methods.  If the base is never an object by
// itself, its ordinary vtable does not reach the link, and GCC no longer lists those methods as
// targets.  When cloning or inlining then finds one in the construction vtable, GCC takes the call
// for unreachable.  If the vtable pointer may have changed on the way to the call, GCC leaves it
// alone instead.
unsigned keep_calls_through_construction_vtables()
{
    if (!is_link_time() || !changes_code())
        return 0;
    std::set<tree> classes;
    varpool_node *variable;
    FOR_EACH_VARIABLE(variable)
        if (is_construction_vtable(variable))
            add_with_bases(classes, TYPE_BINFO(DECL_CONTEXT(variable->decl)));

    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
        for (cgraph_edge *call = node->indirect_calls; call; call = call->next_callee)
            if (is_virtual_call(call) &&
                classes.count(TYPE_MAIN_VARIANT(virtual_call_info(call)->otr_type)))
                virtual_call_info(call)->vptr_changed = true;
    return 0;
}

// As it inlines, GCC tells whether an object is under construction by the constructors and
// destructors among the inlined scopes, and passes over those that are const or pure.  But the late
// passes may find that of the offline copy, once its virtual calls are resolved and its stores to
// the vtable pointer are gone.  In a caller that is compiled afterwards, the same calls then go to
// the derived class.  So these two steps, around the late passes, take such a finding back.  Without
// -flto the scopes name an abstract origin instead, which is never const.
unsigned watch_constructor()
{
    tree function = current_function_decl;
    bool is_at_risk = changes_code() && !DECL_ABSTRACT_ORIGIN(function) &&
                      polymorphic_ctor_dtor_p(function, false) &&
                      contains_polymorphic_type_p(TYPE_METHOD_BASETYPE(TREE_TYPE(function)));
    watched_constructor = is_at_risk ? function : NULL_TREE;
    return 0;
}

unsigned keep_constructor_impure()
{
    if (std::exchange(watched_constructor, NULL_TREE) == current_function_decl) {
        cgraph_node *node = cgraph_node::get(current_function_decl);
        node->set_const_flag(false, false);
        node->set_pure_flag(false, false);
    }
    return 0;
}

} // namespace hotline
