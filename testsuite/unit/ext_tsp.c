/* Ext-TSP gives an order of all the blocks, which is the best or near it. */
#include "core/ext_tsp.h"
#include "support/memory.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <math.h>
#include <stdlib.h>

enum { SMALL = 7, LARGE = 600 };

/* Following the likelier edge would put the `else` out of line, behind the long join. */
static void a_short_arm_stays_before_its_join(void **state)
{
    (void)state;
    const struct hl_layout_block blocks[] = {{8, 100}, {2000, 100}, {8, 45}};
    const struct hl_layout_edge edges[] = {
        {0, 1, 55, true, true}, {0, 2, 45, true, true}, {2, 1, 45, true, false}};
    uint32_t order[HL_LENGTH(blocks)];
    hl_ext_tsp_order(&(struct hl_layout_graph){blocks, edges, HL_LENGTH(blocks), HL_LENGTH(edges)},
                     order);
    assert_memory_equal(order, ((uint32_t[]){0, 2, 1}), sizeof order);
}

/* Each block has two edges. */
static struct hl_layout_graph any_graph(size_t count, unsigned *seed)
{
    static struct hl_layout_block blocks[LARGE];
    static struct hl_layout_edge edges[2 * LARGE];
    for (uint32_t i = 0; i < count; i++) {
        blocks[i] = (struct hl_layout_block){1 + rand_r(seed) % 60, 0};
        for (size_t j = 0; j < 2; j++) {
            edges[2 * i + j] = (struct hl_layout_edge){i, rand_r(seed) % count, rand_r(seed) % 1000,
                                                       rand_r(seed) % 8, true};
            blocks[i].count += edges[2 * i + j].count;
        }
    }
    return (struct hl_layout_graph){blocks, edges, count, 2 * count};
}

static void swap(uint32_t *a, uint32_t *b)
{
    uint32_t first = *a;
    *a = *b;
    *b = first;
}

static double best_score(const struct hl_layout_graph *graph, uint32_t *order, size_t fixed)
{
    double best = fixed == SMALL ? hl_ext_tsp_score(graph, order) : 0;
    for (size_t i = fixed; i < SMALL; i++) {
        swap(&order[fixed], &order[i]);
        best = fmax(best, best_score(graph, order, fixed + 1));
        swap(&order[fixed], &order[i]);
    }
    return best;
}

static void small_graphs_come_near_the_best_order(void **state)
{
    (void)state;
    double found = 0, best = 0;
    for (unsigned seed = 1, left = 100; left; left--) {
        struct hl_layout_graph graph = any_graph(SMALL, &seed);
        uint32_t order[SMALL];
        hl_ext_tsp_order(&graph, order);
        found += hl_ext_tsp_score(&graph, order);
        best += best_score(&graph, order, 1);
    }
    assert_in_range(1000 * found / best, 980, 1000);
}

static void each_block_comes_once_and_the_entry_first(void **state)
{
    (void)state;
    for (unsigned seed = 1, count = 1; count <= LARGE; count += count / 2 + 1) {
        struct hl_layout_graph graph = any_graph(count, &seed);
        uint32_t order[LARGE], times[LARGE] = {0};
        hl_ext_tsp_order(&graph, order);
        assert_int_equal(order[0], 0);
        for (size_t i = 0; i < count; i++) {
            assert_in_range(order[i], 0, count - 1);
            assert_int_equal(times[order[i]]++, 0);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_arm_stays_before_its_join),
        cmocka_unit_test(small_graphs_come_near_the_best_order),
        cmocka_unit_test(each_block_comes_once_and_the_entry_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
