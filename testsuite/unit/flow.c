/* Properties of flow inference, on random graphs and on a few that show one rule each. */
#include "analysis/circulation.h"
#include "flow_graphs.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { TRIALS = 400, UNKNOWN = HL_FLOW_UNKNOWN };

static void assert_conserved(const struct example *example)
{
    int64_t *balance = HL_NEW(int64_t, example->graph.block_count);
    for (size_t i = 0; i < example->edges.count; i++) {
        assert_true(example->flow[i] >= 0);
        balance[example->edges.items[i].source] -= example->flow[i];
        balance[example->edges.items[i].target] += example->flow[i];
    }
    for (size_t i = 0; i < example->graph.block_count; i++)
        assert_int_equal(balance[i], 0);
    free(balance);
}

static void assert_reachable(const struct example *example)
{
    bool *reached = HL_NEW(bool, example->graph.block_count);
    reached[0] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < example->edges.count; i++) {
            struct hl_flow_edge edge = example->edges.items[i];
            if (example->flow[i] && reached[edge.source] && !reached[edge.target])
                grew = reached[edge.target] = true;
        }
    }
    for (size_t i = 0; i < example->graph.block_count; i++)
        assert_true(reached[i] || !example->counts[i]);
    free(reached);
}

static void assert_kept(const struct example *example)
{
    for (size_t i = 0; i < example->graph.block_count; i++)
        if (example->measured[i] != UNKNOWN)
            assert_int_equal(example->counts[i], example->measured[i]);
}

static void consistent_counts_come_back_unchanged(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct example example = make_example(trial % STYLE_COUNT, 1 + below(60), 100000);
        blur(&example, 0, trial % 3 * 0.3);
        infer(&example);
        assert_kept(&example);
        assert_conserved(&example);
        assert_reachable(&example);
        free_example(&example);
    }
}

static void noisy_counts_give_a_valid_flow(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct example example = make_example(trial % STYLE_COUNT, 1 + below(60), below(1000));
        blur(&example, 1, 0.2);
        for (int i = 0; i < 8; i++)
            example.measured[below((int64_t)example.graph.block_count)] = below(2) * below(100);
        infer(&example);
        assert_conserved(&example);
        assert_reachable(&example);
        free_example(&example);
    }
}

static void large_functions_are_solved(void **state)
{
    (void)state;
    for (enum graph_style style = 0; style < STYLE_COUNT; style++) {
        struct example example = make_example(style, 20000, 100000);
        infer(&example);
        assert_kept(&example);
        if (style == STRUCTURED) {
            blur(&example, 0.3, 0.15);
            infer(&example);
        }
        assert_conserved(&example);
        free_example(&example);
    }
}

/* Dead ends, endless loops, unreachable blocks and absurd numbers.  The sanitizers see overflow. */
static void any_graph_is_accepted(void **state)
{
    (void)state;
    enum { BLOCKS = 12, EDGES = 20 };
    const int64_t extremes[] = {INT64_MIN, UNKNOWN, 0, 1, 1000, HL_FLOW_MAX_COUNT, INT64_MAX};
    const float probabilities[] = {0, 1, 0.5F, -3, 1e30F, __builtin_nanf("")};
    for (int trial = 0; trial < 5 * TRIALS; trial++) {
        struct hl_flow_edge edges[EDGES];
        int64_t measured[BLOCKS], flow[EDGES], counts[BLOCKS], out[BLOCKS] = {0};
        for (int i = 0; i < EDGES; i++)
            edges[i] = (struct hl_flow_edge){below(BLOCKS), below(BLOCKS), probabilities[below(6)]};
        for (int i = 0; i < BLOCKS; i++)
            measured[i] = extremes[below(HL_LENGTH(extremes))];
        struct hl_flow_graph graph = {BLOCKS, below(EDGES + 1), edges};
        hl_flow_infer(&graph,
                      (struct hl_measurements){measured, extremes[below(HL_LENGTH(extremes))],
                                               (enum hl_flow_errors)below(3), NULL},
                      flow, NULL);
        hl_flow_block_counts(&graph, flow, counts);
        for (size_t i = 0; i < graph.edge_count; i++) {
            assert_true(flow[i] >= 0);
            out[edges[i].source] += flow[i];
        }
        for (int i = 0; i < BLOCKS; i++)
            assert_true(out[i] <= counts[i]);
    }
}

static bool improve(int64_t *distance, uint32_t from, uint32_t to, int64_t cost)
{
    bool better = distance[from] + cost < distance[to];
    if (better)
        distance[to] = distance[from] + cost;
    return better;
}

