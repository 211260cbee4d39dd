/* Counts per context, on a program in which `left` and `right` each call `pick`. */
#include "core/context_tracker.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { CALL = 2, THEN = 2, ELSE = 3 }; /* probes */
enum { SAMPLES = 999 };                /* in each record */

#define LOST UINT64_MAX /* the count of a probe without an address */

struct program {
    struct hl_probe_cfgs cfgs;
    struct hl_contexts contexts;
    struct hl_probe_cfg *left, *right, *pick;
    struct hl_profile *profile;
    struct hl_profile_loader *loader; /* made by the first question */
    struct hl_context_tracker *tracker;
};

static struct hl_probe_cfg *add_function(struct program *program, const char *name, bool branches)
{
    static const struct hl_flow_edge straight[] = {{0, 1, 1}, {1, 0, 1}};
    static const struct hl_flow_edge forked[] = {
        {0, 1, 1}, {1, 2, 0.5F}, {1, 3, 0.5F}, {2, 0, 1}, {3, 0, 1}};
    struct hl_probe_cfg *cfg = hl_probe_cfg_by_identity(&program->cfgs, hl_text_of(name));
    cfg->profile_name = name;
    cfg->block_count = branches ? 4 : 2;
    for (uint32_t block = 1; block < cfg->block_count; block++)
        *HL_PUSH(cfg->probes) = (struct hl_probe){.block = block};
    if (!branches)
        *HL_PUSH(cfg->probes) = (struct hl_probe){.kind = HOTLINE_DIRECT_CALL, .block = 1};
    for (size_t i = 0; i < (branches ? HL_LENGTH(forked) : HL_LENGTH(straight)); i++)
        *HL_PUSH(cfg->edges) = branches ? forked[i] : straight[i];
    hl_probe_cfg_finish(cfg);
    return cfg;
}

static struct hl_node *add_record(struct hl_profile *profile, struct hl_node *caller,
                                  const struct hl_probe_cfg *function, const uint64_t *counts)
{
    struct hl_location site = {.offset = caller->name ? CALL : 0};
    struct hl_node *node =
        hl_profile_add_node(profile, caller, site, hl_text_of(function->identity));
    node->role = HL_NODE_CONTEXT;
    node->checksum = function->checksum;
    node->samples = SAMPLES;
    for (uint32_t probe = 1; probe <= function->probes.count; probe++)
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): one for each probe */
        if (counts[probe - 1] != LOST)
            hl_profile_add_count(profile, node, (struct hl_location){probe, 0}, counts[probe - 1]);
    hl_profile_compute_totals(profile);
    return node;
}

static int set_up(void **state)
{
    struct program *program = *state = HL_NEW(struct program, 1);
    program->left = add_function(program, "left", false);
    program->right = add_function(program, "right", false);
    program->pick = add_function(program, "pick", true);
    program->profile = hl_profile_new();
    program->profile->probe_based = program->profile->context_sensitive = true;
    return 0;
}

static struct hl_node *add_caller(struct program *program, const struct hl_probe_cfg *caller,
                                  uint64_t calls)
{
    return add_record(program->profile, &program->profile->root, caller,
                      (uint64_t[]){calls, calls});
}

/* Without a caller, this is the record that has no context. */
static struct hl_node *add_pick(struct program *program, const struct hl_probe_cfg *caller,
                                uint64_t entries, uint64_t then, uint64_t otherwise)
{
    struct hl_node *parent =
        caller ? add_caller(program, caller, entries) : &program->profile->root;
    return add_record(program->profile, parent, program->pick,
                      (uint64_t[]){entries, then, otherwise});
}

static void add_opposite_contexts(struct program *program)
{
    add_pick(program, program->left, 1000, 900, 100);
    add_pick(program, program->right, 1000, 100, 900);
}

static int tear_down(void **state)
{
    struct program *program = *state;
    if (program->loader) {
        hl_tracker_free(program->tracker);
        hl_loader_free(program->loader);
    } else {
        hl_profile_free(program->profile);
    }
    hl_contexts_free(&program->contexts);
    hl_probe_cfgs_free(&program->cfgs);
    free(program);
    return 0;
}

static const struct hl_context *pick_in(struct program *program, struct hl_probe_cfg *caller)
{
    struct hl_site site = {0};
    if (caller)
        site = (struct hl_site){hl_context_at(&program->contexts, site, caller), CALL};
    return hl_context_at(&program->contexts, site, program->pick);
}

static struct hl_instance *instance_of(struct program *program, const struct hl_context *context)
{
    if (!program->loader) {
        program->loader = hl_loader_new(program->profile, &hl_default_params);
        program->tracker = hl_tracker_new(program->loader);
    }
    return hl_tracker_instance(program->tracker, (struct hl_root){0}, context);
}

static struct hl_instance *instance_in(struct program *program, struct hl_probe_cfg *caller)
{
    return instance_of(program, pick_in(program, caller));
}

