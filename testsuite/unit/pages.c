/* The page model, on a layout small enough to work out by hand. */
#include "analysis/pages.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* With pages of 100 bytes: page 0; pages 0 to 2; page 2 to its last byte; an empty one on page 7.
 */
static const struct hl_extent extents[] = {{0, 50}, {50, 200}, {250, 50}, {700, 0}};
static const struct hl_trace traces[] = {
    {.weight = 3, .functions = {(uint32_t[]){2, 0, 1}, 3}},
    {.weight = 1, .functions = {(uint32_t[]){3, 0}, 2}},
    {.weight = 0, .functions = {(uint32_t[]){1}, 1}},
};

static void a_function_touches_every_page_it_overlaps(void **state)
{
    (void)state;
    struct hl_pages pages = hl_pages_touched(traces, HL_LENGTH(traces), extents, 100);
    assert_float_equal(pages.end, (3 * 3 + 2) / 4.0, 1e-6);
    assert_float_equal(pages.area, (3 * (1 + 2 + 3) / 3.0 + (1 + 2) / 2.0) / 4, 1e-6);
}

static void the_bound_packs_each_trace(void **state)
{
    (void)state;
    struct hl_pages pages = hl_pages_bound(traces, HL_LENGTH(traces), extents, 100);
    assert_float_equal(pages.end, (3 * 3 + 1) / 4.0, 1e-6);
    assert_float_equal(pages.area, (3 * (1 + 1 + 3) / 3.0 + 1) / 4, 1e-6);
}

static void no_weight_means_no_pages(void **state)
{
    (void)state;
    assert_true(hl_pages_touched(&traces[2], 1, extents, 100).end == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_function_touches_every_page_it_overlaps),
        cmocka_unit_test(the_bound_packs_each_trace),
        cmocka_unit_test(no_weight_means_no_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
