// Lets GCC's inliner run after the plugin's at link time.
//
// It copes with calls that are inlined already, except that at link time it begins by resetting
// every call's reason for not being inlined, and asserts that each has one.  The plugin has done
// that reset, so in_lto_p is cleared to skip it.  The flag has to be back before any real work, and
// the only call-out in between is the target's can_inline_p, asked while flattening.  So a decoy
// with the `flatten` attribute makes sure that it is asked.  Nothing calls the decoy, and the
// inliner removes it.
#include "passes.h"

namespace hotline
{
namespace
{

CanInlineHook stock_can_inline;

template <class... Arguments> bool restore_and_ask(Arguments... arguments)
{
    in_lto_p = true;
    targetm.target_option.can_inline_p = stock_can_inline;
    return stock_can_inline(arguments...);
}

cgraph_node *new_decoy(const char *name, tree options)
{
    tree function = build_fn_decl(name, build_function_type_list(void_type_node, NULL_TREE));
    SET_DECL_ASSEMBLER_NAME(function, DECL_NAME(function));
    DECL_EXTERNAL(function) = TREE_PUBLIC(function) = 0;
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) = options;
    cgraph_node *node = cgraph_node::get_create(function);
    node->definition = node->analyzed = node->local = true;
    ipa_fn_summaries->get_create(node)->account_size_time(0, 0, true, true);
    ipa_size_summaries->get_create(node);
    return node;
}

} // namespace

void let_stock_inliner_follow()
{
    gcc_options options = global_options;
    options.x_optimize = 2; // or the inliner would refuse without asking
    tree optimised = build_optimization_node(&options, &global_options_set);
    cgraph_node *caller = new_decoy("hotline.decoy", optimised);
    DECL_ATTRIBUTES(caller->decl) = tree_cons(get_identifier("flatten"), NULL_TREE, NULL_TREE);
    cgraph_edge *call = caller->create_edge(new_decoy("hotline.decoy.callee", optimised), nullptr,
                                            profile_count::uninitialized());
    ipa_call_summaries->get_create(call);

    stock_can_inline = targetm.target_option.can_inline_p;
    targetm.target_option.can_inline_p = restore_and_ask;
    in_lto_p = false;
    // With any flag here, the pass manager would first visit bodies that only a compilation has.
    current_pass->todo_flags_start &= ~TODO_mark_first_instance;
}

} // namespace hotline
