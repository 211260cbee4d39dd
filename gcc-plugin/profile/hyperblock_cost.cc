// Prices a region in its two forms:
//
// - As branches it costs its mispredictions.
// - As one block it runs all its instructions every time, and those that select and guard.  If it
//   has several ways out, it still branches on them, and each time that a rarer one is taken is
//   counted as a misprediction.  That can be far fewer than before, as in `if (a && b)` where `a`
//   is a toss-up and the two together are rare.
// - A guarded access waits for the conditions on the way to it.  Where those test what guarded
//   loads have fetched, accesses that branches would have started at once go one after another.
//   That delays each value that the region selects or stores, and each misprediction at its end.
// - A later branch that one of the region's foretold is mispredicted in its place.
// - A processor goes on beyond a branch, but a conditional move has to wait for its condition. That
//   matters if the next iteration of a loop needs the result, and most if it needs it for the
//   condition, as in a binary search.  Each iteration then takes as long as that whole cycle.
//   If a load in it misses the cache, a branch would have let the next ones start meanwhile.
#include "profile/hyperblock.h"

namespace hotline
{
namespace
{

const size_t most_visited_statements = 256;
const unsigned most_visited_stores = 32;
const int most_steps_to_branch = 4;
const size_t most_exits = 4;
const double least_share_of_recurrence = 0.2;

// In instructions, and in cycles.
const int select_size = 2, flag_size = 3, guard_size = 3, canary_size = 6;
const int load_latency = 5, product_latency = 3, call_latency = 20, select_latency = 2;
const int flag_latency = 2;

double count_of(basic_block block)
{
    return ipa_count(block->count);
}

// How often the branch goes its rarer way.
double surprises_of(basic_block block)
{
    double probability = probability_of(EDGE_SUCC(block, 0));
    return count_of(block) * std::min(probability, 1 - probability);
}

// Once GCC has copied a branch, the rate that it had may be more than a copy's bias allows.
double mispredictions_of(basic_block block)
{
    return std::min(count_of(block) * predictions_of(block).of[HL_MISPREDICTED],
                    2 * surprises_of(block));
}

// The mean time for which the block's loads wait for memory.  The profile has it at the next
// branch.
int stall_in(basic_block block)
{
    for (int steps = 0; single_succ_p(block) && steps < most_steps_to_branch; steps++)
        block = single_succ(block);
    return int(predictions_of(block).of[HL_STALLED] * compilation.params.cache_miss_time);
}

int latency_of(gimple *statement)
{
    if (is_gimple_call(statement))
        return speculation_of(statement) == Speculation::nothing ? product_latency : call_latency;
    if (gimple_assign_load_p(statement))
        return load_latency + stall_in(gimple_bb(statement));
    tree_code operation = gimple_assign_rhs_code(statement);
    if (CONVERT_EXPR_CODE_P(operation) || operation == SSA_NAME)
        return 0;
    if (operation == MULT_EXPR && integer_pow2p(gimple_assign_rhs2(statement)))
        return 0; // a part of an address, as a rule
    return operation == MULT_EXPR || FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement)))
               ? product_latency
               : 1;
}

// Otherwise the same reference is another place in each iteration of its loop.
bool has_fixed_address(gimple *load)
{
    ssa_op_iter operands;
    tree operand;
    FOR_EACH_SSA_TREE_OPERAND(operand, load, operands, SSA_OP_USE)
        if (basic_block home = gimple_bb(SSA_NAME_DEF_STMT(operand));
            home && flow_bb_inside_loop_p(gimple_bb(load)->loop_father, home))
            return false;
    return true;
}

