/* The extended travelling salesman problem, from Newell and Pupyrev, "Improved Basic Block
   Reordering" (IEEE Transactions on Computers, 2020).  BOLT and LLVM use it too.

   An order's score is a sum over the edges.  An edge that falls through scores its count.  One that
   jumps scores a tenth of that if its target is next door, and less with the distance, as it is
   then less likely to stay within a line of the cache.

   Each block starts as a chain of its own.  The two chains whose merger gains most are merged,
   until none gains.  A merger may also cut one chain in two and put the three pieces in another
   order, which is how a loop gets rotated, or the arm of an `if` put back between its test and its
   join. The chains that are left follow the entry's, those with the most counts for each byte
   first. */
#include "core/ext_tsp.h"

#include "support/memory.h"

#include <stdlib.h>

/* The paper's. */
static const double jump_weight = 0.1, saved_jump_weight = 1.05;
static const double forward_reach = 1024, backward_reach = 640;

/* A longer chain is cut only beside a block that has an edge to the ends of the other. */
enum { MAX_FREELY_CUT = 32 };

/* X is cut into X1 and X2. */
enum arrangement { X1_Y_X2, Y_X2_X1, X2_X1_Y, ARRANGEMENTS };

struct merger {
    double gain;
    uint32_t x, y, cut;
    enum arrangement arrangement;
};

struct numbers {
    uint32_t *items;
    size_t count;
};

struct chain {
    struct numbers blocks;           /* none once it is a part of another */
    struct numbers edges;            /* all that have an end in it */
    HL_ARRAY(struct merger) mergers; /* the best with each neighbour, if that gains */
    double size, count;
};

struct place {
    uint32_t chain, index;
    double offset; /* in the chain */
};

struct layout {
    const struct hl_layout_graph *graph;
    struct chain *chains;
    struct place *places; /* by block */
};

static double score_of(const struct hl_layout_graph *graph, const struct hl_layout_edge *edge,
                       double source, double target)
{
    double distance = target - source - graph->blocks[edge->source].size;
    if (!distance && edge->can_fall_through)
        return edge->count * (edge->is_conditional ? 1 : saved_jump_weight);
    double nearness = distance >= 0 ? 1 - distance / forward_reach : 1 + distance / backward_reach;
    return nearness > 0 ? edge->count * jump_weight * nearness : 0;
}

double hl_ext_tsp_score(const struct hl_layout_graph *graph, const uint32_t *order)
{
    double *addresses = HL_NEW(double, graph->block_count), address = 0, score = 0;
    for (size_t i = 0; i < graph->block_count; address += graph->blocks[order[i++]].size)
        addresses[order[i]] = address;
    for (const struct hl_layout_edge *edge = graph->edges; edge < graph->edges + graph->edge_count;
         edge++)
        score += score_of(graph, edge, addresses[edge->source], addresses[edge->target]);
    free(addresses);
    return score;
}

/* ---- The best merger of two chains ---- */

static double address_after(const struct layout *layout, const struct merger *merger,
                            uint32_t block)
{
    const struct chain *x = &layout->chains[merger->x], *y = &layout->chains[merger->y];
    const struct place *place = &layout->places[block];
    double x1 = merger->cut < x->blocks.count ? layout->places[x->blocks.items[merger->cut]].offset
                                              : x->size;
    double x2 = x->size - x1;
    const double starts[ARRANGEMENTS][3] = {/* of X1, X2 and Y */
                                            [X1_Y_X2] = {0, x1 + y->size, x1},
                                            [Y_X2_X1] = {y->size + x2, y->size, 0},
                                            [X2_X1_Y] = {x2, 0, x->size}};
    const double *start = starts[merger->arrangement];
    return place->chain == merger->y    ? start[2] + place->offset
           : place->index < merger->cut ? start[0] + place->offset
                                        : start[1] + place->offset - x1;
}

