// Chooses between branches and conditional moves, by how predictable each branch was.
//
// GCC has only probabilities to go by, so it converts just the smallest `if`s, and all of those.
// Here each region that starts at a frequent branch is priced in both forms (hyperblock.h):
//
// - As branches it costs its mispredictions.
// - As one block it runs all its instructions every time, and those that select and guard.  If it
// has
//   several ways out, it still branches on them, and each time that a rarer one is taken is counted
//   as a misprediction.  That can be far fewer than before, as in `if (a && b)` where `a` is a
//   toss-up and the two together are rare.
// - A later branch that one of the region's foretold is mispredicted in its place.
// - A processor goes on beyond a branch, but a conditional move has to wait for its condition. That
//   matters if the next iteration of a loop needs the result, and most if it needs it for the
//   condition, as in a binary search.  Each iteration then takes as long as that whole cycle.
//
// The regions that gain most are converted.  A predictable branch that would lose is kept from
// GCC's own conversion.
#include "profile/hyperblock.h"

namespace hotline
{

// Only while joins are protected.
struct IfConversionState {
    std::set<const_basic_block> joins;
    bool (*can_duplicate)(const_basic_block); // GCC's own hook
};

namespace
{

// Limits on the search from one head.
const int most_candidates = 256, most_visited_statements = 256;
const size_t most_exits = 4;
const double least_share_of_recurrence = 0.2;

// In instructions, and in cycles.
const int select_size = 2, guard_size = 3, test_size = 2, canary_size = 6;
const int load_latency = 5, product_latency = 3, call_latency = 20, select_latency = 2;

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

int latency_of(gimple *statement)
{
    if (is_gimple_call(statement))
        return speculation_of(statement) == Speculation::nothing ? product_latency : call_latency;
    if (gimple_assign_load_p(statement))
        return load_latency;
    tree_code operation = gimple_assign_rhs_code(statement);
    if (CONVERT_EXPR_CODE_P(operation) || operation == SSA_NAME)
        return 0;
    if (operation == MULT_EXPR && integer_pow2p(gimple_assign_rhs2(statement)))
        return 0; // a part of an address, as a rule
    return operation == MULT_EXPR || FLOAT_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement)))
               ? product_latency
               : 1;
}

// The longest chain of dependences from any of some PHIs to a value that is computed ahead of them,
// and so in a later iteration.  It keeps to edges that are taken about as often as the region runs.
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
        if (TREE_CODE(value) != SSA_NAME || known.size() > most_visited_statements)
            return none;
        auto [entry, is_new] = known.try_emplace(value, none);
        if (is_new)
            entry->second = latency_through(SSA_NAME_DEF_STMT(value));
        return entry->second;
    }

private:
    const std::set<gimple *> &sources;
    const double least_count;
    std::map<tree, int> known;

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
            longest += latency_of(definition);
        }
        return longest < 0 ? none : longest;
    }
};

// What converting a region would change, summed over all its runs.
class Estimate
{
public:
    explicit Estimate(const Hyperblock &region) : region(region), runs(count_of(region.head()))
    {
        std::vector<Hyperblock::Exit> exits = region.exits();
        is_possible = exits.size() <= most_exits;
        for (basic_block block : region.blocks)
            add_block(block);
        remaining_misses = foretold;
        double left = runs;
        for (const Hyperblock::Exit &exit : exits) {
            is_possible &= exit.destination->index != EXIT_BLOCK;
            add_phis(exit.destination, exit.edges, exit.count);
            if (&exit != &exits.back()) {
                added_insns += left * test_size * double(exit.edges.size());
                remaining_misses += std::min(exit.count, misses_on_way_to(exit.edges));
            }
            left -= exit.count;
        }
    }

    bool is_possible;
    double misses = 0, remaining_misses = 0;

    // In cycles.
    double gain() const
    {
        const hl_params &params = compilation.params;
        double saved = misses - remaining_misses;
        return saved * params.branch_miss_time - added_insns * params.predicated_insn_time -
               (runs - saved) * latency() * params.predicated_latency_weight;
    }

    // What each iteration of the loop around the region has to wait for its selects.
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

private:
    const Hyperblock &region;
    const double runs;
    double added_insns = 0;
    double foretold = 0; // outcomes of later branches, less those that the region's own account for
    std::set<gimple *> selected;
    std::vector<tree> selected_values;

    void add_phis(basic_block block, const std::vector<edge> &edges, double count)
    {
        for (auto at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) {
            int selects = selects_for(at.phi(), edges);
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
            if (speculation_of(statement) == Speculation::guard)
                added_insns += runs * guard_size;
            if (gimple_store_p(statement) && flag_stack_protect) // its dummy may call for a canary
                added_insns += count_of(ENTRY_BLOCK_PTR_FOR_FN(cfun)) * canary_size;
        });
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

bool has_plain_edges(basic_block block)
{
    return std::none_of(block->succs->begin(), block->succs->end(),
                        [](edge each) { return each->flags & EDGE_COMPLEX; });
}

bool can_be_head(basic_block block)
{
    return is_frequent(block) && predictions_of(block).is_known &&
           can_select_by(condition_of(block)) && has_plain_edges(block);
}

bool can_join(const Hyperblock &region, basic_block block)
{
    bool can = block->index != EXIT_BLOCK && !region.contains(block) && EDGE_COUNT(block->succs) &&
               has_plain_edges(block) &&
               std::all_of(block->preds->begin(), block->preds->end(),
                           [&](edge each) { return region.contains(each->src); });
    for (auto at = gsi_start_bb(block); can && !gsi_end_p(at); gsi_next(&at))
        can = speculation_of(gsi_stmt(at)) != Speculation::impossible;
    return can;
}

struct Candidate {
    Hyperblock region;
    double gain;
};

// Tries each region that starts at a head once: a block that the region could take next is either
// taken, or passed over for good.
class Search
{
public:
    explicit Search(basic_block head) : region{{head}} { grow({}); }

