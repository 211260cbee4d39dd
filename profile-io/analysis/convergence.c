/* Estimates the error of a recording from how its halves differ.

   A count is the sum of its two halves, whose errors are independent.  Their difference has the
   same variance as their sum, and a mean of zero.  So the difference of the halves is as large as
   the error of the whole, and can stand in for it.  The log of samples keeps that difference for
   each record, for several ways of halving, whose results are averaged.

   Overlap is about probes, summed over their contexts.  Without symbols, the nearest thing is the
   stretch of code between two neighbouring ends of ranges, which is much like a basic block.  Its
   count is the sum over the ranges that cover it.  Overlap compares shares, so the part of a
   block's difference that comes from that of the total is taken out.  What is left, summed and
   halved, is the share of the counts that lies in the wrong blocks.

   That misses half of the error in rare code.  A block that one sample saw has too much, and the
   halves show it; but as much again is missing from blocks that no sample saw (Good and Turing's
   estimate).  So the counts of the blocks with one sample are added.  Those of the blocks with two
   are taken off, which makes the correction vanish where few blocks can have been missed.  Lastly,
   the next sample might always fall in new code, so the share of one sample is added.

   The error falls with the square root of the number of samples, which gives the factor. */
#include "analysis/convergence.h"

#include "support/addresses.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* Of one block, or the change in them at an address. */
struct counts {
    uint64_t address;
    double count, samples, imbalances[HL_HALVINGS];
};

struct blocks {
    struct counts *items;
    size_t count;
};

static void add(struct counts *sum, const struct counts *more)
{
    sum->count += more->count;
    sum->samples += more->samples;
    for (size_t i = 0; i < HL_HALVINGS; i++)
        sum->imbalances[i] += more->imbalances[i];
}

static struct counts change_at(uint64_t address, double sign, const struct hl_branch *branch,
                               const struct hl_record_samples *record)
{
    struct counts change = {address, .count = sign * (double)branch->count,
                            .samples = sign * (double)record->samples};
    for (size_t i = 0; i < HL_HALVINGS; i++)
        change.imbalances[i] = sign * (int32_t)record->imbalances[i];
    return change;
}

static void add_blocks(struct blocks *blocks, const struct hl_object *object)
{
    struct blocks changes = {0};
    for (size_t i = 0; object->log.serial && i < object->log.records.count; i++) {
        const struct hl_branch *branch = &object->branches.items[i];
        const struct hl_record_samples *record = &object->log.records.items[i];
        if (branch->target == HL_OUTSIDE || branch->end == HL_NO_ADDRESS ||
            branch->end < branch->target)
            continue;
        *HL_PUSH(changes) = change_at(branch->target, 1, branch, record);
        *HL_PUSH(changes) = change_at(branch->end + 1, -1, branch, record);
    }
    HL_SORT(changes, hl_compare_addresses);
    struct counts block = {0};
    HL_EACH(change, changes) {
        if (change->address != block.address && block.count > 0)
            *HL_PUSH(*blocks) = block;
        block.address = change->address;
        add(&block, change);
    }
    free(changes.items);
}

struct hl_convergence hl_convergence_of(const struct hl_recording *recording)
{
    struct blocks blocks = {0};
    uint64_t samples = 0;
    HL_EACH(object, *recording) {
        add_blocks(&blocks, *object);
        samples = MAX(samples, (*object)->log.samples);
    }
    if (!blocks.count)
        return (struct hl_convergence){0};
    struct counts total = {0};
    HL_EACH(block, blocks)
        add(&total, block);

    double differences = 0, unseen = 0;
    HL_EACH(block, blocks) {
        double share = block->count / total.count;
        for (size_t i = 0; i < HL_HALVINGS; i++)
            differences += fabs(block->imbalances[i] - share * total.imbalances[i]);
        unseen += block->samples == 1 ? share : block->samples == 2 ? -share : 0;
    }
    free(blocks.items);
    double misplaced = (differences / (HL_HALVINGS * total.count) + fmax(unseen, 0)) / 2;
    double error = fmin(misplaced + 1 / (double)samples, 1);
    return (struct hl_convergence){1 - error, pow(error / (1 - HL_GOOD_OVERLAP), 2)};
}
