/* How often to sample, so that it costs no more than a given share of the program's CPU time. */
#ifndef HOTLINE_RECORD_BUDGET_H
#define HOTLINE_RECORD_BUDGET_H

#include "tracee/agent_abi.h"

/* Times are in nanoseconds of CPU time. */
struct hl_budget {
    double share;
    double kernel_tick;
    unsigned burst_scale; /* how many ordinary bursts one is as long as */

    double burst_time; /* after which the look-ahead is cut off, by the clock */

    /* Sums over the recent ticks, of which older ones count less. */
    double ticks, cost, cpu_time, user_time;

    /* Since the start. */
    double in_program, on_ticks; /* the costs there, and in the recorder */
    double program_time;
    double warmed_up_at, warm_up_cost;
    double surcharge; /* a factor on the period, to make up for what has been overspent */
};

struct hl_budget hl_budget_for(double share, uint64_t kernel_tick);

/* Adds what some agents have reported, and the recorder's time for those ticks. */
void hl_budget_charge(struct hl_budget *budget, const struct hl_tick_totals *totals,
                      uint64_t recorder_time);

/* Takes in all that the recorder has spent since the start, on ticks and on anything else. */
void hl_budget_review(struct hl_budget *budget, uint64_t recorder_time);

/* That a kernel tick in user code is to be sampled, from 0 to 1. */
double hl_budget_chance(const struct hl_budget *budget);

#endif
