// The optimisations that -fprofile-use turns on.  Those that trade size for speed are confined to
// hot code, and a unit that the profile does not cover gets none.  The user's own -f and -fno-
// options stay as given.
//
// GCC has one threshold for all passes: below it code is compiled for size, and above it code may
// grow.  The plugin moves it from pass to pass.  A pass that runs only because the plugin turned it
// on gets the hot threshold.  Any other, which the user's options would have run too, gets the
// lowest, so that it does for rare code what it does without a profile.
#include "call_graph.h"
#include "names.h"
#include "passes.h"
#include "untrained.h"

namespace hotline
{
namespace
{

const struct {
    Options::Field flag;
    const char *pass;     // if it leaves code below the threshold alone
    bool takes_registers; // and so may enlarge the frame
} for_hot_code[] = {
    {FIELD(flag_unroll_loops), "loop2_unroll", true},
    {FIELD(flag_peel_loops), nullptr, false},
    {FIELD(flag_tracer), "tracer", false},
    {FIELD(flag_predictive_commoning), "pcom", true},
    {FIELD(flag_split_loops), "lsplit", false},
    {FIELD(flag_unswitch_loops), "unswitch", false},
    {FIELD(flag_gcse_after_reload), nullptr, false},
    {FIELD(flag_tree_loop_vectorize), "vect", true},
    {FIELD(flag_tree_slp_vectorize), nullptr, true},
    {FIELD(flag_version_loops_for_strides), "lversion", false},
    {FIELD(flag_loop_interchange), "linterchange", false},
    {FIELD(flag_unroll_jam), "unrolljam", true},
    {FIELD(flag_tree_loop_distribution), "ldist", false},
};

// GCC does not pass on to the two vectorisers that -fno-tree-vectorize was given.
void spell_out_groups(Options &options)
{
    if (options.refused(FIELD(flag_tree_vectorize)))
        options.given.x_flag_tree_loop_vectorize = options.given.x_flag_tree_slp_vectorize = 1;
}

// A bit for each row of that table that the user has turned off for the function, or for one that
// is inlined into it.
unsigned flags_declined_by(tree function)
{
    Options options = Options::of(function);
    spell_out_groups(options);
    unsigned declined = facts_of(function).declined_flags;
    for (size_t row = 0; row < std::size(for_hot_code); row++)
        declined |= unsigned(options.refused(for_hot_code[row].flag)) << row;
    return declined;
}

bool is_held_back(const Facts &facts, Options::Field flag)
{
    size_t row = 0;
    while (for_hot_code[row].flag != flag)
        row++;
    return facts.declined_flags >> row & 1 ||
           (for_hot_code[row].takes_registers && facts.recursion == Recursion::certain);
}

void inherit_from(cgraph_node *root, cgraph_node *callee)
{
    facts_of(root->decl).declined_flags |= opts_for_fn(root->decl) == opts_for_fn(callee->decl)
                                               ? facts_of(callee->decl).declined_flags
                                               : flags_declined_by(callee->decl);
}

void inherit_from_inlined(cgraph_node *node)
{
    for (cgraph_edge *call = node->callees; call; call = call->next_callee)
        if (!call->inline_failed) {
            inherit_from(root_of(node), call->callee);
            inherit_from_inlined(call->callee);
        }
}

// What the plugin has added to the options of the hot function that is being compiled.
struct {
    function *body;
    std::set<std::string> passes;
    vect_cost_model users_cost_model, cost_model;
    bool unrolls_more; // than tiny loops
} added;

void enable_for_hot_code(Options &options)
{
    const gcc_options before = options.values;
    const Facts &facts = facts_of(cfun->decl);
    spell_out_groups(options);
    for (auto [flag, pass, takes_registers] : for_hot_code) {
        if (!is_held_back(facts, flag))
            options.suggest(flag, 1);
        if (pass && !(before.*flag))
            added.passes.insert(pass);
    }
    if (options.values.x_flag_unroll_loops || options.values.x_flag_peel_loops)
        options.suggest(FIELD(flag_cunroll_grow_size), 1);
    if (!before.x_flag_cunroll_grow_size)
        added.passes.insert("cunroll");
    added.unrolls_more = !is_held_back(facts, FIELD(flag_unroll_loops)) &&
                         unrolls_only_small_loops(before, options.given);
    if (!options.given.x_flag_vect_cost_model &&
        !is_held_back(facts, FIELD(flag_tree_loop_vectorize)))
        options.values.x_flag_vect_cost_model = VECT_COST_MODEL_DYNAMIC;
    added.users_cost_model = before.x_flag_vect_cost_model;
    added.cost_model = options.values.x_flag_vect_cost_model;

    // These merge equal tails whatever their counts, which costs a hot path a jump.  In an
    // interpreter they also fold every opcode's dispatch into one.
    options.suggest(FIELD(flag_crossjumping), 0);
    options.suggest(FIELD(flag_tree_tail_merge), 0);
}

bool is_hot(const class loop *loop)
{
    return measured(loop->header->count) >= thresholds.hot;
}

// The vectoriser runs at -O2 too, with a cost model that lets no loop grow.  In a hot function only
// the hot loops get the full one.  This hook is the first that GCC calls for each loop.
decltype(targetm.vectorize.create_costs) stock_create_costs;

vector_costs *choose_cost_model(vec_info *region, bool for_scalar_code)
{
    if (auto *loop = dyn_cast<loop_vec_info>(region); loop && cfun == added.body)
        flag_vect_cost_model = is_hot(loop->loop) ? added.cost_model : added.users_cost_model;
    return stock_create_costs(region, for_scalar_code);
}

// The same for an unroller that the user's options keep to tiny loops.
decltype(targetm.loop_unroll_adjust) stock_unroll_adjust;

unsigned choose_unroll_factor(unsigned factor, class loop *loop)
{
    if (cfun != added.body || !added.unrolls_more || !is_hot(loop))
        return stock_unroll_adjust(factor, loop);
    unroll_only_small_loops(false);
    factor = stock_unroll_adjust(factor, loop);
    unroll_only_small_loops(true);
    return factor;
}

void install_loop_hooks()
{
    if (stock_create_costs)
        return;
    stock_create_costs = std::exchange(targetm.vectorize.create_costs, choose_cost_model);
    if (targetm.loop_unroll_adjust)
        stock_unroll_adjust = std::exchange(targetm.loop_unroll_adjust, choose_unroll_factor);
}

bool is_on_command_line(size_t option)
{
    return std::any_of(
        save_decoded_options, save_decoded_options + save_decoded_options_count,
        [option](const cl_decoded_option &given) { return given.opt_index == option; });
}

// A function's options reach the link, and the command line does not.  So the choices that GCC
// keeps no note of there are written down too.
void enable_interprocedural(Options &options)
{
    options.values.x_flag_branch_probabilities = 1;
    options.values.x_flag_profile_partial_training = keeps_speed(options);
    options.given.x_flag_profile_partial_training = 1;
    if (is_on_command_line(OPT_finline_limit_))
        options.given.x_param_max_inline_insns_single =
            options.given.x_param_max_inline_insns_auto = 1;
    if (options.refused(FIELD(flag_profile_values)))
        options.given.x_flag_value_profile_transformations = 1;
}

tree changed(tree node, void (*change)(Options &))
{
    Options options(node);
    change(options);
    return options.node();
}

// At -O2, unless the user has chosen.
void set_cloning(tree function, bool on)
{
    Options options = Options::of(function);
    if (options.values.x_optimize != 2 || options.values.x_optimize_size || flag_live_patching)
        return;
    options.suggest(FIELD(flag_ipa_cp_clone), on);
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) = options.node();
}

// What the whole-program passes go by, where functions may differ.
struct {
    bool keeps_speed = true, user_clones = false;
} program;

double threshold_for(const opt_pass *pass)
{
    std::string name = pass->name ? pass->name : "";
    if (cfun ? cfun == added.body && added.passes.count(name)
             : name == "cp" && !program.user_clones)
        return thresholds.hot;
    if (cfun ? keeps_speed(cfun->decl) : program.keeps_speed)
        return least_count_for_speed;
    return name == "inline" ? thresholds.inlining : thresholds.warm;
}

} // namespace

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

