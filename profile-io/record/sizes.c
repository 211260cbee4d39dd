#include "record/sizes.h"

/* An entry of the PLT is a jump through a slot, with at most an endbr64 before it. */
enum { ENDBR64_SIZE = 4 };

static bool reaches_size_taker(const struct hl_size_takers *takers, const struct hl_burst *burst,
                               const struct hl_burst_branch *branch)
{
    bool is_direct = (branch->kind == HL_DIRECT_CALL || branch->kind == HL_DIRECT_JUMP) &&
                     branch->range + 1 < burst->count;
    uint64_t address = is_direct ? burst->items[branch->range + 1].first.address : branch->slot;
    for (size_t i = 0; address && i < takers->count; i++)
        if (takers->items[i] == address)
            return true;
    return false;
}

static bool is_in_plt(const struct hl_burst *burst, const struct hl_burst_branch *branch)
{
    const struct hl_burst_range *range = &burst->items[branch->range];
    return branch->kind == HL_INDIRECT_JUMP && branch > burst->branches.items &&
           range->last - range->first.address <= ENDBR64_SIZE &&
           (branch[-1].kind == HL_DIRECT_CALL || branch[-1].kind == HL_DIRECT_JUMP);
}

void hl_observe_sizes(const struct hl_sampled_image *images, const struct hl_burst *burst,
                      struct hl_burst_observations *observations)
{
    HL_EACH(branch, burst->branches) {
        if (branch->kind <= HL_BRANCH_TAKEN ||
            !reaches_size_taker(&images[burst->items[branch->range].first.image->number].size_takers,
                                burst, branch))
            continue;
        const struct hl_burst_branch *call = is_in_plt(burst, branch) ? branch - 1 : branch;
        *HL_PUSH(*observations) = (struct hl_burst_observation){
            call->address, call->range, HL_SIZES, hotline_size_class(branch->registers[HL_RDX])};
    }
}
