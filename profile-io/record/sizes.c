#include "record/sizes.h"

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

void hl_observe_sizes(const struct hl_sampled_image *images, const struct hl_burst *burst,
                      struct hl_burst_observations *observations)
{
    HL_EACH(branch, burst->branches) {
        const struct hl_size_takers *takers =
            &images[burst->items[branch->range].first.image->number].size_takers;
        if (branch->kind <= HL_BRANCH_TAKEN || !reaches_size_taker(takers, burst, branch))
            continue;
        bool is_stub =
            branch > burst->branches.items && hl_segments_hold(&takers->plt, branch->address);
        const struct hl_burst_branch *call = is_stub ? branch - 1 : branch;
        *HL_PUSH(*observations) = (struct hl_burst_observation){
            call->address, call->range, HL_SIZES, hotline_size_class(branch->registers[HL_RDX])};
    }
}
