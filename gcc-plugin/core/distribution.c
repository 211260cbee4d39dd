#include "core/distribution.h"

#include <math.h>

struct hl_indirect_call hl_indirect_call_of(double site_count, double factor)
{
    return (struct hl_indirect_call){site_count, factor, {site_count * factor, factor}, 0};
}

static struct hl_share share_of(const struct hl_indirect_call *call, double count)
{
    return (struct hl_share){count, call->site_count > 0 ? count / call->site_count : 0};
}

struct hl_share hl_target_share(const struct hl_indirect_call *call, double target_count)
{
    return share_of(call, fmin(target_count * call->factor, call->remaining.count));
}

bool hl_want_promote_p(const struct hl_indirect_call *call, struct hl_share direct, double saving,
                       const struct hl_params *params)
{
    double less_likely = fmin(direct.count, call->remaining.count - direct.count);
    double cost = call->remaining.count * params->promote_guard_time +
                  less_likely * params->promote_misprediction_time;
    return call->promoted < params->promote_max_targets && direct.count > 0 &&
           direct.count * saving > cost &&
           direct.count >= params->promote_min_total_fraction * call->site_count * call->factor;
}

void hl_promote(struct hl_indirect_call *call, struct hl_share direct)
{
    call->remaining = share_of(call, call->remaining.count - direct.count);
    call->promoted++;
}
