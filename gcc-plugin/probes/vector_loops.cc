// Makes the probes in a vectorised loop count iterations of the source.
//
// One pass through such a loop does 16 iterations, say, but meets each probe once.  A loop over 32
// bytes would seem to run twice, and with that profile GCC would no longer vectorise it.  The count
// of a probe is the sum over its copies, so each probe in the loop gets 15 more, which end up at
// the same address.
//
// GCC does not keep the vectorisation factor, but it divides its bound on the loop's iterations by
// it.  The remaining iterations may go to a new loop with narrower vectors, whose factor is smaller
// in proportion.
//
// A vector loop has no branches: it works out both arms of an `if`, and selects.  The probes of the
// arms would count every iteration, so they are given up.
#include "probes/merged_blocks.h"

namespace hotline
{

struct VectorLoopState {
    std::map<int, double> most_iterations; // by loop number, before the vectoriser
    std::set<hl_site> conditional;         // probes, within their loops
};

namespace
{

const int largest_factor = 64;

struct VectorLoop {
    std::vector<gimple *> markers;
    std::set<location_t> probes;
    int64_t vector_size = 0; // of the widest, in bytes
    int64_t factor = 0;      // if it is known
};

double most_iterations_of(const class loop *loop)
{
    return loop->any_upper_bound ? double(loop->nb_iterations_upper_bound.to_uhwi()) + 1 : 0;
}

bool is_new_or_shortened(const class loop *loop)
{
    const std::map<int, double> &before = compilation.vector_loops->most_iterations;
    auto found = before.find(loop->num);
    return found == before.end() || found->second != most_iterations_of(loop);
}

// The factor is a power of two, and the division has rounded.
int64_t factor_of(const class loop *loop)
{
    double before = compilation.vector_loops->most_iterations[loop->num];
    double after = most_iterations_of(loop);
    if (!before || !after)
        return 0;
    int ratio = int(std::clamp<double>(before / after + 0.5, 1, largest_factor));
    return 1 << floor_log2(ratio);
}

VectorLoop survey(const class loop *loop)
{
    VectorLoop found;
    found.factor = factor_of(loop);
    basic_block *blocks = get_loop_body(loop);
    for (unsigned i = 0; i < loop->num_nodes; i++)
        for (auto at = gsi_start_bb(blocks[i]); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            if (site_of_block_probe(statement).context) {
                found.markers.push_back(statement);
                found.probes.insert(gimple_location(statement));
            } else if (tree result = gimple_get_lhs(statement);
                       result && VECTOR_TYPE_P(TREE_TYPE(result))) {
                found.vector_size =
                    std::max<int64_t>(found.vector_size, int_size_in_bytes(TREE_TYPE(result)));
            }
        }
    free(blocks);
    return found;
}

void repeat_markers(const VectorLoop &loop, int64_t factor)
{
    for (gimple *marker : loop.markers) {
        if (hl_site site = site_of_block_probe(marker);
            compilation.vector_loops->conditional.count(site)) {
            mark_as_merged(site);
            continue;
        }
        auto at = gsi_for_stmt(marker);
        for (int copy = 1; copy < factor; copy++)
            gsi_insert_after(&at, distinct_copy_of_marker(marker, copy), GSI_SAME_STMT);
    }
}

} // namespace

void watch_if_conversion()
{
    compilation.vector_loops->conditional.clear();
    if (!compilation.pseudo_probes.emitted)
        return;
    calculate_dominance_info(CDI_DOMINATORS);
    basic_block block;
    FOR_EACH_BB_FN(block, cfun)
        if (const class loop *loop = block->loop_father;
            loop_outer(loop) && !loop->inner && !dominated_by_p(CDI_DOMINATORS, loop->latch, block))
            for (hl_site site : block_probes_in(block))
                compilation.vector_loops->conditional.insert(site);
}

void watch_vectoriser()
{
    compilation.vector_loops->most_iterations.clear();
    if (compilation.pseudo_probes.emitted)
        for (class loop *each : loops_list(cfun, 0))
            compilation.vector_loops->most_iterations[each->num] = most_iterations_of(each);
}

void repeat_probes_in_vector_loops()
{
    if (!compilation.pseudo_probes.emitted)
        return;
    std::vector<VectorLoop> loops;
    for (class loop *each : loops_list(cfun, 0))
        if (is_new_or_shortened(each))
            if (VectorLoop found = survey(each); found.vector_size)
                loops.push_back(std::move(found));
    for (const VectorLoop &loop : loops) {
        int64_t factor = loop.factor;
        for (const VectorLoop &main : loops)
            if (!factor && main.probes == loop.probes)
                factor = main.factor * loop.vector_size / main.vector_size;
        repeat_markers(loop, factor);
    }
}

} // namespace hotline
