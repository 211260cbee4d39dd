/* A bounded sample of traces, drawn with probability proportional to weight.

   A trace that outweighs an even share of the rest is certain to stay, with its weight.  The others
   are laid end to end in sorted order, and evenly spaced points pick among them; the picked ones
   share the weight of all.  So the total weight is exact, each label keeps its part of it to within
   one share, and sampling a sample again (as appending does) stays unbiased.  The only random
   choice, where the first point falls, is a hash of the traces. */
#include "model/traces.h"

#include "model/identity.h"

#include <stdlib.h>

typedef unsigned __int128 wide;

/* Traces of at least `certain` weight stay; the others, of `weight` in all, compete for `slots`. */
struct lottery {
    wide certain, weight;
    size_t slots;
};

static int heaviest_first(const void *a, const void *b)
{
    return HL_COMPARE(*(const uint64_t *)b, *(const uint64_t *)a);
}

static struct lottery plan_lottery(const struct hl_traces *traces, size_t limit)
{
    struct lottery lottery = {.certain = (wide)UINT64_MAX + 1, .slots = limit};
    uint64_t *weights = HL_NEW(uint64_t, traces->count);
    for (size_t i = 0; i < traces->count; i++)
        lottery.weight += weights[i] = traces->items[i].weight;
    hl_sort(weights, traces->count, sizeof *weights, heaviest_first);
    for (const uint64_t *weight = weights;
         lottery.weight && (wide)*weight * lottery.slots >= lottery.weight; weight++) {
        lottery.certain = *weight;
        lottery.weight -= *weight;
        lottery.slots--;
    }
    free(weights);
    return lottery;
}

static uint64_t fingerprint(const struct hl_traces *traces)
{
    char *digest = hl_format("%ju", (uintmax_t)traces->seen);
    HL_EACH(trace, *traces) {
        size_t length = trace->functions.count;
        const char *last = length ? traces->names.items[trace->functions.items[length - 1]] : "";
        char *next = hl_format("%jx %ju %zu %s", (uintmax_t)hl_guid(hl_text_of(digest)),
                               (uintmax_t)trace->weight, length, last);
        free(digest);
        digest = next;
    }
    uint64_t result = hl_guid(hl_text_of(digest));
    free(digest);
    return result;
}

/* The weight that the `pick`th winner takes over.  The shares add up exactly. */
static uint64_t share(const struct lottery *lottery, size_t pick)
{
    wide weight =
        lottery->weight * (pick + 1) / lottery->slots - lottery->weight * pick / lottery->slots;
    return weight > UINT64_MAX ? UINT64_MAX : (uint64_t)weight;
}

size_t hl_traces_sample(struct hl_traces *traces, size_t limit)
{
    hl_traces_sort(traces);
    if (traces->count > limit)
        hl_traces_fold(traces);
    if (traces->count <= limit)
        return 0;

    struct lottery lottery = plan_lottery(traces, limit);
    wide position = 0, point = lottery.weight ? fingerprint(traces) % lottery.weight : 0;
    size_t kept = 0, picks = 0;
    HL_EACH(trace, *traces) {
        bool keep = trace->weight >= lottery.certain;
        if (!keep && picks < lottery.slots) {
            position += (wide)trace->weight * lottery.slots;
            /* With no weight left, traces of weight 0 fill what room there is. */
            keep = position > point || !lottery.weight;
            if (keep) {
                trace->weight = share(&lottery, picks++);
                point += lottery.weight;
            }
        }
        if (keep)
            traces->items[kept++] = *trace;
        else
            hl_trace_free(trace);
    }
    size_t dropped = traces->count - kept;
    traces->count = kept;
    return dropped;
}