/* `edges` are those whose score may change. */
static void try_merger(const struct layout *layout, struct numbers edges, struct merger merger,
                       struct merger *best)
{
    uint32_t entry_chain = layout->places[0].chain;
    if ((entry_chain == merger.x || entry_chain == merger.y) && address_after(layout, &merger, 0))
        return;
    HL_EACH(number, edges) {
        const struct hl_layout_edge *edge = &layout->graph->edges[*number];
        const struct place *source = &layout->places[edge->source],
                           *target = &layout->places[edge->target];
        merger.gain += score_of(layout->graph, edge, address_after(layout, &merger, edge->source),
                                address_after(layout, &merger, edge->target));
        if (source->chain == target->chain)
            merger.gain -= score_of(layout->graph, edge, source->offset, target->offset);
    }
    if (merger.gain > best->gain)
        *best = merger;
}

static uint32_t other_chain(const struct layout *layout, uint32_t edge, uint32_t chain)
{
    uint32_t source = layout->places[layout->graph->edges[edge].source].chain;
    return source == chain ? layout->places[layout->graph->edges[edge].target].chain : source;
}

static void try_cuts(const struct layout *layout, uint32_t x, uint32_t y, struct numbers between,
                     struct merger *best)
{
    const struct chain *chain = &layout->chains[x];
    const struct numbers *others = &layout->chains[y].blocks;
    uint32_t length = chain->blocks.count;
    try_merger(layout, between, (struct merger){0, x, y, length, X1_Y_X2}, best);

    struct numbers cuts = {0}, edges = {0};
    for (uint32_t cut = 1; cut < length && length <= MAX_FREELY_CUT; cut++)
        *HL_PUSH(cuts) = cut;
    HL_EACH(number, between) {
        const struct hl_layout_edge *edge = &layout->graph->edges[*number];
        if (length > MAX_FREELY_CUT && edge->can_fall_through && edge->target == others->items[0])
            *HL_PUSH(cuts) = layout->places[edge->source].index + 1;
        if (length > MAX_FREELY_CUT && edge->can_fall_through &&
            edge->source == others->items[others->count - 1])
            *HL_PUSH(cuts) = layout->places[edge->target].index;
        *HL_PUSH(edges) = *number;
    }
    for (size_t i = 0; cuts.count && i < chain->edges.count; i++)
        if (other_chain(layout, chain->edges.items[i], x) == x)
            *HL_PUSH(edges) = chain->edges.items[i];
    HL_EACH(cut, cuts)
        for (enum arrangement each = 0; each < ARRANGEMENTS && *cut && *cut < length; each++)
            try_merger(layout, edges, (struct merger){0, x, y, *cut, each}, best);
    free(cuts.items);
    free(edges.items);
}

/* ---- Merging ---- */

static void forget_mergers(struct chain *chain, uint32_t with)
{
    size_t kept = 0;
    HL_EACH(merger, chain->mergers)
        if (merger->x != with && merger->y != with)
            chain->mergers.items[kept++] = *merger;
    chain->mergers.count = kept;
}

struct link {
    uint32_t chain, edge;
};

static int by_chain(const void *left, const void *right)
{
    const struct link *a = left, *b = right;
    return a->chain != b->chain ? HL_COMPARE(a->chain, b->chain) : HL_COMPARE(a->edge, b->edge);
}

/* A merger is kept by whichever of its chains was last changed. */
static void find_mergers(struct layout *layout, uint32_t number, uint32_t absorbed)
{
    struct chain *chain = &layout->chains[number];
    HL_ARRAY(struct link) links = {0};
    HL_EACH(edge, chain->edges)
        if (other_chain(layout, *edge, number) != number)
            *HL_PUSH(links) = (struct link){other_chain(layout, *edge, number), *edge};
    HL_SORT(links, by_chain);
    chain->mergers.count = 0;
    struct numbers between = {0};
    HL_EACH(link, links) {
        *HL_PUSH(between) = link->edge;
        if (link + 1 < links.items + links.count && link[1].chain == link->chain)
            continue;
        forget_mergers(&layout->chains[link->chain], number);
        forget_mergers(&layout->chains[link->chain], absorbed);
        struct merger best = {0};
        try_cuts(layout, number, link->chain, between, &best);
        try_cuts(layout, link->chain, number, between, &best);
        if (best.gain > 0)
            *HL_PUSH(chain->mergers) = best;
        between.count = 0;
    }
    free(between.items);
    free(links.items);
}

