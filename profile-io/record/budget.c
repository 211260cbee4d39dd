/* What a tick costs depends on the machine and on the program, so it is measured as sampling goes
   on, in the recorder and in the agent.  The period between ticks is that cost divided by the
   share.  If a tick costs 120 microseconds and the share is 1%, a thread is sampled after every 12
   milliseconds of its CPU time, on average.  Timers run only in user code, so a thread that is in
   the kernel half of the time gets a period of 6 milliseconds on that clock.

   All samples count alike.  A rate that varied would therefore favour some phases of the program,
   and so the estimates move slowly.  Other costs, such as reading the files and following each
   exec, are paid off over seconds.

   No thread has more ticks than the kernel, which has 100 to 1000 a second.  A share that is too
   large to be spent on those buys longer bursts. */
#include "record/budget.h"

#include <math.h>

static const double typical_cost = 120e3;

/* What neither side can time: the timer's expiry, the signal's frame and the program's refilling of
   its caches; and the system calls that give a new thread its timer. */
static const double unseen_cost = 15e3, cost_of_thread = 5e3;

/* Some of the share is left for surveys, and for writing the profile. */
static const double part_for_ticks = 0.95;

/* The first guess counts as this many ticks, and the estimate remembers this many. */
static const double weight_of_guess = 16, memory = 512;

/* A tick that had to open a file says nothing about what the next will cost. */
static const double outlier_limit = 8;

static const double shortest_payoff = 5e9, highest_surcharge = 4;
static const double ordinary_share = 0.04;

struct hl_budget hl_budget_for(double share, uint64_t kernel_tick)
{
    unsigned scale = (unsigned)fmax(1, share / ordinary_share);
    double cost = weight_of_guess * typical_cost * scale;
    return (struct hl_budget){.share = share,
                              .kernel_tick = (double)kernel_tick,
                              .burst_scale = scale,
                              .ticks = weight_of_guess,
                              .cost = cost,
                              .cpu_time = cost / share,
                              .user_time = cost / share,
                              .surcharge = 1};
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
}

void hl_budget_review(struct hl_budget *budget, uint64_t recorder_time)
{
    double debt = (double)recorder_time + budget->in_program - budget->share * budget->program_time;
    double payoff = fmax(shortest_payoff, budget->program_time / 4);
    budget->surcharge = fmin(1 + fmax(debt, 0) / (budget->share * payoff), highest_surcharge);
}

double hl_budget_chance(const struct hl_budget *budget)
{
    double period = budget->cost / budget->ticks / (budget->share * part_for_ticks);
    double in_user_code = fmin(budget->user_time / budget->cpu_time, 1);
    return fmin(budget->kernel_tick / (period * in_user_code * budget->surcharge), 1);
}
