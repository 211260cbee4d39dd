#include "record/pace.h"

#include <math.h>
#include <stdlib.h>

/* What we cannot time: the interrupt, the stop and waking up; and the caches that the program has
   lost, which grow with our own work. */
static const double cost_of_stopping = 60e3;
static const double cost_per_work = 1.4;
static const double first_guess_of_work = 200e3;

/* Opening a large file is no sign of what the next tick will cost. */
static const double largest_surprise = 8;

/* Threads queue for us.  While we are idle for two thirds of the time they rarely have to wait. */
static const double busiest = 1.0 / 3;

static const double weight_of_news = 1.0 / 16;
static const double shortest_period = 20e3;

static void average(double *mean, double news)
{
    *mean += (fmin(news, *mean * largest_surprise) - *mean) * weight_of_news;
}

struct hl_pace hl_pace_for(double share)
{
    double cost = cost_of_stopping + first_guess_of_work;
    return (struct hl_pace){share, cost, cost / share, cost / share, .random = {1, 2, 3}};
}

static double wanted_period(const struct hl_pace *pace)
{
    double threads = pace->period / pace->gap;
    return pace->cost * fmax(1 / pace->share, threads > 1 ? threads / busiest : 0);
}

void hl_pace_observe(struct hl_pace *pace, uint64_t work, uint64_t gap)
{
    average(&pace->period, wanted_period(pace));
    average(&pace->gap, (double)gap);
    average(&pace->cost, cost_of_stopping + cost_per_work * (double)work);
}

uint64_t hl_pace_first(struct hl_pace *pace)
{
    return (uint64_t)(shortest_period + wanted_period(pace) * erand48(pace->random));
}

uint64_t hl_pace_next(struct hl_pace *pace)
{
    return (uint64_t)(wanted_period(pace) / 2) + hl_pace_first(pace);
}
