// Turns on, for hot functions only, the optimisations of -fprofile-use that trade size for speed.
//
// GCC keeps a set of options for each function, for the sake of attribute((optimize)).  Once
// inlining is over, a function with a hot block gets a set of its own, with the flags of the table
// below.  Any earlier, GCC would refuse to inline between functions whose options differ.
//
// Two of them are left out.  -fpeel-loops goes by a loop's mean trip count, which is seldom its
// usual one, and -ftracer turns conditional moves into branches.  Both spread a branch over copies
// that the processor has to learn one by one, and neither paid on the benchmark's tuning set.
//
// The user's own -f and -fno- options stay as given.  A -fno- also follows the code that it was
// given for into the functions that inline it: if a file that is compiled with -fno-unroll-loops
// has a function that is inlined into a hot one under -flto, that hot function is not unrolled.
#include "profile/profile.h"

namespace hotline
{

// What the plugin has added to the options of the function that is being compiled, if it is hot.
struct HotFunctionState {
    function *body;
    std::vector<GccPass> added_passes;
};

namespace
{

const struct {
    Options::Field flag;

    // The pass that the flag turns on, if it asks GCC whether a loop or block is optimised for
    // speed (optimize_loop_for_speed_p and its kin).  That pass then gets the hot threshold, and so
    // works only on the hot parts of the function.  gcc/passes.h must list it.
    std::optional<GccPass> pass;

    bool takes_registers; // and so may enlarge the stack frame
} hot_flags[] = {
    {FIELD(flag_unroll_loops), GccPass::loop2_unroll, true},
    {FIELD(flag_predictive_commoning), GccPass::pcom, true},
    {FIELD(flag_split_loops), GccPass::lsplit, false},
    {FIELD(flag_unswitch_loops), GccPass::unswitch, false},
    {FIELD(flag_gcse_after_reload), {}, false},
    {FIELD(flag_tree_loop_vectorize), GccPass::vect, true},
    {FIELD(flag_tree_slp_vectorize), {}, true},
    {FIELD(flag_version_loops_for_strides), GccPass::lversion, false},
    {FIELD(flag_loop_interchange), GccPass::linterchange, false},
    {FIELD(flag_unroll_jam), GccPass::unrolljam, true},
    {FIELD(flag_tree_loop_distribution), GccPass::ldist, false},
};
static_assert(std::size(hot_flags) <= CHAR_BIT * sizeof FunctionSummary::disabled_flags);

// GCC does not record for the two vectorisers that -fno-tree-vectorize was given.
Options options_of(tree function)
{
    Options options = Options::of(function);
    if (options.refused(FIELD(flag_tree_vectorize)))
        options.given.x_flag_tree_loop_vectorize = options.given.x_flag_tree_slp_vectorize = 1;
    return options;
}

// A bit for each row of the table that the user has turned off for the function, or for one that is
// inlined into it.
unsigned flags_disabled_in(tree function)
{
    Options options = options_of(function);
    unsigned disabled = function_summary_of(function).disabled_flags;
    for (size_t row = 0; row < std::size(hot_flags); row++)
        disabled |= unsigned(options.refused(hot_flags[row].flag)) << row;
    return disabled;
}

void inherit_from(cgraph_node *root, cgraph_node *callee)
{
    function_summary_of(root->decl).disabled_flags |=
        opts_for_fn(root->decl) == opts_for_fn(callee->decl)
            ? function_summary_of(callee->decl).disabled_flags
            : flags_disabled_in(callee->decl);
}

void inherit_from_inlined(cgraph_node *node)
{
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (!call->inline_failed) {
            inherit_from(root_of(node), call->callee);
            inherit_from_inlined(call->callee);
        }
}

// For the current function.  In a recursive one, a larger frame is paid for at every level.
bool may_enable(Options::Field flag)
{
    const FunctionSummary &summary = function_summary_of(cfun->decl);
    size_t row = 0;
    while (row < std::size(hot_flags) && hot_flags[row].flag != flag)
        row++;
    gcc_assert(row < std::size(hot_flags));
    return !(summary.disabled_flags >> row & 1) &&
           !(hot_flags[row].takes_registers && summary.recursion == Recursion::certain);
}

bool is_optimised_for_speed()
{
    bool lowered_by_user = optimize < 2 && has_attribute(cfun->decl, "optimize");
    return optimize && !optimize_size && !optimize_debug && !lowered_by_user;
}

// Returns the passes that only these flags bring in.
std::vector<GccPass> add_hot_flags(Options &options)
{
    std::vector<GccPass> added;
    for (auto [flag, pass, takes_registers] : hot_flags) {
        if (pass && !(options.values.*flag))
            added.push_back(*pass);
        if (may_enable(flag))
            options.suggest(flag, 1);
    }
    if (!options.values.x_flag_cunroll_grow_size)
        added.push_back(GccPass::cunroll);
    if (options.values.x_flag_unroll_loops || !options.refused(FIELD(flag_peel_loops)))
        options.suggest(FIELD(flag_cunroll_grow_size), 1);
    if (!options.given.x_flag_vect_cost_model && may_enable(FIELD(flag_tree_loop_vectorize)))
        options.values.x_flag_vect_cost_model = VECT_COST_MODEL_DYNAMIC;

    // These merge equal tails whatever their counts, which costs a hot path a jump.  In an
    // interpreter they also fold the dispatch of every opcode into one.
    options.suggest(FIELD(flag_crossjumping), 0);
    options.suggest(FIELD(flag_tree_tail_merge), 0);
    return added;
}

} // namespace

bool is_hot_function()
{
    return has_counts() && ipa_count(cfun->cfg->count_max) >= compilation.thresholds.hot;
}

bool is_frequent(basic_block block)
{
    return ipa_count(block->count) >= compilation.thresholds.inlining;
}

bool has_frequent_code()
{
    return has_counts() && is_optimised_for_speed() &&
           ipa_count(cfun->cfg->count_max) >= compilation.thresholds.inlining;
}

bool applies_to_function(hl_option_id optimisation)
{
    return option_is(optimisation, "on") && has_frequent_code();
}

// The early inliner takes a function with other options only if it has to.
void inherit_disabled_flags_early()
{
    if (!has_counts())
        return;
    cgraph_node *node = cgraph_node::get(cfun->decl);
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (is_mandatory(call))
            inherit_from(node, target_of(call));
}

void inherit_disabled_flags()
{
    if (has_counts())
        for (cgraph_node *root : callers_first())
            inherit_from_inlined(root);
}

void enable_flags_for_hot_function()
{
    *compilation.hot_function = {};
    stop_favouring_hot_loops();
    if (!is_hot_function() || !is_optimised_for_speed())
        return;
    const Options users = options_of(cfun->decl);
    Options options = users;
    *compilation.hot_function = {cfun, add_hot_flags(options)};
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(cfun->decl) = options.node();
    set_cfun(cfun, true); // loads the new options
    verify(PrivateState::function_options,
           flag_unswitch_loops == options.values.x_flag_unswitch_loops &&
               flag_crossjumping == options.values.x_flag_crossjumping);
    favour_hot_loops(users, options, may_enable(FIELD(flag_unroll_loops)));
    if (dump_file)
        fputs("hot: feedback optimisations are on\n", dump_file);
}

bool current_pass_is_for_hot_code()
{
    const HotFunctionState &hot = *compilation.hot_function;
    return cfun == hot.body && std::any_of(hot.added_passes.begin(), hot.added_passes.end(), is_at);
}

} // namespace hotline
