// The current function's flow graph, in the form that flow inference takes.
#ifndef HOTLINE_PLUGIN_FUNCTION_FLOW_H
#define HOTLINE_PLUGIN_FUNCTION_FLOW_H

#include "plugin.h"

namespace hotline
{

// Blocks keep GCC's numbers, and GCC's probabilities are the odds.
struct FunctionFlow {
    std::vector<hl_flow_edge> links;
    std::vector<edge> edges; // what each link stands for

    FunctionFlow()
    {
        basic_block block;
        FOR_ALL_BB_FN(block, cfun)
            for (edge each : block->succs) {
                links.push_back(
                    {number_of(block), number_of(each->dest), float(to_double(each->probability))});
                edges.push_back(each);
            }
    }

    hl_flow_graph graph() const
    {
        return {size_t(last_basic_block_for_fn(cfun)), links.size(), links.data()};
    }

    // The entry and the exit are both the outside.
    static uint32_t number_of(basic_block block)
    {
        return block->index == EXIT_BLOCK ? ENTRY_BLOCK : block->index;
    }

    static double to_double(profile_probability probability)
    {
        return probability.initialized_p() ? probability.to_sreal().to_double() : 0;
    }
};

} // namespace hotline

#endif
