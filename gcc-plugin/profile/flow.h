// Counts for the blocks and edges of the current function, on their way from the profile to GCC.
//
//     projection.cc   finds the flow that agrees with what the profile says of the block probes
//     prior.cc        gives a small count to the code that this flow misses
//     annotation.cc   runs both, and writes the result to the IR
#ifndef HOTLINE_PLUGIN_PROFILE_FLOW_H
#define HOTLINE_PLUGIN_PROFILE_FLOW_H

#include "profile/profile.h"

namespace hotline
{

struct Flow {
    struct Block {
        double count;
        double samples; // that saw it
        bool is_seen;   // its count comes from the profile, and not from the prior
        bool is_dead;   // GCC knows, or the user wants it to assume, that it never runs
        size_t first_edge;
    };
    struct Edge {
        double count;
        bool is_determined; // by measurements, and not by estimated probabilities
    };

    Flow(); // of zeros

    Block &operator[](basic_block block) { return blocks[block->index]; }
    Edge &operator[](edge each) { return edges[index_of(each)]; }
    const Block &operator[](basic_block block) const { return blocks[block->index]; }
    const Edge &operator[](edge each) const { return edges[index_of(each)]; }

    std::vector<basic_block> order; // reverse postorder, from the entry block to the exit block

private:
    std::vector<Block> blocks;
    std::vector<Edge> edges;

    size_t index_of(edge each) const
    {
        return blocks[each->dest->index].first_edge + each->dest_idx;
    }
};

// What is known of each block, by GCC's number.  It is also what projection.cc goes by.
using Measurements = std::vector<hl_evidence>;

// projection.cc
Measurements measure_probes(const std::function<hl_evidence(hl_site)> &count_at);
hl_evidence present_count_of(basic_block block); // without the prior
Flow infer_flow(const Measurements &measurements);

// prior.cc
void add_prior(Flow &flow);

// trip_counts.cc
void estimate_trip_counts(const Flow &flow);

} // namespace hotline

#endif
