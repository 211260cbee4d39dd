/* The k-d tree's DBSCAN against the definition, worked out over all pairs of points. */
#include "sched/clusters.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { COUNT = 300 };
static const double epsilon = 0.125; /* the values are multiples of 1/16, so distances are exact */

static struct hl_points scatter(size_t dimensions, unsigned seed)
{
    struct hl_points points = {0};
    for (size_t axis = 0; axis < dimensions; axis++)
        hl_names_add(&points.dimensions, (struct hl_text){&"xyz"[axis], 1});
    int steps = (int[]){400, 40, 14}[dimensions - 1];
    for (size_t i = 0; i < COUNT; i++) {
        double *values = hl_points_add(&points)->values = HL_NEW(double, dimensions);
        for (size_t axis = 0; axis < dimensions; axis++)
            values[axis] = rand_r(&seed) % steps / 16.0;
    }
    return points;
}

static bool are_near(const struct hl_points *points, size_t a, size_t b)
{
    double sum = 0;
    for (size_t axis = 0; axis < points->dimensions.count; axis++) {
        double gap = points->items[a].values[axis] - points->items[b].values[axis];
        sum += gap * gap;
    }
    return sum <= epsilon * epsilon;
}

static void visit(const struct hl_points *points, bool *unvisited_core, size_t at)
{
    unvisited_core[at] = false;
    for (size_t other = 0; other < COUNT; other++)
        if (unvisited_core[other] && are_near(points, at, other)) {
            assert_int_equal(points->items[other].cluster, points->items[at].cluster);
            visit(points, unvisited_core, other);
        }
}

static void check_against_definition(const struct hl_points *points, size_t min_points)
{
    bool core[COUNT];
    for (size_t a = 0; a < COUNT; a++) {
        size_t near = 0;
        for (size_t b = 0; b < COUNT; b++)
            near += are_near(points, a, b);
        core[a] = near >= min_points;
    }
    for (size_t a = 0; a < COUNT; a++) {
        bool reached = false, by_its_cluster = false;
        for (size_t b = 0; b < COUNT; b++)
            if (core[b] && are_near(points, a, b)) {
                reached = true;
                by_its_cluster |= points->items[a].cluster == points->items[b].cluster;
            }
        assert_int_equal(points->items[a].cluster != HL_NOISE, reached);
        assert_int_equal(by_its_cluster, reached);
    }
    size_t components = 0;
    for (size_t a = 0; a < COUNT; a++)
        if (core[a]) {
            visit(points, core, a);
            components++;
        }
    assert_int_equal(points->cluster_count, components);
    assert_true(components > 0);
}

static void clusters_are_the_connected_core_points(void **state)
{
    (void)state;
    for (size_t dimensions = 1; dimensions <= 3; dimensions++)
        for (size_t min_points = 1; min_points <= 6; min_points++) {
            struct hl_points points = scatter(dimensions, (unsigned)min_points);
            hl_cluster_by_density(&points, epsilon, min_points);
            check_against_definition(&points, min_points);
            hl_points_free(&points);
        }
}

static void a_distance_of_exactly_epsilon_is_near(void **state)
{
    (void)state;
    struct hl_points points = {0};
    hl_names_add(&points.dimensions, hl_text_of("latency"));
    for (size_t i = 0; i < 3; i++)
        *(hl_points_add(&points)->values = HL_NEW(double, 1)) = (double[]){1.0, 1.1, 1.21}[i];
    hl_cluster_by_density(&points, 0.1, 2);
    assert_int_equal(points.items[1].cluster, 0);
    assert_int_equal(points.items[2].cluster, HL_NOISE);
    hl_points_free(&points);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clusters_are_the_connected_core_points),
        cmocka_unit_test(a_distance_of_exactly_epsilon_is_near),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
