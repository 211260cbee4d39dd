// The jump at the end of a machine block belongs to the last branch that the block's probes lead
// to. Any other that they lead to is gone: GCC has either decided it, or made conditional moves of
// it. In that case the first move after its probe stands for it.  The scheduler may have put that
// move behind the next probe, so a move that the jump's branch would get goes to the branch before.
#include "probes/branch_probes.h"

namespace hotline
{
namespace
{

bool is_conditional_move(rtx_insn *insn)
{
    rtx set = NONJUMP_INSN_P(insn) ? single_set(insn) : NULL_RTX;
    if (!set || !SCALAR_INT_MODE_P(GET_MODE(SET_DEST(set))))
        return false;
    rtx value = GET_CODE(SET_SRC(set)) == ZERO_EXTEND ? XEXP(SET_SRC(set), 0) : SET_SRC(set);
    return GET_CODE(value) == IF_THEN_ELSE;
}

} // namespace

void BranchFinder::pass_probe(hl_site site)
{
    hl_site branch = hl_next_branch(site);
    if (reached.empty() || reached.back().first != branch)
        reached.emplace_back(branch, nullptr);
}

void BranchFinder::pass_instruction(rtx_insn *insn)
{
    if (JUMP_P(insn) && any_condjump_p(insn))
        jump = insn;
    else if (!reached.empty() && !reached.back().second && is_conditional_move(insn))
        reached.back().second = insn;
}

std::vector<BranchFinder::Branch> BranchFinder::end_block()
{
    if (reached.size() > 1 && !reached.end()[-2].second)
        reached.end()[-2].second = reached.back().second;
    if (!reached.empty() && (jump || reached.size() > 1))
        reached.back().second = jump;
    std::vector<Branch> found;
    for (Branch branch : std::exchange(reached, {}))
        if (branch.first.context && branch.second)
            found.push_back(branch);
    jump = nullptr;
    return found;
}

} // namespace hotline
