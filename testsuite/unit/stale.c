/* Stale matching on functions that are edited at random, so that the right answer is known. */
#include "analysis/stale.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PROBES = 22000, CALLEES = 3000, BODY_SHIFT = 7 };

static struct {
    size_t old_count, count;
    hl_shape shapes[MOST_PROBES];
    struct hl_stale_probe probes[MOST_PROBES];
    uint32_t truth[MOST_PROBES], found[MOST_PROBES];
} function;

static char callee_names[CALLEES][sizeof "f3000"];

static size_t below(size_t bound)
{
    return (size_t)lrand48() % bound;
}

/* Real shapes repeat a lot, so they are drawn from few. */
static struct hl_stale_probe random_probe(size_t callees)
{
    if (!callees || below(4))
        return (struct hl_stale_probe){below(12) << BODY_SHIFT | below(4), NULL};
    size_t callee = below(callees);
    snprintf(callee_names[callee], sizeof *callee_names, "f%u", (unsigned)(callee % CALLEES));
    return (struct hl_stale_probe){HL_SHAPE_CALL | callee, callee_names[callee]};
}

static void make_function(size_t count, size_t callees)
{
    function.old_count = function.count = count;
    for (size_t i = 0; i < count; i++) {
        function.probes[i] = random_probe(i ? callees : 0);
        function.shapes[i] = function.probes[i].shape;
        function.truth[i] = i + 1;
    }
}

static void splice(size_t at, size_t removed, size_t added, size_t callees)
{
    size_t rest = function.count - at - removed;
    memmove(&function.probes[at + added], &function.probes[at + removed],
            rest * sizeof *function.probes);
    memmove(&function.truth[at + added], &function.truth[at + removed],
            rest * sizeof *function.truth);
    for (size_t i = at; i < at + added; i++) {
        function.probes[i] = random_probe(callees);
        function.truth[i] = 0;
    }
    function.count += added - removed;
}

static void edit(size_t edits, size_t callees)
{
    while (edits--) {
        size_t at = 1 + below(function.count - 8);
        if (below(2))
            splice(at, 0, 1 + below(5), callees);
        else if (below(2))
            splice(at, 1 + below(5), 0, callees);
        else if (!function.probes[at].callee)
            function.probes[at].shape ^= (1 + below(100)) << BODY_SHIFT;
    }
}

/* Checks the contract, and returns the share of surviving probes that found their old number. */
static double match(struct hl_stale_profile profile)
{
    size_t matched = hl_stale_match(&profile, function.probes, function.count, function.found);
    size_t survivors = 0, right = 0;
    bool *taken = HL_NEW(bool, function.old_count + 1);
    for (size_t i = 0; i < function.count; i++) {
        uint32_t old = function.found[i];
        assert_true(old <= function.old_count);
        assert_false(old && taken[old]);
        taken[old] = true;
        matched -= old != 0;
        survivors += function.truth[i] != 0;
        right += old && old == function.truth[i];
    }
    free(taken);
    assert_int_equal(matched, 0);
    assert_int_equal(function.found[0], HL_ENTRY_PROBE);
    return (double)right / (double)survivors;
}

static double match_by_shapes(void)
{
    return match((struct hl_stale_profile){.shapes = {function.shapes, function.old_count}});
}

static void an_unchanged_function_matches_itself(void **state)
{
    (void)state;
    for (size_t count = 1; count < 2000; count *= 3) {
        make_function(count, 10);
        assert_true(match_by_shapes() == 1);
    }
}

static void small_functions_survive_edits(void **state)
{
    (void)state;
    enum { TRIALS = 300 };
    double sum = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        make_function(30 + below(100), 10);
        edit(3, 10);
        sum += match_by_shapes();
    }
    assert_true(sum / TRIALS > 0.98);
}

static void large_functions_survive_edits(void **state)
{
    (void)state;
    const size_t callees[] = {0, 5, CALLEES};
    for (size_t i = 0; i < HL_LENGTH(callees); i++) {
        make_function(20000, callees[i]);
        edit(200, callees[i]);
        splice(7000, 0, 900, callees[i]);
        assert_true(match_by_shapes() > 0.99);
    }
}

/* Generated code may repeat itself so that nothing is unique.  Then any equal shape will do. */
static void repetitive_functions_are_aligned_in_a_band(void **state)
{
    (void)state;
    make_function(5000, 0);
    for (size_t i = 0; i < function.count; i++)
        function.probes[i].shape = function.shapes[i] = i % 3 * (1 << BODY_SHIFT | 1);
    splice(4900, 0, 7, 0);
    splice(2500, 4, 0, 0);
    splice(100, 0, 2, 0);
    match_by_shapes();
    size_t equal = 0;
    for (size_t i = 0; i < function.count; i++)
        equal +=
            function.found[i] && function.shapes[function.found[i] - 1] == function.probes[i].shape;
    assert_true(equal >= 4990);
}

static void moved_code_is_followed(void **state)
{
    (void)state;
    make_function(300, 20);
    splice(250, 0, 40, 0);
    memcpy(&function.probes[250], &function.probes[20], 40 * sizeof *function.probes);
    memcpy(&function.truth[250], &function.truth[20], 40 * sizeof *function.truth);
    splice(20, 40, 0, 0);
    assert_true(match_by_shapes() > 0.98);
}

static void unrelated_functions_keep_the_contract(void **state)
{
    (void)state;
    for (int trial = 0; trial < 20; trial++) {
        make_function(1 + below(1500), 50);
        splice(1, function.count - 1, below(1500), 50);
        assert_true(match_by_shapes() == 1);
    }
}

static void calls_stand_in_for_missing_shapes(void **state)
{
    (void)state;
    make_function(2000, 100);
    struct hl_profile *profile = hl_profile_new();
    struct hl_node *node =
        hl_profile_add_node(profile, &profile->root, (struct hl_location){0}, hl_text_of("f"));
    for (uint32_t i = 0; i < function.count; i++) {
        struct hl_location probe = {i + 1, 0};
        const char *callee = function.probes[i].callee;
        hl_profile_add_count(profile, node, probe, 1);
        if (callee && i % 3 == 0)
            hl_profile_add_target(profile, node, probe, hl_text_of(callee), 1);
        else if (callee && i % 3 == 1)
            hl_profile_add_node(profile, node, probe, hl_text_of(callee));
    }
    const struct hl_node *records[] = {node};
    struct hl_stale_profile old = {.records = records, .record_count = 1};
    edit(20, 100);
    assert_true(match(old) > 0.93);

    for (size_t i = 0; i < function.count; i++)
        function.probes[i].callee = "other";
    assert_int_equal(hl_stale_match(&old, function.probes, function.count, function.found), 1);
    hl_profile_free(profile);
}

int main(void)
{
    srand48(1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unchanged_function_matches_itself),
        cmocka_unit_test(small_functions_survive_edits),
        cmocka_unit_test(large_functions_survive_edits),
        cmocka_unit_test(repetitive_functions_are_aligned_in_a_band),
        cmocka_unit_test(moved_code_is_followed),
        cmocka_unit_test(unrelated_functions_keep_the_contract),
        cmocka_unit_test(calls_stand_in_for_missing_shapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