void set_threshold_for(const opt_pass *pass)
{
    if (has_counts() && profile_info)
        set_hot_bb_threshold(gcov_type(std::ceil(threshold_for(pass))));
}

// The early inliner takes a function with other options only if it must.
unsigned inherit_choices_early()
{
    cgraph_node *node = cgraph_node::get(cfun->decl);
    for (cgraph_edge *call = has_counts() ? node->callees : nullptr; call; call = call->next_callee)
        if (is_mandatory(call))
            inherit_from(node, target_of(call));
    return 0;
}

unsigned inherit_choices()
{
    if (has_counts())
        for (cgraph_node *root : callers_first())
            inherit_from_inlined(root);
    return 0;
}

unsigned survey_options()
{
    if (!has_counts())
        return 0;
    program.keeps_speed = false;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
        if (opt_for_fn(node->decl, flag_branch_probabilities)) {
            program.keeps_speed |= opt_for_fn(node->decl, flag_profile_partial_training) != 0;
            program.user_clones |= opt_for_fn(node->decl, flag_ipa_cp_clone) != 0;
        }
    return 0;
}

// A clone of a recursive function could turn a callback into a call that GCC inlines, and the frame
// would grow.
unsigned allow_cloning_of_hot_functions()
{
    if (!has_counts())
        return 0;
    find_recursion();
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
        if (measured(node->count) >= thresholds.hot &&
            facts_of(node->decl).recursion != Recursion::certain)
            set_cloning(node->decl, true);
    return 0;
}