static void append(struct numbers *list, const uint32_t *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *HL_PUSH(*list) = items[i];
}

static void merge(struct layout *layout, struct merger merger)
{
    struct chain *x = &layout->chains[merger.x], *y = &layout->chains[merger.y];
    HL_EACH(edge, y->edges)
        if (other_chain(layout, *edge, merger.y) != merger.x)
            *HL_PUSH(x->edges) = *edge;
    struct numbers x1 = {x->blocks.items, merger.cut},
                   x2 = {x->blocks.items + merger.cut, x->blocks.count - merger.cut}, all = {0};
    const struct numbers pieces[ARRANGEMENTS][3] = {[X1_Y_X2] = {x1, y->blocks, x2},
                                                    [Y_X2_X1] = {y->blocks, x2, x1},
                                                    [X2_X1_Y] = {x2, x1, y->blocks}};
    for (size_t i = 0; i < HL_LENGTH(*pieces); i++)
        append(&all, pieces[merger.arrangement][i].items, pieces[merger.arrangement][i].count);
    free(x->blocks.items);
    x->blocks = all;
    x->count += y->count;
    x->size = 0;
    for (uint32_t i = 0; i < all.count; x->size += layout->graph->blocks[all.items[i++]].size)
        layout->places[all.items[i]] = (struct place){merger.x, i, x->size};
    y->blocks.count = y->mergers.count = 0;
    find_mergers(layout, merger.x, merger.y);
}

static bool merge_best(struct layout *layout)
{
    struct merger best = {0};
    for (size_t i = 0; i < layout->graph->block_count; i++)
        HL_EACH(merger, layout->chains[i].mergers)
            best = merger->gain > best.gain ? *merger : best;
    if (best.gain > 0)
        merge(layout, best);
    return best.gain > 0;
}

static int entry_then_densest(const void *left, const void *right)
{
    const struct chain *a = left, *b = right;
    if (!a->blocks.count || !b->blocks.count)
        return HL_COMPARE(b->blocks.count, a->blocks.count);
    uint32_t first_a = a->blocks.items[0], first_b = b->blocks.items[0];
    int order = first_a && first_b ? HL_COMPARE(b->count / b->size, a->count / a->size) : 0;
    return order ? order : HL_COMPARE(first_a, first_b);
}

void hl_ext_tsp_order(const struct hl_layout_graph *graph, uint32_t *order)
{
    size_t count = graph->block_count;
    struct layout layout = {graph, HL_NEW(struct chain, count), HL_NEW(struct place, count)};
    for (uint32_t i = 0; i < count; i++) {
        layout.chains[i] =
            (struct chain){.size = graph->blocks[i].size, .count = graph->blocks[i].count};
        layout.places[i].chain = *HL_PUSH(layout.chains[i].blocks) = i;
    }
    for (uint32_t i = 0; i < graph->edge_count; i++)
        if (graph->edges[i].source != graph->edges[i].target) {
            *HL_PUSH(layout.chains[graph->edges[i].source].edges) = i;
            *HL_PUSH(layout.chains[graph->edges[i].target].edges) = i;
        }
    for (uint32_t i = 0; i < count; i++)
        find_mergers(&layout, i, i);
    while (merge_best(&layout))
        continue;

    hl_sort(layout.chains, count, sizeof *layout.chains, entry_then_densest);
    for (struct chain *chain = layout.chains; chain < layout.chains + count; chain++) {
        HL_EACH(block, chain->blocks)
            *order++ = *block;
        free(chain->blocks.items);
        free(chain->edges.items);
        free(chain->mergers.items);
    }
    free(layout.chains);
    free(layout.places);
}