static struct hl_evidence evidence(struct program *program, struct hl_probe_cfg *caller,
                                   uint32_t probe)
{
    struct hl_evidence found = hl_instance_count(instance_in(program, caller), probe);
    found.count /= program->loader->count_scale;
    return found;
}

static double count(struct program *program, struct hl_probe_cfg *caller, uint32_t probe)
{
    return evidence(program, caller, probe).count;
}

static void each_instance_has_its_own_counts(void **state)
{
    struct program *program = *state;
    add_opposite_contexts(program);
    assert_float_equal(count(program, program->left, THEN), 900, 1);
    assert_float_equal(count(program, program->left, ELSE), 100, 1);
    assert_float_equal(count(program, program->right, THEN), 100, 1);
}

static void contexts_that_are_not_inlined_merge_back(void **state)
{
    struct program *program = *state;
    add_opposite_contexts(program);
    assert_float_equal(count(program, NULL, THEN), 1000, 1);
}

static void inlined_contexts_leave_the_function(void **state)
{
    struct program *program = *state;
    add_opposite_contexts(program);
    hl_instance_mark_inlined(instance_in(program, program->left));
    assert_float_equal(count(program, NULL, THEN), 100, 1);
    assert_float_equal(count(program, NULL, ELSE), 900, 1);
}

static void one_sample_does_not_override_the_average(void **state)
{
    struct program *program = *state;
    add_pick(program, program->left, 1000, 1000, 0)->samples = 1;
    add_pick(program, program->right, 1000, 0, 1000);
    assert_float_equal(count(program, program->left, ELSE), 250, 1);
    assert_float_equal(count(program, program->right, THEN), 0.5, 0.01);
}

static void a_flat_profile_is_shared_out_by_the_calls(void **state)
{
    struct program *program = *state;
    add_caller(program, program->left, 300);
    add_pick(program, NULL, 1000, 900, 100);
    assert_float_equal(count(program, program->left, THEN), 270, 1);
    hl_instance_mark_inlined(instance_in(program, program->left));
    assert_float_equal(count(program, NULL, THEN), 630, 1);
}

static void an_instance_never_has_more_than_its_function(void **state)
{
    struct program *program = *state;
    add_caller(program, program->left, 1000000);
    add_pick(program, NULL, 1000, 900, 100);
    assert_float_equal(count(program, program->left, THEN), 900, 1);
    assert_int_equal(evidence(program, program->left, THEN).origin, HL_BOUNDED);
}

/* `right` is not seen to call `left`, which is hot for another caller. */
static void an_unknown_instance_takes_no_callees_from_other_contexts(void **state)
{
    struct program *program = *state;
    add_caller(program, program->right, 1);
    struct hl_node *other = add_caller(program, add_function(program, "other", false), 1000);
    struct hl_node *left =
        add_record(program->profile, other, program->left, (uint64_t[]){1000, 1000});
    add_record(program->profile, left, program->pick, (uint64_t[]){1000, 900, 100});

    struct hl_site site = {pick_in(program, program->right)->caller, CALL};
    site.context = hl_context_at(&program->contexts, site, program->left);
    struct hl_instance *pick =
        instance_of(program, hl_context_at(&program->contexts, site, program->pick));
    assert_int_equal(hl_instance_count(pick, THEN).origin, HL_BOUNDED);
}

static void counts_say_where_they_come_from(void **state)
{
    struct program *program = *state;
    add_pick(program, program->left, 1000, 900, LOST);
    add_pick(program, program->right, 1000, LOST, LOST);
    assert_int_equal(evidence(program, program->left, THEN).origin, HL_MEASURED);
    assert_int_equal(evidence(program, program->left, ELSE).origin, HL_IMPLIED);
    assert_int_equal(evidence(program, program->right, THEN).origin, HL_GUESSED);
    assert_float_equal(count(program, program->right, THEN), 900,
                       30); /* as where it was measured */
}

static void a_measured_zero_stays(void **state)
{
    struct program *program = *state;
    add_pick(program, NULL, 1000, 0, 0);
    assert_float_equal(count(program, NULL, THEN) + count(program, NULL, ELSE), 0, 0);
}

static void contexts_survive_as_text(void **state)
{
    struct program *program = *state;
    const struct hl_context *context = pick_in(program, program->left);
    assert_ptr_equal(context, hl_context_parse(&program->contexts, &program->cfgs,
                                               hl_text_of(hl_context_text(context))));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_instance_has_its_own_counts),
        TEST(contexts_that_are_not_inlined_merge_back),
        TEST(inlined_contexts_leave_the_function),
        TEST(one_sample_does_not_override_the_average),
        TEST(a_flat_profile_is_shared_out_by_the_calls),
        TEST(an_instance_never_has_more_than_its_function),
        TEST(an_unknown_instance_takes_no_callees_from_other_contexts),
        TEST(counts_say_where_they_come_from),
        TEST(a_measured_zero_stays),
        TEST(contexts_survive_as_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
