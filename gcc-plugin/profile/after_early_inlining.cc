// Finishes what annotation.cc began, at the point where -fprofile-use would have read its .gcda
// file.
//
// The early inliner has run since the counts went on.  Each call that it inlined took its count off
// the callee's call graph node, but the callee's blocks still have the old counts.  So this scales
// each body to what is left, and restores the prior.  Now that the calls have counts, it can also
// tell which of the functions without counts were really missed by training.
#include "profile/prior.h"

namespace hotline
{
namespace
{

// The absence of counts says that a function is rare only if the profile knows of the function, if
// the recording was long enough to have seen it, and if its callers' counts do not say otherwise.
bool was_missed(cgraph_node *node)
{
    const hl_function_counts *counts =
        hl_loader_counts(compilation.loader, probe_cfg_of(node->decl));
    if (!counts || counts->ran || counts->match.kind == HL_PROFILE_UNMATCHED ||
        has_attribute(node->decl, "hot"))
        return false;
    double calls = 0;
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
        calls += ipa_count(call->count);
    if (calls >= HL_PRIOR * compilation.params.never_ran_priors)
        return false;
    return compilation.profile.exact ? counts->match.exact
                                     : compilation.profile.summary.total >=
                                           uint64_t(compilation.params.long_recording_count);
}

// The blocks keep their estimated frequencies, but are marked as never running in the program.
void mark_as_unused(cgraph_node *node)
{
    basic_block block;
    FOR_ALL_BB_FN(block, cfun)
        if (block->count.initialized_p() && !is_dead(block->count))
            block->count = block->count.global0();
    node->count = ENTRY_BLOCK_PTR_FOR_FN(cfun)->count;
    profile_status_for_fn(cfun) = PROFILE_READ;
}

void scale_body_to_node_count()
{
    if (execute_fixup_cfg() & TODO_cleanup_cfg)
        cleanup_tree_cfg();
    if (need_ssa_update_p(cfun))
        update_ssa(TODO_update_ssa);
}

void finish_function(cgraph_node *node)
{
    keep_count_above_callers(node);
    scale_body_to_node_count();
    if (profile_status_for_fn(cfun) == PROFILE_READ) {
        function_summary_of(node->decl).training = Training::counted;
        restore_prior();
        estimate_trip_counts();
    } else if (was_missed(node)) {
        function_summary_of(node->decl).training = Training::missed;
        if (!partial_training_p(node->decl))
            mark_as_unused(node);
    }
    note_beliefs_before_inlining();
    estimate_register_need();
    update_max_bb_count();
    if (profile_status_for_fn(cfun) == PROFILE_READ)
        compute_frequency();
    free_dominance_info(CDI_DOMINATORS);
    cgraph_edge::rebuild_edges();
}

} // namespace

void finish_annotation()
{
    if (!has_counts())
        return;
    bool some_for_size = false;
    for (cgraph_node *node : callers_first())
        if (node->has_gimple_body_p() && gimple_has_body_p(node->decl) &&
            opt_for_fn(node->decl, optimize)) {
            push_cfun(DECL_STRUCT_FUNCTION(node->decl));
            finish_function(node);
            some_for_size |= !partial_training_p(node->decl);
            pop_cfun();
        }
    // GCC revives an unused function that has counted callers.  The option keeps it from warning.
    if (some_for_size)
        with_option(flag_profile_correction, 1, handle_missing_profiles);
}

} // namespace hotline
