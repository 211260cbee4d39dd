// GCC's inliner runs after the plugin's.  Before it inlines a call it asks the target's
// can_inline_p, and the plugin uses that hook for two things.
//
// One is to refuse calls that GCC would inline only because of a profile, to the program's harm.
//
// The other is to let it run at all at link time.  It copes with calls that are inlined already,
// except that at link time it begins by resetting every call's reason for not being inlined, and
// asserts that each has one.  The plugin has done that reset, so in_lto_p is cleared to skip it.
// The flag has to be back before any real work, and the only call-out in between is the target's
// can_inline_p, asked while flattening.  So a decoy with the `flatten` attribute makes sure that it
// is asked.  Nothing calls the decoy, and the inliner removes it.
#include "call_graph.h"
#include "call_labels.h"
#include "inline_options.h"
#include "passes.h"
#include "stack_frames.h"

namespace hotline
{
namespace
{

CanInlineHook stock_can_inline;

// The hook is not told which call it is asked about, so one objection stands for all in the root.
bool objects_to(cgraph_node *root, cgraph_node *callee)
{
    const ipa_fn_summary *summary = ipa_fn_summaries->get(callee);
    if (!summary || !summary->inlinable || !ipa_fn_summaries->get(root) ||
        DECL_DISREGARD_INLINE_LIMITS(callee->decl) || has_attribute(root->decl, "flatten"))
        return false;
    bool changes_meaning = gcc_overlooks_meaning(root, callee);
    bool may_be_for_heat = measured(root->count) && ipa_size_summaries->get(callee)->size >=
                                                        usual_growth_limit(root, callee);
    if (!changes_meaning && !may_be_for_heat)
        return false;
    for (cgraph_edge *call = callee->callers; call; call = call->next_caller)
        if (call->inline_failed && root_of(call->caller) == root &&
            (changes_meaning || heat_would_grow_recursive_frame(call))) {
            label_of(call).refusal =
                changes_meaning ? "the callee has other optimisation options"
                                : "the caller may be recursive, and its stack frame would grow";
            return true;
        }
    return changes_meaning;
}

bool can_inline(tree root, tree callee)
{
    in_lto_p = is_link_time();
    return stock_can_inline(root, callee) &&
           !((has_counts() || replay) &&
             objects_to(cgraph_node::get(root), cgraph_node::get(callee)));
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

unsigned restrain_stock_inliner()
{
    stock_can_inline = std::exchange(targetm.target_option.can_inline_p, can_inline);
    return 0;
}

unsigned release_stock_inliner()
{
    targetm.target_option.can_inline_p = stock_can_inline;
    return 0;
}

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

    in_lto_p = false;
    // With any flag here, the pass manager would first visit bodies that only a compilation has.
    current_pass->todo_flags_start &= ~TODO_mark_first_instance;
}

} // namespace hotline
