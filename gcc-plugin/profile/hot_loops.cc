// Within a hot function, gives the full vectoriser and unroller to the hot loops only.
//
// Most passes that hot_functions.cc turns on leave a loop alone if it is below GCC's threshold.
// That does not work for two passes that -O2 runs anyway in a cautious form, since rare loops must
// keep that form.  The vectoriser then has a cost model that lets no loop grow, and from GCC 13 on,
// x86 unrolls only tiny loops.  Each pass calls a target hook for every loop, so the plugin wraps
// those hooks, and chooses the form there.
#include "profile/profile.h"

namespace hotline
{

enum class Unrolling { none, small_loops, any_loop };

struct HotLoopState {
    Override<decltype(targetm.vectorize.create_costs)> create_costs;
    Override<decltype(targetm.loop_unroll_adjust)> unroll_adjust;

    // For the hot function that is being compiled.  The hooks are wrapped only while there is one.
    vect_cost_model users_cost_model, hot_cost_model;
    Unrolling users_unrolling;
};

namespace
{

bool is_hot(const class loop *loop)
{
    return ipa_count(loop->header->count) >= compilation.thresholds.hot;
}

// This hook is the first that the vectoriser calls for a loop.
vector_costs *choose_cost_model(vec_info *region, bool for_scalar_code)
{
    const HotLoopState &state = *compilation.hot_loops;
    if (auto *loop = dyn_cast<loop_vec_info>(region); loop)
        flag_vect_cost_model = is_hot(loop->loop) ? state.hot_cost_model : state.users_cost_model;
    return state.create_costs.original()(region, for_scalar_code);
}

// Whether its counter running out is not what usually ends it.
bool mostly_leaves_early(class loop *loop)
{
    niter_desc *counter = get_simple_loop_desc(loop);
    edge counted = counter->simple_p ? counter->out_edge : nullptr;
    double early = 0;
    for (edge exit : get_loop_exit_edges(loop))
        early += exit == counted ? -ipa_count(exit->count()) : ipa_count(exit->count());
    return counted && early > 0;
}

// An unrolled loop starts with a jump on the remainder of its trip count, which is hard to predict.
// Only a long loop earns that back.  A loop that searches, and so has other exits, saves only a
// test that the processor does on the side, and spreads the jump that ends it over all the copies.
bool is_worth_unrolling(class loop *loop)
{
    return is_hot(loop) && !mostly_leaves_early(loop) &&
           get_estimated_loop_iterations_int(loop) >= compilation.params.unroll_min_trips;
}

unsigned targets_unroll_factor(unsigned factor, class loop *loop)
{
    auto hook = compilation.hot_loops->unroll_adjust.original();
    return hook ? hook(factor, loop) : factor;
}

unsigned choose_unroll_factor(unsigned factor, class loop *loop)
{
    const HotLoopState &state = *compilation.hot_loops;
    bool only_small = state.users_unrolling == Unrolling::small_loops;
    if (!is_worth_unrolling(loop))
        return only_small ? targets_unroll_factor(factor, loop) : 1;
    unroll_only_small_loops(false);
    factor = targets_unroll_factor(factor, loop);
    unroll_only_small_loops(only_small);
    return std::min<unsigned>(factor, compilation.params.unroll_max_factor);
}

bool converts_under_condition(class loop *loop)
{
    bool converts = false;
    basic_block *body = get_loop_body(loop);
    for (unsigned i = 0; i < loop->num_nodes; i++)
        if (!dominated_by_p(CDI_DOMINATORS, loop->latch, body[i]))
            each_statement(body[i], [&](gimple *statement) {
                converts |= is_gimple_assign(statement) && may_raise_in_conversion(statement);
            });
    free(body);
    return converts;
}

} // namespace

// The vectoriser would do the conversion of `if (x < 1e9) sum += (int)x` for every x.
void keep_guarded_conversions_scalar()
{
    const HotLoopState &state = *compilation.hot_loops;
    if (!state.create_costs.holds() || state.users_cost_model == state.hot_cost_model)
        return;
    calculate_dominance_info(CDI_DOMINATORS);
    for (class loop *each : loops_list(cfun, LI_ONLY_INNERMOST))
        if (!each->force_vectorize && converts_under_condition(each))
            each->dont_vectorize = true;
}

void favour_hot_loops(const Options &users, const Options &hot, bool may_unroll)
{
    HotLoopState &state = *compilation.hot_loops;
    state.users_cost_model = users.values.x_flag_vect_cost_model;
    state.hot_cost_model = hot.values.x_flag_vect_cost_model;
    state.users_unrolling = !users.values.x_flag_unroll_loops ? Unrolling::none
                            : unrolls_only_small_loops(users.values, users.given)
                                ? Unrolling::small_loops
                                : Unrolling::any_loop;
    state.create_costs.set(targetm.vectorize.create_costs, choose_cost_model);
    if (may_unroll && state.users_unrolling != Unrolling::any_loop)
        state.unroll_adjust.set(targetm.loop_unroll_adjust, choose_unroll_factor);
}

void stop_favouring_hot_loops()
{
    compilation.hot_loops->create_costs.restore(PrivateState::target_hooks);
    compilation.hot_loops->unroll_adjust.restore(PrivateState::target_hooks);
}

} // namespace hotline
