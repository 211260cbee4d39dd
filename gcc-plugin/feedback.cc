// The optimisations that -fprofile-use turns on.  Those that trade size for speed are confined to
// hot functions, and a unit that the profile does not cover gets none.  The user's own -f and -fno-
// options stay as given.
#include "passes.h"

namespace hotline
{
namespace
{

#define ENABLE(flag) options.x_##flag = given.x_##flag ? options.x_##flag : 1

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

bool check_feedback_flags()
{
    const char *rival = flag_auto_profile           ? "-fauto-profile"
                        : flag_branch_probabilities ? "-fprofile-use"
                                                    : nullptr;
    if (!option(HL_OPTION_PROFILE) || !rival || is_link_time())
        return true;
    error("hotline: %<profile=%> cannot be combined with %qs: both would set the same counts",
          rival);
    return false;
}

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

// After inlining, which would refuse to mix functions with different options.
unsigned enable_feedback_for_hot_function()
{
    if (!marks.calls || !option(HL_OPTION_PROFILE) || !optimize || optimize_size ||
        optimize_debug || !profile_info || !maybe_hot_count_p(cfun, cfun->cfg->count_max.ipa()) ||
        !cfun->cfg->count_max.ipa().nonzero_p())
        return 0;
    tree &options = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(cfun->decl);
    options = changed(options, enable_for_hot_code);
    set_cfun(cfun, true);
    if (dump_file)
        fputs("hot: feedback optimisations are on\n", dump_file);
    return 0;
}

} // namespace hotline