// The stores that a statement is likely to read: those to just the place that it loads, or to a
// variable whose address it passes.  One that only may alias seldom does, and is not waited for.
std::vector<gimple *> stores_read_by(gimple *statement)
{
    std::vector<tree> places;
    if (gimple_assign_load_p(statement) && has_fixed_address(statement))
        places.push_back(gimple_assign_rhs1(statement));
    if (is_gimple_call(statement) && gimple_vuse(statement))
        for (unsigned i = 0; i < gimple_call_num_args(statement); i++) {
            tree argument = gimple_call_arg(statement, i);
            if (TREE_CODE(argument) == ADDR_EXPR)
                argument = TREE_OPERAND(argument, 0);
            if (VAR_P(argument))
                places.push_back(argument);
        }
    std::vector<gimple *> stores;
    auto note_store = [](ao_ref *place, tree memory, void *found) {
        gimple *store = SSA_NAME_DEF_STMT(memory);
        if (!gimple_store_p(store))
            return false;
        bool is_whole = operand_equal_p(gimple_get_lhs(store), place->ref);
        if (is_whole || get_base_address(gimple_get_lhs(store)) == place->ref)
            static_cast<std::vector<gimple *> *>(found)->push_back(store);
        return is_whole;
    };
    for (tree place : places) {
        ao_ref reference;
        ao_ref_init(&reference, place);
        walk_aliased_vdefs(&reference, gimple_vuse(statement), note_store, &stores, nullptr,
                           nullptr, most_visited_stores);
    }
    return stores;
}

// The longest chain of dependences from any of some PHIs and stores to a value that is computed
// ahead of them, and so in a later iteration.  It keeps to edges and stores that are taken about as
// often as the region runs.
class Recurrence
{
public:
    Recurrence(const std::set<gimple *> &sources, double runs)
        : sources(sources), least_count(runs * least_share_of_recurrence)
    {
    }

    static constexpr int none = INT_MIN / 2;

    int latency_to(tree value)
    {
        return TREE_CODE(value) == SSA_NAME ? latency_to(SSA_NAME_DEF_STMT(value)) : none;
    }

private:
    const std::set<gimple *> &sources;
    const double least_count;
    std::map<gimple *, int> known;

    int latency_to(gimple *definition)
    {
        if (known.size() > most_visited_statements)
            return none;
        auto [entry, is_new] = known.try_emplace(definition, none);
        if (is_new)
            entry->second = latency_through(definition);
        return entry->second;
    }

    int latency_through(gimple *definition)
    {
        if (sources.count(definition))
            return 0;
        int longest = none;
        if (auto *phi = dyn_cast<gphi *>(definition)) {
            for (edge each : gimple_bb(phi)->preds)
                if (ipa_count(each->count()) >= least_count)
                    longest = std::max(longest, latency_to(PHI_ARG_DEF_FROM_EDGE(phi, each)));
        } else if (is_gimple_assign(definition) || is_gimple_call(definition)) {
            ssa_op_iter operands;
            tree operand;
            FOR_EACH_SSA_TREE_OPERAND(operand, definition, operands, SSA_OP_USE)
                longest = std::max(longest, latency_to(operand));
            for (gimple *store : stores_read_by(definition))
                if (count_of(gimple_bb(store)) >= least_count)
                    longest = std::max(longest, latency_to(store));
            longest += latency_of(definition);
        }
        return longest < 0 ? none : longest;
    }
};

class Estimator
{
public:
    explicit Estimator(const Hyperblock &region) : region(region), runs(count_of(region.head()))
    {
        std::vector<Hyperblock::Exit> exits = region.exits();
        is_possible = exits.size() <= most_exits;
        for (basic_block block : region.blocks)
            add_block(block);
        remaining_misses = foretold;
        double left = runs;
        for (size_t i = 0; i < exits.size(); i++) {
            const Hyperblock::Exit &exit = exits[i];
            is_possible &= exit.destination->index != EXIT_BLOCK;
            add_phis(exit.destination, exit.edges, exit.count);
            if (i + 1 < exits.size()) {
                added_insns += left * flag_size * choices_among(leaving(exits, i));
                remaining_misses += std::min(exit.count, misses_on_way_to(exit.edges));
            }
            left -= exit.count;
        }
    }

    Estimate result() const
    {
        const hl_params &params = compilation.params;
        double saved = misses - remaining_misses;
        int waiting = latency();
        double delayed = selected.empty() ? remaining_misses : runs;
        double time_waited = (runs - saved) * waiting + delayed * guard_delay;
        return {is_possible, misses, remaining_misses, waiting,
                saved * params.branch_miss_time - added_insns * params.predicated_insn_time -
                    time_waited * params.predicated_latency_weight};
    }

private:
    const Hyperblock &region;
    const double runs;
    bool is_possible;
    double misses = 0, remaining_misses = 0, added_insns = 0;
    double foretold = 0; // outcomes of later branches, less those that the region's own account for
    std::set<gimple *> selected; // PHIs and stores
    std::vector<tree> selected_values;
    std::map<basic_block, int> delays; // until it is known which way each block is left
    int guard_delay = 0;               // the longest that an access waits for earlier guarded loads

