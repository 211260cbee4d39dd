#include "command/running_losses.h"

#include "cli/cli.h"
#include "command/running.h"

void report_losses(const struct hl_follower *follower)
{
    const struct hl_losses *losses = &follower->losses;
    if (follower->unheard)
        hl_note("some programs or libraries may be missing: they started while hotline was stopped "
                "or too busy to answer");
    for (const struct hl_loss_tally *tally = losses->kinds; tally < losses->kinds + HL_LOSS_KINDS;
         tally++)
        if (tally->processes == 1)
            hl_note("could not follow %s: %s", tally->first, tally->cause);
        else if (tally->processes)
            hl_note("could not follow %s and %zu other%s: %s", tally->first, tally->processes - 1,
                    plural(tally->processes - 1), tally->cause);
}

const char *first_cause_among(const struct hl_losses *losses)
{
    for (size_t i = 0; i < HL_LOSS_KINDS; i++)
        if (losses->kinds[i].processes)
            return losses->kinds[i].cause;
    return NULL;
}
