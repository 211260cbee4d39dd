/* Bursts become the branch records that a plain walk with an explicit stack gives. */
#include "record/bursts.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>

/* The last image's records are not wanted. */
enum { IMAGES = 3, OBJECTS = 2, BURSTS = 300 };

static const struct hl_image files[IMAGES] = {{.number = 0}, {.number = 1}, {.number = 2}};

static struct hl_place any_place(unsigned *seed)
{
    const struct hl_image *image = &files[rand_r(seed) % 4 ? 0 : rand_r(seed) % IMAGES];
    return (struct hl_place){image, UINT64_C(16) * (1 + rand_r(seed) % 3)};
}

static void make_burst(struct hl_burst *burst, size_t ranges, unsigned *seed)
{
    static const enum hl_range_end ends[] = {HL_ENDS_IN_JUMP, HL_ENDS_IN_CALL, HL_ENDS_IN_RETURN};
    burst->caller_count = rand_r(seed) % (HL_BURST_CALLERS + 1);
    for (size_t i = 0; i < burst->caller_count; i++)
        burst->callers[i] = any_place(seed);
    burst->count = ranges;
    burst->weight = 1 + rand_r(seed) % 2;
    HL_EACH(range, *burst) {
        range->first = any_place(seed);
        range->last = range->first.address + 4;
        range->next = range->last + 5;
        range->end = ends[rand_r(seed) % HL_LENGTH(ends)];
    }
}

/* Adds to the object of one image, and counts in its log the bursts that touch each record. */
static void walk(struct hl_object *object, const struct hl_image *image,
                 const struct hl_burst *burst)
{
    static struct hl_place stack[HL_BURST_CALLERS + HL_BURST_RANGES];
    static struct hl_touch touches[HL_BURST_RANGES];
    size_t depth = 0, count = 0;
    for (size_t i = burst->caller_count; i--;)
        stack[depth++] = burst->callers[i];
    for (size_t i = 1; i < burst->count; i++) {
        const struct hl_burst_range *from = &burst->items[i - 1], *to = &burst->items[i];
        if (from->end == HL_ENDS_IN_CALL)
            stack[depth++] = (struct hl_place){from->first.image, from->next};
        depth -= from->end == HL_ENDS_IN_RETURN && depth;
        struct hl_branch branch = {from->first.image == image ? from->last : HL_OUTSIDE, HL_OUTSIDE,
                                   HL_NO_ADDRESS, .count = burst->weight};
        if (to->first.image == image) {
            branch.target = to->first.address;
            branch.end = to->last;
            size_t frames = HL_MAX_CALLERS + (from->end == HL_ENDS_IN_CALL);
            for (size_t j = depth > frames ? depth - frames : 0; j < depth; j++)
                branch.stack = hl_object_push(
                    object, branch.stack, stack[j].image == image ? stack[j].address : HL_OUTSIDE);
        }
        if (branch.source != HL_OUTSIDE || branch.target != HL_OUTSIDE)
            touches[count++] =
                (struct hl_touch){hl_object_add_branch(object, branch), burst->weight};
    }
    if (count)
        hl_log_sample(&object->log, touches, count, 1);
}

static void assert_same_stack(const struct hl_object *one, hl_stack a,
                              const struct hl_object *other, hl_stack b)
{
    for (; a && b; a = hl_object_pop(one, a), b = hl_object_pop(other, b))
        assert_int_equal(one->frames.items[a - 1].return_address,
                         other->frames.items[b - 1].return_address);
    assert_int_equal(a, b);
}

static void assert_same_records(const struct hl_object *expected, const struct hl_object *actual)
{
    assert_int_equal(expected->log.samples, actual->log.samples);
    assert_int_equal(expected->branches.count, actual->branches.count);
    for (size_t i = 0; i < expected->branches.count; i++) {
        const struct hl_branch *a = &expected->branches.items[i], *b = &actual->branches.items[i];
        assert_true(a->source == b->source && a->target == b->target && a->end == b->end);
        assert_int_equal(a->count, b->count);
        assert_int_equal(expected->log.records.items[i].samples,
                         actual->log.records.items[i].samples);
        assert_same_stack(expected, a->stack, actual, b->stack);
    }
}

static void random_bursts_give_the_plain_walks_records(void **state)
{
    (void)state;
    static struct hl_burst burst;
    struct hl_recording expected = {0}, actual = {0};
    struct hl_sampled_image images[IMAGES] = {0};
    for (size_t i = 0; i < OBJECTS; i++) {
        hl_recording_object(&expected, i ? "library" : "app", "");
        images[i].object = hl_recording_object(&actual, i ? "library" : "app", "");
    }
    for (unsigned number = 0, seed = 1; number <= BURSTS; number++) {
        make_burst(&burst, number < BURSTS ? number : HL_BURST_RANGES, &seed);
        hl_add_burst(images, &burst, (struct hl_burst_observations){0});
        for (size_t i = 0; i < OBJECTS; i++)
            walk(expected.items[i], &files[i], &burst);
    }
    for (size_t i = 0; i < OBJECTS; i++)
        assert_same_records(expected.items[i], actual.items[i]);
    assert_in_range(actual.items[1]->log.samples, BURSTS / 2, BURSTS - 1);
    hl_recording_free(&expected);
    hl_recording_free(&actual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_bursts_give_the_plain_walks_records),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
