/* Counts per context, on a program in which `left` and `right` each call `pick`. */
#include "view.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { CALL = 2, THEN = 2, ELSE = 3 }; /* probes */

struct program {
    struct hl_outlines outlines;
    struct hl_contexts contexts;
    struct hl_outline *left, *right, *pick;
    struct hl_guide *guide;
    struct hl_view *view;
};

static struct hl_outline *add_function(struct program *program, const char *name, bool branches)
{
    static const struct hl_flow_edge straight[] = {{0, 1, 1}, {1, 0, 1}};
    static const struct hl_flow_edge forked[] = {
        {0, 1, 1}, {1, 2, 0.5F}, {1, 3, 0.5F}, {2, 0, 1}, {3, 0, 1}};
    struct hl_outline *outline = hl_outline_by_identity(&program->outlines, hl_text_of(name));
    outline->profile_name = name;
    outline->block_count = branches ? 4 : 2;
    for (uint32_t block = 1; block < outline->block_count; block++)
        *HL_PUSH(outline->probes) = (struct hl_probe){.block = block};
    if (!branches)
        *HL_PUSH(outline->probes) = (struct hl_probe){.kind = HOTLINE_DIRECT_CALL, .block = 1};
    for (size_t i = 0; i < (branches ? HL_LENGTH(forked) : HL_LENGTH(straight)); i++)
        *HL_PUSH(outline->edges) = branches ? forked[i] : straight[i];
    hl_outline_finish(outline);
    return outline;
}

static struct hl_node *add_record(struct hl_profile *profile, struct hl_node *caller,
                                  const struct hl_outline *function, const uint64_t *counts)
{
    struct hl_location site = {.offset = caller->name ? CALL : 0};
    struct hl_node *node =
        hl_profile_add_node(profile, caller, site, hl_text_of(function->identity));
    node->role = HL_NODE_CONTEXT;
    node->checksum = function->checksum;
    for (uint32_t probe = 1; probe <= function->probes.count; probe++)
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): there is a count for each probe */
        hl_profile_add_count(profile, node, (struct hl_location){probe, 0}, counts[probe - 1]);
    return node;
}

static int set_up(void **state)
{
    struct program *program = *state = HL_NEW(struct program, 1);
    program->left = add_function(program, "left", false);
    program->right = add_function(program, "right", false);
    program->pick = add_function(program, "pick", true);
    struct hl_profile *profile = hl_profile_new();
    profile->probe_based = profile->context_sensitive = true;
    const uint64_t calls[] = {1000, 1000};
    add_record(profile, add_record(profile, &profile->root, program->left, calls), program->pick,
               (uint64_t[]){1000, 900, 100});
    add_record(profile, add_record(profile, &profile->root, program->right, calls), program->pick,
               (uint64_t[]){1000, 100, 900});
    program->guide = hl_guide_new(profile);
    program->view = hl_view_new(program->guide);
    return 0;
}

static int tear_down(void **state)
{
    struct program *program = *state;
    hl_view_free(program->view);
    hl_guide_free(program->guide);
    hl_contexts_free(&program->contexts);
    hl_outlines_free(&program->outlines);
    free(program);
    return 0;
}

static const struct hl_context *pick_in(struct program *program, struct hl_outline *caller)
{
    struct hl_site site = {0};
    if (caller)
        site = (struct hl_site){hl_context_at(&program->contexts, site, caller), CALL};
    return hl_context_at(&program->contexts, site, program->pick);
}

static double correction(struct program *program, struct hl_outline *caller, uint32_t probe)
{
    return hl_view_correction(program->view, (struct hl_site){pick_in(program, caller), probe});
}

static void each_copy_has_its_own_counts(void **state)
{
    struct program *program = *state;
    assert_float_equal(correction(program, program->left, THEN), 1.8, 0.01);
    assert_float_equal(correction(program, program->left, ELSE), 0.2, 0.01);
    assert_float_equal(correction(program, program->right, THEN), 0.2, 0.01);
}

static void contexts_that_are_not_inlined_merge_back(void **state)
{
    struct program *program = *state;
    assert_float_equal(correction(program, NULL, THEN), 1, 0.01);
}

static void inlined_contexts_leave_the_function(void **state)
{
    struct program *program = *state;
    hl_view_claim(program->view, pick_in(program, program->left));
    assert_float_equal(correction(program, NULL, ELSE), 1.8, 0.01);
}

static void contexts_survive_as_text(void **state)
{
    struct program *program = *state;
    const struct hl_context *context = pick_in(program, program->left);
    assert_ptr_equal(context, hl_context_parse(&program->contexts, &program->outlines,
                                               hl_text_of(hl_context_text(context))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(each_copy_has_its_own_counts, set_up, tear_down),
        cmocka_unit_test_setup_teardown(contexts_that_are_not_inlined_merge_back, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(inlined_contexts_leave_the_function, set_up, tear_down),
        cmocka_unit_test_setup_teardown(contexts_survive_as_text, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