/* A circulation is the cheapest exactly when no cycle of changes has a negative cost. */
static void circulations_are_the_cheapest(void **state)
{
    (void)state;
    enum { NODES = 15, ARCS = 40 };
    for (int trial = 0; trial < TRIALS; trial++) {
        struct hl_arc arcs[ARCS];
        for (uint32_t i = 0; i < ARCS; i++) {
            int64_t wanted = below(100);
            arcs[i] = (struct hl_arc){i % NODES,
                                      i < NODES ? (i + 1) % NODES : below(NODES),
                                      wanted,
                                      below(wanted / 4),
                                      1 + below(20),
                                      1 + below(20),
                                      0};
        }
        hl_circulate(arcs, ARCS, NODES);
        int64_t distance[NODES] = {0};
        bool changed = true;
        for (int pass = 0; changed; pass++) {
            assert_true(pass <= NODES);
            changed = false;
            for (const struct hl_arc *arc = arcs; arc < arcs + ARCS; arc++) {
                assert_true(arc->flow >= arc->min_flow);
                changed |= improve(distance, arc->source, arc->target,
                                   arc->flow < arc->wanted ? -arc->lower_cost : arc->raise_cost);
                if (arc->flow > arc->min_flow)
                    changed |=
                        improve(distance, arc->target, arc->source,
                                arc->flow > arc->wanted ? -arc->raise_cost : arc->lower_cost);
            }
        }
    }
}

#define ASSERT_FLOW(edges, measured, ...)                                                          \
    do {                                                                                           \
        const int64_t expected[] = {__VA_ARGS__};                                                  \
        int64_t flow[HL_LENGTH(edges)];                                                            \
        hl_flow_infer(&(struct hl_flow_graph){HL_LENGTH(measured), HL_LENGTH(edges), edges},       \
                      (struct hl_measurements){measured, 7, HL_COUNTS_ARE_NOISY, NULL}, flow,      \
                      NULL);                                                                       \
        for (size_t i = 0; i < HL_LENGTH(edges); i++)                                              \
            assert_int_equal(flow[i], expected[i]);                                                \
    } while (0)

static void open_choices_follow_the_probabilities(void **state)
{
    (void)state;
    const struct hl_flow_edge diamond[] = {{0, 1, 1}, {1, 2, 0.75F}, {1, 3, 0.25F},
                                           {2, 4, 1}, {3, 4, 1},     {4, 0, 1}};
    const int64_t only_the_end[] = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, 100};
    ASSERT_FLOW(diamond, only_the_end, 100, 75, 25, 75, 25, 100);
    const int64_t one_arm[] = {UNKNOWN, 100, 10, UNKNOWN, UNKNOWN};
    ASSERT_FLOW(diamond, one_arm, 100, 10, 90, 10, 90, 100);

    const struct hl_flow_edge loop[] = {{0, 1, 1}, {1, 1, 0.5F}, {1, 0, 0.5F}};
    const int64_t only_the_entry[] = {10, UNKNOWN};
    ASSERT_FLOW(loop, only_the_entry, 10, 10, 10);
}

static void a_sampled_loop_is_entered(void **state)
{
    (void)state;
    const struct hl_flow_edge loop[] = {{0, 1, 1}, {1, 2, 1}, {2, 2, 0.9F}, {2, 0, 0.1F}};
    const int64_t measured[] = {UNKNOWN, 0, 500};
    ASSERT_FLOW(loop, measured, 7, 7, 493, 7);
}

static void flow_may_end_in_a_dead_end_or_an_endless_loop(void **state)
{
    (void)state;
    const struct hl_flow_edge edges[] = {{0, 1, 1}, {1, 2, 0}, {1, 3, 0}, {3, 3, 1}, {1, 0, 1}};
    const int64_t measured[] = {UNKNOWN, 3, 2, 900};
    ASSERT_FLOW(edges, measured, 3, 2, 1, 899, 0);
}

static void probes_that_lost_their_hot_copies_do_not_erase_a_function(void **state)
{
    (void)state;
    const struct hl_flow_edge line[] = {{0, 1, 1}, {1, 2, 1}, {2, 3, 1}, {3, 4, 1}, {4, 0, 1}};
    const int64_t measured[] = {UNKNOWN, 500, 0, 0, 0};
    int64_t flow[HL_LENGTH(line)];
    hl_flow_infer(&(struct hl_flow_graph){HL_LENGTH(measured), HL_LENGTH(line), line},
                  (struct hl_measurements){measured, 1, HL_COUNTS_GET_LOST, NULL}, flow, NULL);
    for (size_t i = 0; i < HL_LENGTH(line); i++)
        assert_int_equal(flow[i], 500);
}

int main(void)
{
    srand48(1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(consistent_counts_come_back_unchanged),
        cmocka_unit_test(noisy_counts_give_a_valid_flow),
        cmocka_unit_test(large_functions_are_solved),
        cmocka_unit_test(probes_that_lost_their_hot_copies_do_not_erase_a_function),
        cmocka_unit_test(any_graph_is_accepted),
        cmocka_unit_test(circulations_are_the_cheapest),
        cmocka_unit_test(open_choices_follow_the_probabilities),
        cmocka_unit_test(a_sampled_loop_is_entered),
        cmocka_unit_test(flow_may_end_in_a_dead_end_or_an_endless_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
