/* Cuts a graph in two.

   Every cost is concave in the mass that a utility node has on a side, so its tangent lies above
   it, and a cut that is better by the tangent is better in fact.  By the tangent each item has a
   fixed price per byte for being on the left, and the best cut takes the cheapest ones.  Repeating
   that is Lloyd's iteration, which needs no sorting and no swaps.

   It finds a local optimum, so a cut between pages is attempted from several starts and at several
   boundaries.  Such a cut is also made to fit to the byte: one function that hangs over the edge
   makes each run that calls it touch both pages. */
#include "bisect.h"

#include "select.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Iteration stops after so many rounds, or once only one item in SETTLED moves. */
enum { ROUNDS = 6, SETTLED = 128 };

struct side {
    double mass;
    uint64_t size;
};

struct cut {
    const struct graph *graph;
    enum cost cost;
    uint32_t *first_edge; /* by item, and one more for the end */
    bool *right, *goes_right;
    struct side sides[2];
    double *left_mass, *whole_mass; /* by utility node, less the nodes before it in its chain */
    float *prices;                  /* by utility node, with the nodes after it */
    struct offer *offers;
    unsigned seed;
};

static float cost_of(enum cost cost, float share)
{
    switch (cost) {
    case COST_ENTROPY:
        return share > 0 ? -share * logf(share) : 0;
    case COST_GINI:
        return share * (1 - share);
    default:
        return sqrtf(sqrtf(share));
    }
}

/* The derivative, up to a constant term and factor. */
static float slope_of(enum cost cost, float share)
{
    switch (cost) {
    case COST_ENTROPY:
        return -logf(share);
    case COST_GINI:
        return -share;
    default:
        return sqrtf(sqrtf(share)) / share;
    }
}

static void move_item(struct cut *cut, uint32_t number)
{
    struct item item = cut->graph->items[number];
    bool right = cut->right[number] = !cut->right[number];
    cut->sides[right].mass += item.mass;
    cut->sides[right].size += item.size;
    cut->sides[!right].mass -= item.mass;
    cut->sides[!right].size -= item.size;
    const uint32_t *edges = cut->graph->edges + cut->first_edge[number];
    double change = right ? -item.mass : item.mass;
    for (size_t i = 0; i < item.degree; i++)
        cut->left_mass[edges[i]] += change;
}

/* Rounding may leave a little less than nothing. */
static float share_of(double mass, double whole)
{
    return mass > 0 ? (float)(mass / whole) : 0;
}

static double total_cost(const struct cut *cut)
{
    const struct graph *graph = cut->graph;
    double total = 0;
    for (size_t chain = 0; chain < graph->utility_count; chain += graph->chain_length) {
        double masses[2] = {0, 0};
        for (size_t node = chain; node < chain + graph->chain_length; node++) {
            masses[0] += cut->left_mass[node];
            masses[1] += cut->whole_mass[node] - cut->left_mass[node];
            for (size_t side = 0; side < 2; side++)
                total += (double)cut->sides[side].size * graph->weights[node] *
                         cost_of(cut->cost, share_of(masses[side], cut->sides[side].mass));
        }
    }
    return total;
}

static void price_utilities(struct cut *cut)
{
    const struct graph *graph = cut->graph;
    /* Slopes are infinite at zero, so they are taken two items further on. */
    double margin = 2 * (cut->sides[0].mass + cut->sides[1].mass) / (double)graph->item_count;
    double scales[2] = {1 / (cut->sides[0].mass + margin), 1 / (cut->sides[1].mass + margin)};
    for (size_t chain = 0; chain < graph->utility_count; chain += graph->chain_length) {
        /* Two nodes that are split alike would stay so for ever, without a nudge. */
        double left = margin * (1 + (double)chain / (double)graph->utility_count / 64);
        double right = margin;
        float difference = 0;
        size_t last = chain + graph->chain_length - 1;
        for (size_t node = chain; node <= last; node++) {
            if (cut->whole_mass[node] > 0) {
                left += cut->left_mass[node];
                right += cut->whole_mass[node] - cut->left_mass[node];
                difference = slope_of(cut->cost, (float)(left * scales[0])) -
                             slope_of(cut->cost, (float)(right * scales[1]));
            }
            cut->prices[node] = graph->weights[node] * difference;
        }
        for (size_t node = last; node > chain; node--)
            cut->prices[node - 1] += cut->prices[node];
    }
}

static void price_items(struct cut *cut)
{
    const struct graph *graph = cut->graph;
    const uint32_t *edge = graph->edges;
    for (size_t i = 0; i < graph->item_count; i++) {
        struct item item = graph->items[i];
        float price = 0;
        for (const uint32_t *end = edge + item.degree; edge < end; edge++)
            price += cut->prices[*edge];
        cut->offers[i] = offer_of(price * (item.mass / (float)item.size), i, item.size);
    }
}

/* Puts the first `taken` offers on the left.  Returns how many items changed sides.  They move in
   their own order, which is that of their edges in memory. */
static size_t accept_offers(struct cut *cut, size_t taken)
{
    size_t count = cut->graph->item_count, moved = 0;
    memset(cut->goes_right, true, count);
    for (size_t i = 0; i < taken; i++)
        cut->goes_right[item_of(cut->offers[i])] = false;
    for (size_t i = 0; i < count; i++)
        if (cut->right[i] != cut->goes_right[i]) {
            move_item(cut, i);
            moved++;
        }
    return moved;
}