// The inliners would see a difference in options.
unsigned end_cloning_of_hot_functions()
{
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
        if (has_counts() && opt_for_fn(node->decl, flag_ipa_cp_clone))
            set_cloning(node->decl, false);
    return 0;
}

// After inlining, which would refuse to mix functions with different options.
unsigned enable_feedback_for_hot_function()
{
    added = {};
    bool lowered_by_user = optimize < 2 && has_attribute(cfun->decl, "optimize");
    if (!has_counts() || !optimize || optimize_size || optimize_debug || lowered_by_user ||
        measured(cfun->cfg->count_max) < thresholds.hot)
        return 0;
    install_loop_hooks();
    added.body = cfun;
    tree &options = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(cfun->decl);
    options = changed(options, enable_for_hot_code);
    set_cfun(cfun, true);
    if (dump_file)
        fputs("hot: feedback optimisations are on\n", dump_file);
    return 0;
}

// GCC's ipa-profile pass multiplies all counts by the times of their blocks and adds them up, to
// find a threshold of its own.  The sum can overflow, and the pass then runs off the end of its
// table.  The plugin has no use for that threshold, and the pass leaves out functions whose entry
// count is relative, so they all look like that while it gathers the counts.
static std::vector<std::pair<basic_block, profile_count>> hidden_entries;

void hide_counts_from_histogram()
{
    cgraph_node *node;
    if (has_counts())
        FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node) {
            basic_block entry = ENTRY_BLOCK_PTR_FOR_FN(DECL_STRUCT_FUNCTION(node->decl));
            hidden_entries.emplace_back(entry, entry->count);
            entry->count = profile_count::one().guessed_local();
        }
}

void show_counts_again()
{
    for (auto [entry, count] : std::exchange(hidden_entries, {}))
        entry->count = count;
}

} // namespace hotline