    Candidate best = {};

private:
    Hyperblock region;
    int tried = 0;

    void grow(std::set<basic_block> passed_over)
    {
        if (tried++ > most_candidates)
            return;
        if (Estimate estimate(region); region.blocks.size() > 1 && estimate.is_possible &&
                                       estimate.misses > estimate.remaining_misses)
            if (double gain = estimate.gain(); gain > best.gain)
                best = {region, gain};
        if (int(region.blocks.size()) >= compilation.params.predicated_max_blocks)
            return;
        for (size_t i = 0; i < region.blocks.size(); i++)
            for (edge each : region.blocks[i]->succs)
                if (!passed_over.count(each->dest) && can_join(region, each->dest)) {
                    region.blocks.push_back(each->dest);
                    grow(passed_over);
                    region.blocks.pop_back();
                    passed_over.insert(each->dest);
                }
    }
};

// No two share a block.
std::vector<Candidate> regions_to_convert()
{
    if (!applies_to_function(HL_OPTION_IF_CONVERT) || !flag_if_conversion || !HAVE_conditional_move)
        return {};
    std::vector<Candidate> candidates, chosen;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        if (can_be_head(block))
            if (Search search(block);
                search.best.gain > count_of(block) * compilation.params.predicated_min_gain)
                candidates.push_back(search.best);
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const Candidate &a, const Candidate &b) { return a.gain > b.gain; });
    std::set<basic_block> taken;
    for (const Candidate &candidate : candidates) {
        const std::vector<basic_block> &blocks = candidate.region.blocks;
        if (std::any_of(blocks.begin(), blocks.end(),
                        [&](basic_block each) { return taken.count(each); }))
            continue;
        taken.insert(blocks.begin(), blocks.end());
        chosen.push_back(candidate);
    }
    return chosen;
}

// If it has one way out, the region is an `if` with or without an `else`.
Hyperblock hammock_at(basic_block head)
{
    Hyperblock region = {{head}};
    for (edge each : head->succs)
        if (single_pred_p(each->dest) && single_succ_p(each->dest) && can_join(region, each->dest))
            region.blocks.push_back(each->dest);
    return region;
}

// GCC's if-conversion does not move an asm statement.
void pin(basic_block arm)
{
    gasm *statement = gimple_build_asm_vec("", nullptr, nullptr, nullptr, nullptr);
    gimple_asm_set_volatile(statement, true);
    auto at = gsi_after_labels(arm);
    gsi_insert_before(&at, statement, GSI_SAME_STMT);
}

} // namespace

void keep_predictable_branches()
{
    if (!applies_to_function(HL_OPTION_KEEP_BRANCHES) || !flag_if_conversion)
        return;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        if (!can_be_head(block) || predictions_of(block).of[HL_MISPREDICTED] >
                                       compilation.params.predictable_max_miss_rate)
            continue;
        Hyperblock region = hammock_at(block);
        Estimate estimate(region);
        if (region.blocks.size() == 1 || region.exits().size() > 1 || !estimate.latency() ||
            estimate.gain() >= 0)
            continue;
        explain(condition_of(block), "a branch that is mispredicted in %.1f%% of its runs is kept",
                100 * predictions_of(block).of[HL_MISPREDICTED]);
        pin(region.blocks[1]);
    }
}

// -ftracer and -fsplit-paths copy the join of an `if` into its arms, which then never meet again.
// Jump threading does that only to decide a later branch, and a branch that foretells another stays
// anyway.
void protect_joins()
{
    if (!flag_tracer && !flag_split_paths)
        return;
    IfConversionState &state = *compilation.if_conversion;
    for (const Candidate &candidate : regions_to_convert())
        for (const Hyperblock::Exit &exit : candidate.region.exits())
            state.joins.insert(exit.destination);
    cfg_hooks hooks = get_cfg_hooks();
    state.can_duplicate = std::exchange(hooks.can_duplicate_block_p, [](const_basic_block block) {
        const IfConversionState &known = *compilation.if_conversion;
        return !known.joins.count(block) && known.can_duplicate(block);
    });
    set_cfg_hooks(hooks);
    verify(PrivateState::cfg_hooks,
           state.joins.empty() || !can_duplicate_block_p(*state.joins.begin()));
}

void stop_protecting_joins()
{
    IfConversionState state = std::exchange(*compilation.if_conversion, {});
    if (!state.can_duplicate)
        return;
    cfg_hooks hooks = get_cfg_hooks();
    hooks.can_duplicate_block_p = state.can_duplicate;
    set_cfg_hooks(hooks);
}

unsigned convert_unpredictable_branches()
{
    std::vector<Candidate> chosen = regions_to_convert();
    if (chosen.empty())
        return 0;
    for (auto &[region, gain] : chosen) {
        Estimate estimate(region);
        double runs = count_of(region.head());
        explain(condition_of(region.head()),
                "%zu blocks become one with conditional moves: %.0f mispredictions in 100 runs "
                "become %.0f, which saves %.1f cycles in each of %.0f runs",
                region.blocks.size(), 100 * estimate.misses / runs,
                100 * estimate.remaining_misses / runs, gain / runs,
                runs / compilation.thresholds.count_scale);
    }
    for (const Candidate &candidate : chosen)
        predicate(candidate.region);
    keep_selects_apart();
    return TODO_cleanup_cfg | TODO_update_ssa_only_virtuals;
}

} // namespace hotline