    int choices_among(const Leaves &leaves) const
    {
        int count = 0;
        choose(region, leaves, [&](const gcond *, tree, tree) {
            count++;
            return build0(PLACEHOLDER_EXPR, integer_type_node); // equal only to itself
        });
        return count;
    }

    int latency() const
    {
        Recurrence recurrence(selected, runs);
        int longest = 0;
        for (basic_block block : region.blocks)
            if (gcond *condition = condition_of(block))
                for (tree operand : {gimple_cond_lhs(condition), gimple_cond_rhs(condition)})
                    longest = std::max(longest, recurrence.latency_to(operand) + select_latency);
        for (tree value : selected_values)
            if (recurrence.latency_to(value) >= 0)
                longest = std::max(longest, 1);
        return longest;
    }

    void add_phis(basic_block block, const std::vector<edge> &edges, double count)
    {
        for (auto at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) {
            if (virtual_operand_p(gimple_phi_result(at.phi())))
                continue;
            is_possible &= !has_abnormal_name(at.phi());
            int selects = choices_among(arguments_of(at.phi(), edges));
            if (!selects)
                continue;
            is_possible &= can_select(at.phi()) && !bb_has_abnormal_pred(block);
            added_insns += count * selects * select_size;
            selected.insert(at.phi());
            for (edge each : edges)
                selected_values.push_back(PHI_ARG_DEF_FROM_EDGE(at.phi(), each));
        }
    }

    void add_block(basic_block block)
    {
        if (condition_of(block)) {
            misses += mispredictions_of(block);
            foretold =
                std::max(foretold - std::max(surprises_of(block) - mispredictions_of(block), 0.0),
                         0.0) +
                count_of(block) * predictions_of(block).of[HL_FORETOLD];
            added_insns -= count_of(block);
        }
        if (block == region.head())
            return;
        add_phis(block, {block->preds->begin(), block->preds->end()}, runs);
        each_statement(block, [&](gimple *statement) {
            added_insns += std::max(runs - count_of(block), 0.0) *
                           estimate_num_insns(statement, &eni_time_weights);
        });
        add_guards(block);
    }

    void add_guards(basic_block block)
    {
        int delay = 0, guards = 0;
        for (edge each : block->preds)
            delay = std::max(delay, delays[each->src]);
        delays[block] = delay;
        each_statement(block, [&](gimple *statement) {
            if (speculation_of(statement) != Speculation::guard)
                return;
            guards++;
            if (gimple_store_p(statement))
                selected.insert(statement);
            if (gimple_assign_load_p(statement) && condition_of(block))
                delays[block] = delay + load_latency + flag_latency + select_latency;
            if (gimple_store_p(statement) && flag_stack_protect) // its dummy may call for a canary
                added_insns += count_of(ENTRY_BLOCK_PTR_FOR_FN(cfun)) * canary_size;
        });
        if (!guards)
            return;
        int flags = choices_among(reaching(region, block));
        added_insns += runs * (guards * guard_size + (flags > 1 ? flags * flag_size : 0));
        guard_delay = std::max(guard_delay, delay);
    }

    double misses_on_way_to(const std::vector<edge> &edges) const
    {
        std::set<basic_block> on_way;
        for (edge each : edges)
            on_way.insert(each->src);
        double sum = 0;
        for (auto block = region.blocks.rbegin(); block != region.blocks.rend(); ++block) {
            if (!on_way.count(*block))
                continue;
            sum += condition_of(*block) ? mispredictions_of(*block) : 0;
            for (edge each : (*block)->preds)
                on_way.insert(each->src);
        }
        return sum;
    }
};

} // namespace

Estimate estimate_for(const Hyperblock &region)
{
    return Estimator(region).result();
}

} // namespace hotline
