// The optimisations that -fprofile-use turns on.  Those that trade size for speed are confined to
// hot code, and a unit that the profile does not cover gets none.  The user's own -f and -fno-
// options stay as given.
#include "passes.h"

namespace hotline
{
namespace
{

#define ENABLE(flag) options.x_##flag = given.x_##flag ? options.x_##flag : 1
#define DISABLE(flag) options.x_##flag = given.x_##flag ? options.x_##flag : 0

void enable_interprocedural(gcc_options &options, gcc_options &given)
{
    options.x_flag_branch_probabilities = 1;
    if (options.x_optimize >= 2 && !options.x_optimize_size)
        ENABLE(flag_ipa_cp_clone);
}

void enable_for_hot_code(gcc_options &options, gcc_options &given)
{
    ENABLE(flag_unroll_loops);
    ENABLE(flag_peel_loops);
    ENABLE(flag_tracer);
    ENABLE(flag_predictive_commoning);
    ENABLE(flag_split_loops);
    ENABLE(flag_unswitch_loops);
    ENABLE(flag_gcse_after_reload);
    ENABLE(flag_tree_loop_vectorize);
    ENABLE(flag_tree_slp_vectorize);
    ENABLE(flag_version_loops_for_strides);
    ENABLE(flag_loop_interchange);
    ENABLE(flag_unroll_jam);
    ENABLE(flag_tree_loop_distribution);
    SET_OPTION_IF_UNSET(&options, &given, flag_vect_cost_model, VECT_COST_MODEL_DYNAMIC);
    if (options.x_flag_unroll_loops || options.x_flag_peel_loops)
        ENABLE(flag_cunroll_grow_size);
    unroll_more_than_small_loops(options, given);

    // These merge equal tails whatever their counts, which costs a hot path a jump.  In an
    // interpreter they also fold every opcode's dispatch into one.
    DISABLE(flag_crossjumping);
    DISABLE(flag_tree_tail_merge);
}

tree changed(tree node, void (*change)(gcc_options &, gcc_options &))
{
    gcc_options options = global_options, given = global_options_set;
    cl_optimization_restore(&options, &given,
                            TREE_OPTIMIZATION(node ? node : optimization_default_node));
    change(options, given);
    return build_optimization_node(&options, &given);
}

} // namespace

Thresholds thresholds;

void enable_interprocedural_feedback()
{
    std::map<tree, tree> replacements;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
        if (tree &options = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(node->decl)) {
            tree &replacement = replacements[options];
            options = replacement =
                replacement ? replacement : changed(options, enable_interprocedural);
        }
    optimization_current_node = optimization_default_node =
        changed(NULL_TREE, enable_interprocedural);
    cl_optimization_restore(&global_options, &global_options_set,
                            TREE_OPTIMIZATION(optimization_default_node));
}

// GCC has one threshold: below it code is compiled for size, and above it code may grow.  Samples
// miss much that runs, so the first wants a far lower one than the second.  Inlining gets one in
// between.
void set_threshold_for(const opt_pass *pass)
{
    static const std::set<std::string> growing = {
        "cp",       "cunroll", "ldist",  "linterchange", "loop2_unroll", "lsplit",
        "lversion", "pcom",    "tracer", "unrolljam",    "unswitch",     "vect"};
    if (!thresholds.hot || !profile_info)
        return;
    std::string name = pass->name ? pass->name : "";
    set_hot_bb_threshold(growing.count(name) ? thresholds.hot
                         : name == "inline"  ? thresholds.inlining
                                             : thresholds.warm);
}

// After inlining, which would refuse to mix functions with different options.
unsigned enable_feedback_for_hot_function()
{
    if (!thresholds.hot || !optimize || optimize_size || optimize_debug ||
        measured(cfun->cfg->count_max) < double(thresholds.hot))
        return 0;
    tree &options = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(cfun->decl);
    options = changed(options, enable_for_hot_code);
    set_cfun(cfun, true);
    if (dump_file)
        fputs("hot: feedback optimisations are on\n", dump_file);
    return 0;
}

} // namespace hotline
