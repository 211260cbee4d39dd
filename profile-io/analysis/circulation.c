/* This is the method of successive shortest paths, taken many paths at a time.  Flows start at what
   is wanted, which is free but unbalanced.  Each round finds the cheapest way from every node with
   a surplus to some node that lacks flow, in one search, and sends the whole surplus that way, even
   if less was lacking.  The next round does the reverse.  So imbalances gather and cancel in few
   rounds, where one path at a time would cross a long chain or a large switch once for each block.
   Node prices keep every move's cost non-negative, which is what makes the result the cheapest. */
#include "analysis/circulation.h"

#include "support/memory.h"

#include <stdlib.h>
#include <sys/param.h>

/* Bounds the time for any input: the rounds that a network of any size may take, and the arcs that
   further rounds may visit.  After those, flow is only added, which ends fast at a higher cost. */
enum { EXACT_ROUNDS = 200, EXACT_ARC_VISITS = 10 * 1000 * 1000 };

#define UNREACHED INT64_MAX

/* A move is twice an arc's number to raise its flow, plus one to lower it. */
typedef uint32_t move_id;

struct node {
    int64_t surplus, price, distance;
    move_id way;         /* the move between this node and the next one nearer a root */
    uint32_t first_move; /* in `moves`, of those that leave this node */
};

struct queued {
    int64_t distance;
    uint32_t node;
};

struct network {
    struct hl_arc *arcs;
    size_t arc_count, node_count;
    struct node *nodes;
    move_id *moves;
    struct queued *heap;
    size_t heap_size;
    uint32_t *settled; /* by distance */
};

struct offer {
    int64_t room, cost;
};

static struct offer offer_of(const struct network *network, move_id move)
{
    const struct hl_arc *arc = &network->arcs[move / 2];
    if (move % 2 == 0)
        return arc->flow < arc->wanted ? (struct offer){arc->wanted - arc->flow, -arc->lower_cost}
                                       : (struct offer){INT64_MAX, arc->raise_cost};
    return arc->flow > arc->wanted ? (struct offer){arc->flow - arc->wanted, -arc->raise_cost}
                                   : (struct offer){arc->flow - arc->least, arc->lower_cost};
}

static uint32_t start_of(const struct network *network, move_id move)
{
    return move % 2 ? network->arcs[move / 2].target : network->arcs[move / 2].source;
}

static uint32_t end_of(const struct network *network, move_id move)
{
    return start_of(network, move ^ 1);
}

static void enqueue(struct network *network, struct queued item)
{
    size_t hole = network->heap_size++;
    for (; hole && network->heap[(hole - 1) / 2].distance > item.distance; hole = (hole - 1) / 2)
        network->heap[hole] = network->heap[(hole - 1) / 2];
    network->heap[hole] = item;
}

static struct queued dequeue(struct network *network)
{
    struct queued *heap = network->heap, first = heap[0], last = heap[--network->heap_size];
    size_t hole = 0;
    for (size_t child; (child = 2 * hole + 1) < network->heap_size; hole = child) {
        child += heap[child + 1].distance < heap[child].distance;
        if (heap[child].distance >= last.distance)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return first;
}

/* `sign` is 1 in a round that pushes surpluses towards the roots, and -1 in one that pulls. */
static void reach_neighbours(struct network *network, const struct node *node, int sign)
{
    for (uint32_t i = node->first_move; i < node[1].first_move; i++) {
        uint32_t number = end_of(network, network->moves[i]);
        struct node *neighbour = &network->nodes[number];
        if (neighbour->distance <= node->distance)
            continue;
        move_id move = network->moves[i] ^ (sign > 0);
        struct offer offer = offer_of(network, move);
        int64_t distance = node->distance + offer.cost + sign * (neighbour->price - node->price);
        if (offer.room && distance < neighbour->distance) {
            neighbour->distance = distance;
            neighbour->way = move;
            enqueue(network, (struct queued){distance, number});
        }
    }
}

/* Dijkstra's search from all roots at once.  Returns how many other nodes it had to settle. */
static size_t search(struct network *network, int sign)
{
    size_t senders = 0, settled = 0;
    network->heap_size = 0;
    for (size_t i = 0; i < network->node_count; i++) {
        struct node *node = &network->nodes[i];
        node->distance = sign * node->surplus < 0 ? 0 : UNREACHED;
        senders += sign * node->surplus > 0;
    }
    for (size_t i = 0; i < network->node_count; i++)
        if (sign * network->nodes[i].surplus < 0)
            reach_neighbours(network, &network->nodes[i], sign);
    while (senders && network->heap_size) {
        struct queued next = dequeue(network);
        const struct node *node = &network->nodes[next.node];
        if (next.distance > node->distance)
            continue;
        network->settled[settled++] = next.node;
        senders -= sign * node->surplus > 0;
        reach_neighbours(network, node, sign);
    }
    return settled;
}

/* False if all was in balance. */
static bool run_round(struct network *network, int sign)
{
    size_t settled = search(network, sign);
    if (!settled)
        return false;
    int64_t horizon = network->nodes[network->settled[settled - 1]].distance;
    for (size_t i = 0; i < network->node_count; i++)
        network->nodes[i].price -= sign * MIN(network->nodes[i].distance, horizon);
    while (settled--) {
        const struct node *node = &network->nodes[network->settled[settled]];
        move_id move = node->way;
        int64_t amount = MIN(sign * node->surplus, offer_of(network, move).room);
        network->arcs[move / 2].flow += move % 2 ? -amount : amount;
        network->nodes[start_of(network, move)].surplus -= amount;
        network->nodes[end_of(network, move)].surplus += amount;
    }
    return true;
}

/* With nothing to lower, no move runs out of room, and two rounds halve the unbalanced nodes. */
static void forbid_lowering(struct network *network)
{
    for (size_t i = 0; i < network->arc_count; i++)
        network->arcs[i].least = network->arcs[i].wanted = network->arcs[i].flow;
    for (size_t i = 0; i < network->node_count; i++)
        network->nodes[i].price = 0;
}

static void index_moves(struct network *network)
{
    for (move_id move = 0; move < 2 * network->arc_count; move++)
        network->nodes[start_of(network, move)].first_move++;
    for (size_t i = 0; i < network->node_count; i++)
        network->nodes[i + 1].first_move += network->nodes[i].first_move;
    for (move_id move = 2 * network->arc_count; move--;)
        network->moves[--network->nodes[start_of(network, move)].first_move] = move;
}

void hl_circulate(struct hl_arc *arcs, size_t arc_count, size_t node_count)
{
    struct network network = {.arcs = arcs,
                              .arc_count = arc_count,
                              .node_count = node_count,
                              .nodes = HL_NEW(struct node, node_count + 1),
                              .moves = HL_NEW(move_id, 2 * arc_count),
                              .heap = HL_NEW(struct queued, 2 * arc_count),
                              .settled = HL_NEW(uint32_t, node_count)};
    for (struct hl_arc *arc = arcs; arc < arcs + arc_count; arc++) {
        arc->flow = arc->wanted;
        network.nodes[arc->source].surplus -= arc->flow;
        network.nodes[arc->target].surplus += arc->flow;
    }
    index_moves(&network);
    for (unsigned round = 1; run_round(&network, round % 2 ? 1 : -1); round++)
        if (round >= EXACT_ROUNDS + EXACT_ARC_VISITS / arc_count)
            forbid_lowering(&network);
    free(network.nodes);
    free(network.moves);
    free(network.heap);
    free(network.settled);
}
