// Gives counts to the code that training missed, so that it stays as fast as without a profile.
//
// GCC compiles a block for size when its count is below a threshold.  It then divides where it
// would multiply, and neither inlines nor vectorises, which can make a mode that training never ran
// several times slower.  So hot_threshold.cc sets that threshold as low as it goes, and this file
// keeps all code above it, except what GCC would take for dead without a profile too.
//
// Each edge that leaves the code that was seen gets a small count, which then spreads through the
// unseen code by GCC's own probabilities.  How small depends on the evidence:
//
// - If few samples saw the branch, the edge may well be common.  It gets what one more sample would
//   have given it, had that followed GCC's estimate.  A branch that GCC guesses at 40%, and that 3
//   samples never saw taken, gets 10%.
// - If many saw it, the edge gets a token count, far below that of anything that ran.  That marks
//   the code behind it as cold for placement.cc, and with `unsampled=size` makes it dead.
//
// Either way the counts stay below the lowest at which the profile optimises anything.
#include "profile/flow.h"

namespace hotline
{
namespace
{

// Each sweep over the unseen blocks adds one iteration to their loops.
const int most_iterations = 32;

// A token count is not multiplied by less than this, which leaves room for the branches behind it.
const double least_token_probability = 0.1;

class Prior
{
public:
    explicit Prior(Flow &flow) : flow(flow) {}

    void run()
    {
        if (!for_speed)
            kill_cold_code();
        enter_unseen_code();
        double highest = spread();
        if (highest > compilation.thresholds.unseen)
            scale(compilation.thresholds.unseen / highest);
        for (basic_block block : flow.order)
            if (for_speed || is_unseen(block))
                flow[block].count = std::max(flow[block].count, double(count_floor()));
    }

private:
    Flow &flow;
    std::vector<edge> entrances; // into unseen code, or just past the code that was seen
    bool for_speed = partial_training_p(cfun->decl);

    // Or else they are the result of this file, from before inlining.
    bool probabilities_are_estimates = profile_status_for_fn(cfun) != PROFILE_READ;

    bool is_unseen(basic_block block) const { return !flow[block].is_seen && !flow[block].is_dead; }

    bool is_certain(basic_block branch) const
    {
        return flow[branch].samples >= compilation.params.cold_min_samples ||
               (!for_speed && compilation.profile.exact);
    }

    bool may_be_taken(edge each) const
    {
        return !is_never_taken(each) && !flow[each->dest].is_dead &&
               (for_speed || !flow[each->src].is_seen || !is_certain(each->src));
    }

    void kill_cold_code()
    {
        std::set<basic_block> reached;
        std::vector<basic_block> waiting;
        for (basic_block block : flow.order)
            if (flow[block].is_seen)
                waiting.push_back(block);
        while (!waiting.empty()) {
            basic_block block = waiting.back();
            waiting.pop_back();
            for (edge each : block->succs)
                if (is_unseen(each->dest) && may_be_taken(each) &&
                    reached.insert(each->dest).second)
                    waiting.push_back(each->dest);
        }
        for (basic_block block : flow.order)
            flow[block].is_dead = !flow[block].is_seen && !reached.count(block);
    }

    double count_for(edge each) const
    {
        const Flow::Block &branch = flow[each->src];
        double probability = probability_of(each), one_more = 1 / (branch.samples + 1);
        double token = std::min<double>(HL_PRIOR, branch.count * one_more) *
                       std::max(probability, least_token_probability);
        if (is_certain(each->src) || !for_speed)
            return token;
        probability =
            probabilities_are_estimates ? probability * one_more : std::min(probability, one_more);
        return std::max(token, std::min(branch.count * probability, compilation.thresholds.unseen));
    }

    void enter_unseen_code()
    {
        if (is_unseen(flow.order[0]))
            flow[flow.order[0]].count = HL_PRIOR;
        for (basic_block block : flow.order)
            for (edge each : block->succs)
                if (flow[block].is_seen && !flow[each].count && may_be_taken(each)) {
                    flow[each].count = count_for(each);
                    entrances.push_back(each);
                }
    }

    // Returns the highest count.
    double spread()
    {
        std::vector<basic_block> unseen;
        std::copy_if(flow.order.begin(), flow.order.end(), std::back_inserter(unseen),
                     [this](basic_block block) { return is_unseen(block); });
        double highest = 0;
        bool is_growing = true;
        for (int sweep = 0; is_growing && sweep < most_iterations; sweep++) {
            is_growing = false;
            for (basic_block block : unseen) {
                double before = flow[block].count, count = block->index == ENTRY_BLOCK ? before : 0;
                for (edge each : block->preds)
                    count += flow[each].count;
                flow[block].count = count;
                for (edge each : block->succs)
                    flow[each].count = count * probability_of(each);
                is_growing |= count > before + 1;
                highest = std::max(highest, count);
            }
        }
        return highest;
    }

    void scale(double factor)
    {
        for (edge each : entrances)
            flow[each].count *= factor;
        for (basic_block block : flow.order)
            flow[block].count *= is_unseen(block) ? factor : 1;
    }
};

} // namespace

void add_prior(Flow &flow)
{
    Prior(flow).run();
}

// Jump threading and the loop passes divide a block's count among its duplicates, and can leave one
// of them with nothing.
void restore_floor()
{
    if (!has_counts() || !optimize || !partial_training_p(cfun->decl))
        return;
    basic_block block;
    FOR_ALL_BB_FN(block, cfun)
        block->count = within_bounds(block->count, count_floor());
    update_max_bb_count();
}

profile_count within_bounds(profile_count count, gcov_type floor)
{
    if (!is_absolute(count) || is_dead(count))
        return count;
    return profile_count::from_gcov_type(
        std::clamp(count.to_gcov_type(), floor, gcov_type(HL_MAX_COUNT)), count.quality());
}

} // namespace hotline
