/* The subcommands that compute with numbers and times. */
#include "logq.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SESSION_GAP = 30 * 60, SPIKE_DEVIATIONS = 3 };

/* Central moments, updated in one pass. */
struct moments {
    double count, mean, second, third, least, most;
};

static void observe(struct moments *moments, double number)
{
    double count = ++moments->count, distance = number - moments->mean, step = distance / count;
    double spread = distance * step * (count - 1);
    moments->mean += step;
    moments->third += spread * step * (count - 2) - 3 * step * moments->second;
    moments->second += spread;
    moments->least = count == 1 || number < moments->least ? number : moments->least;
    moments->most = count == 1 || number > moments->most ? number : moments->most;
}

static double deviation(const struct moments *moments)
{
    return sqrt(moments->second / moments->count);
}

static void add_figures(struct table *table, const double *figures, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_cell(table, isfinite(figures[i]) ? make_number(round(figures[i] * 1e4) / 1e4)
                                             : (struct value){NOTHING});
}

void summarise_numbers(struct request *request, struct table *table)
{
    size_t size = request->argument_count * sizeof(struct moments);
    struct moments *all = memset(arena_take(&table->arena, size), 0, size);
    for (struct value record; next_match(request, &record);)
        for (size_t i = 0; i < request->argument_count; i++) {
            struct value number = argument(request, i, record);
            if (number.type == NUMBER)
                observe(&all[i], number.number);
        }
    add_headings(table,
                 (const char *[]){"of", "count", "mean", "deviation", "skew", "min", "max", NULL});
    for (size_t i = 0; i < request->argument_count; i++) {
        const struct moments *one = &all[i];
        double skew = one->third / one->count / pow(deviation(one), 3);
        add_cell(table, make_string(request->arguments[i], strlen(request->arguments[i])));
        add_figures(table,
                    (double[]){one->count, one->mean, deviation(one), skew, one->least, one->most},
                    6);
    }
}

void correlate_numbers(struct request *request, struct table *table)
{
    struct moments x = {0}, y = {0};
    double shared = 0;
    for (struct value record; next_match(request, &record);) {
        struct value a = argument(request, 0, record), b = argument(request, 1, record);
        if (a.type != NUMBER || b.type != NUMBER)
            continue;
        double distance = a.number - x.mean;
        observe(&x, a.number);
        observe(&y, b.number);
        shared += distance * (b.number - y.mean);
    }
    double slope = shared / x.second, correlation = shared / sqrt(x.second * y.second);
    add_headings(table, (const char *[]){"count", "correlation", "slope", "intercept", NULL});
    add_figures(table, (double[]){x.count, correlation, slope, y.mean - slope * x.mean}, 4);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void add_sessions(struct table *table, struct bucket *visitor)
{
    double *times = visitor->numbers;
    qsort(times, visitor->count, sizeof *times, ascending);
    for (size_t first = 0, end = 1; first < visitor->count; end++) {
        if (end < visitor->count && times[end] - times[end - 1] <= SESSION_GAP)
            continue;
        add_cell(table, visitor->key);
        add_figures(table, (double[]){times[first], (double)(end - first)}, 2);
        add_cell(table, format_duration(times[end - 1] - times[first], &table->arena));
        first = end;
    }
}

void find_sessions(struct request *request, struct table *table)
{
    struct buckets visitors = {0};
    for (struct value record; next_match(request, &record);) {
        struct value key = argument(request, 0, record), time = argument(request, 1, record);
        if (key.type != NOTHING && time.type == NUMBER)
            add_to_bucket(&visitors, key, time.number);
    }
    add_headings(table,
                 (const char *[]){request->arguments[0], "start", "records", "length", NULL});
    for (size_t i = 0; i < visitors.count; i++)
        add_sessions(table, &visitors.items[i]);
}

void find_spikes(struct request *request, struct table *table)
{
    struct buckets minutes = {0};
    struct moments load = {0};
    for (struct value record; next_match(request, &record);) {
        struct value time = argument(request, 0, record);
        if (time.type == NUMBER)
            add_to_bucket(&minutes, make_number(floor(time.number / 60) * 60), 0);
    }
    sort_buckets(&minutes, false);
    for (size_t i = 0; i < minutes.count; i++)
        observe(&load, (double)minutes.items[i].count);
    add_headings(table, (const char *[]){"minute", "records", "deviations", NULL});
    for (size_t i = 0; i < minutes.count; i++) {
        double records = (double)minutes.items[i].count;
        double excess = (records - load.mean) / deviation(&load);
        if (excess > SPIKE_DEVIATIONS)
            add_figures(table, (double[]){minutes.items[i].key.number, records, excess}, 3);
    }
}
