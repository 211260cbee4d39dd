// Finds the instruction that stands for each branch of the source, so that the recorder can say how
// predictable the branch is.  That is a conditional jump or, if GCC has removed the branch, a
// conditional move.
#ifndef HOTLINE_PLUGIN_PROBES_BRANCH_PROBES_H
#define HOTLINE_PLUGIN_PROBES_BRANCH_PROBES_H

#include "probes/probes.h"

namespace hotline
{

// It is shown the block probes and the instructions of one machine block after another, in order.
class BranchFinder
{
public:
    using Branch = std::pair<hl_site, rtx_insn *>;

    void pass_probe(hl_site site); // without a context, for a probe that is not to be trusted
    void pass_instruction(rtx_insn *insn);
    std::vector<Branch> end_block();

private:
    std::vector<Branch> reached; // each with the first conditional move after its probe, if any
    rtx_insn *jump = nullptr;
};

} // namespace hotline

#endif
