/* What a tick costs depends on the machine and on the program, so it is measured as sampling goes
   on, in the recorder and in the agent.  The period between ticks is that cost divided by the
   share.  If a tick costs 120 microseconds and the share is 1%, a thread is sampled after every 12
   milliseconds of its CPU time, on average.  Timers run only in user code, so a thread that is in
   the kernel half of the time gets a period of 6 milliseconds on that clock.

   All samples count alike.  A rate that varied would therefore favour some phases of the program,
   and so the estimates move slowly.  Costs that recur, such as following each exec, get their part
   of the share.  Those of the start, such as reading the files, are paid off over many seconds.

   Many short samples say more than a few long ones.  So where the look-ahead is slow, as in a large
   program, it gets less time, until a tick has its typical cost.  But most of that cost is fixed,
   so there is a floor, below which a burst would lose more than the tick saves.  Only the limit on
   holding a thread cuts a burst shorter still.  And no thread has more ticks than the kernel, which
   has 100 to 1000 a second.  A larger share therefore also buys longer bursts. */
#include "record/budget.h"

#include <math.h>

/* What a tick should cost in the recorder and the agent, for a burst of ordinary length. */
static const double typical_cost = 95e3;

/* The look-ahead's time moves within these limits, by this much a tick. */
static const double shortest_burst = 40e3, longest_burst = 90e3, burst_step = 0.01;

/* What neither side can time: the timer's expiry, the signal's frame and the program's refilling of
   its caches; and the system calls that give a new thread its timer.  For an interpreter, the first
   is 25 microseconds in the step that has the tick, and up to 55 over a whole run. */
static const double unseen_cost = 40e3, cost_of_thread = 5e3;

/* Costs that are no ticks count as recurring after this much of the program's time. */
static const double warm_up = 0.2e9, shortest_average = 0.5e9, most_for_other_costs = 0.5;

/* The first guess counts as this many ticks, and the estimate remembers this many. */
static const double weight_of_guess = 16, memory = 512;

/* A tick that had to open a file says nothing about what the next will cost. */
static const double outlier_limit = 8;

static const double shortest_payoff = 15e9, highest_surcharge = 4;
/* From the first of these shares on, bursts are twice as long.  From the second on, they grow with
 * it. */
static const double share_for_double = 0.02, share_for_more = 0.08;

struct hl_budget hl_budget_for(double share, uint64_t kernel_tick)
{
    unsigned scale = share < share_for_double ? 1 : (unsigned)(2 * fmax(1, share / share_for_more));
    double cost = weight_of_guess * (typical_cost * scale + unseen_cost);
    return (struct hl_budget){.share = share,
                              .kernel_tick = (double)kernel_tick,
                              .burst_scale = scale,
                              .ticks = weight_of_guess,
                              .cost = cost,
                              .cpu_time = cost / share,
                              .user_time = cost / share,
                              .surcharge = 1,
                              .burst_time = longest_burst * scale};
}

void hl_budget_charge(struct hl_budget *budget, const struct hl_tick_totals *totals,
                      uint64_t recorder_time)
{
    double ticks = (double)totals->ticks, kept = pow(1 - 1 / memory, ticks);
    double in_program = (double)totals->agent_time + ticks * unseen_cost;
    double limit = fmax(ticks, 1) * outlier_limit * budget->cost / budget->ticks;
    budget->cost = budget->cost * kept + fmin(in_program + (double)recorder_time, limit);
    budget->ticks = budget->ticks * kept + ticks;
    budget->cpu_time = budget->cpu_time * kept + (double)totals->cpu_time;
    budget->user_time = budget->user_time * kept + (double)totals->user_time;
    budget->in_program += in_program + (double)totals->threads * cost_of_thread;
    budget->program_time += (double)totals->cpu_time;
    budget->on_ticks += fmin((double)recorder_time, limit);

    double scale = budget->burst_scale,
           excess = (budget->cost / budget->ticks - unseen_cost) / (typical_cost * scale) - 1;
    double time = budget->burst_time * (1 - fmin(burst_step * ticks, 1) * excess);
    budget->burst_time = fmin(fmax(time, shortest_burst * scale), longest_burst * scale);
}

/* The part of the share that goes to costs which recur, and are no ticks.  Where they take most of
   it, as with very short programs, sampling less would lose the samples and still miss the bound.
 */
static double part_for_other_costs(struct hl_budget *budget, double others)
{
    if (!budget->warmed_up_at && budget->program_time > warm_up) {
        budget->warmed_up_at = budget->program_time;
        budget->warm_up_cost = others;
    }
    double part = (others - budget->warm_up_cost) / budget->share /
                  fmax(budget->program_time - budget->warmed_up_at, shortest_average);
    return budget->warmed_up_at && part > 0 && part < most_for_other_costs ? part : 0;
}

void hl_budget_review(struct hl_budget *budget, uint64_t recorder_time)
{
    double debt = (double)recorder_time + budget->in_program - budget->share * budget->program_time;
    double payoff = fmax(shortest_payoff, budget->program_time / 4);
    double left = 1 - part_for_other_costs(budget, (double)recorder_time - budget->on_ticks);
    budget->surcharge =
        fmin((1 + fmax(debt, 0) / (budget->share * payoff)) / left, highest_surcharge);
}

double hl_budget_chance(const struct hl_budget *budget)
{
    double period = budget->cost / budget->ticks / budget->share;
    double in_user_code = fmin(budget->user_time / budget->cpu_time, 1);
    return fmin(budget->kernel_tick / (period * in_user_code * budget->surcharge), 1);
}