/* The cheapest item goes left even if it is too large. */
static size_t take_cheapest(struct cut *cut, uint64_t room, bool to_the_byte)
{
    size_t count = cut->graph->item_count;
    size_t taken = select_cheapest(cut->offers, count, &room);
    if (taken && to_the_byte)
        taken += select_to_fill(cut->offers + taken, count - taken, &room);
    return accept_offers(cut, taken ? taken : 1);
}

/* Starts from the prices that are set. */
static void settle(struct cut *cut, uint64_t left_size, bool to_the_byte)
{
    price_items(cut);
    take_cheapest(cut, left_size, false);
    for (int round = 0; round < ROUNDS; round++) {
        price_utilities(cut);
        price_items(cut);
        if (take_cheapest(cut, left_size, false) <= cut->graph->item_count / SETTLED)
            break;
    }
    if (to_the_byte)
        take_cheapest(cut, left_size, true);
}

/* Draws a few utility nodes to one side, each as likely as it is large. */
static void seed_prices(struct cut *cut, unsigned attempt)
{
    const struct graph *graph = cut->graph;
    memset(cut->prices, 0, graph->utility_count * sizeof *cut->prices);
    for (unsigned i = 0; i <= attempt % 3; i++) {
        size_t last = graph->edges[rand_r(&cut->seed) % cut->first_edge[graph->item_count]];
        size_t chain = last - last % graph->chain_length;
        if (attempt % 2 == 0)
            last = chain + graph->chain_length - 1;
        for (size_t node = chain; node <= last; node++)
            cut->prices[node] += attempt % 4 == 3 ? 1 : -1;
    }
}

static bool left_is_more_important(const struct cut *cut)
{
    double ranks[2] = {0, 0};
    for (size_t i = 0; i < cut->graph->item_count; i++)
        ranks[cut->right[i]] += (double)i * cut->graph->items[i].size;
    return ranks[0] / (double)cut->sides[0].size < ranks[1] / (double)cut->sides[1].size;
}

/* The page boundaries that a cut could fall on: `count` of them, the first after `first` bytes. */
struct boundaries {
    uint64_t first, count;
};

static struct boundaries boundaries_in(uint64_t address, uint64_t size, uint64_t page_size)
{
    /* One that is very near the start is the last cut's own, which did not quite fit. */
    uint64_t first = -address % page_size;
    if (first < page_size / 16)
        first += page_size;
    return (struct boundaries){first, size > first ? (size - first - 1) / page_size + 1 : 0};
}

/* If the items fill whole pages, the sides of any cut can change places. */
static void cut_between_pages(struct cut *cut, const struct partition_settings *settings,
                              struct boundaries boundaries, bool whole_pages, bool *best)
{
    double best_cost = INFINITY;
    for (unsigned attempt = 0; attempt < settings->attempts; attempt++) {
        double place = 0.5;
        if (attempt) {
            seed_prices(cut, attempt);
            place = 0.2 + 0.6 * rand_r(&cut->seed) / RAND_MAX;
        }
        uint64_t boundary = (uint64_t)(place * (double)boundaries.count);
        settle(cut, boundaries.first + boundary * settings->page_size, true);
        double cost = total_cost(cut);
        bool backwards = !left_is_more_important(cut);
        if (attempt && (cost >= best_cost || (backwards && !whole_pages)))
            continue;
        best_cost = cost;
        for (size_t i = 0; i < cut->graph->item_count; i++)
            best[i] = cut->right[i] != (backwards && whole_pages);
    }
}

/* Everything starts on the right. */
static struct cut begin_cut(const struct graph *graph, enum cost cost)
{
    struct cut cut = {.graph = graph,
                      .cost = cost,
                      .first_edge = HL_NEW(uint32_t, graph->item_count + 1),
                      .right = HL_NEW(bool, graph->item_count),
                      .goes_right = HL_NEW(bool, graph->item_count),
                      .left_mass = HL_NEW(double, graph->utility_count),
                      .whole_mass = HL_NEW(double, graph->utility_count),
                      .prices = HL_NEW(float, graph->utility_count),
                      .offers = HL_NEW(struct offer, graph->item_count),
                      .seed = graph->item_count};
    for (size_t i = 0; i < graph->item_count; i++) {
        struct item item = graph->items[i];
        cut.right[i] = true;
        cut.sides[1].mass += item.mass;
        cut.sides[1].size += item.size;
        cut.first_edge[i + 1] = cut.first_edge[i] + item.degree;
        for (size_t edge = cut.first_edge[i]; edge < cut.first_edge[i + 1]; edge++)
            cut.whole_mass[graph->edges[edge]] += item.mass;
    }
    return cut;
}

void bisect(const struct graph *graph, const struct partition_settings *settings, uint64_t address,
            uint64_t size, bool *right)
{
    struct cut cut = begin_cut(graph, settings->cost);
    struct boundaries boundaries = boundaries_in(address, size, settings->page_size);
    if (boundaries.count) {
        cut_between_pages(&cut, settings, boundaries, (address | size) % settings->page_size == 0,
                          right);
    } else {
        settle(&cut, size / 2, false);
        memcpy(right, cut.right, graph->item_count * sizeof *right);
    }
    free(cut.first_edge);
    free(cut.right);
    free(cut.goes_right);
    free(cut.left_mass);
    free(cut.whole_mass);
    free(cut.prices);
    free(cut.offers);
}
