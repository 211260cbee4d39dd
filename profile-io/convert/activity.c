/* Makes events from branch records or from plain samples.

   A branch record holds a taken branch and the range of instructions that ran after it.  The range
   becomes an event if it lies within one symbol.  The branch becomes a call event if it goes to the
   start of a symbol, and is either a call instruction or comes from another symbol, as a tail call
   does.

   A plain sample measures time, not executions: of two blocks that run equally often, the longer
   gets more samples.  We therefore decode the function into machine basic blocks, and divide each
   block's samples by its number of instructions.  For example, 30 samples in a block of 12
   instructions and 10 samples in a block of 4 both give a count of 40, with HL_SAMPLE_WEIGHT at 16.
   A direct call in a block is assumed to run as often as the block. */
#include "convert/activity.h"

#include "binary/instructions.h"
#include "binary/plt.h"
#include "support/addresses.h"

#include <stdlib.h>
#include <sys/param.h>

struct finder {
    const struct hl_object *object;
    const struct hl_binary *binary;
    const struct hl_symbols *symbols;
    struct hl_activity activity;
    uint32_t branch; /* the record at hand */
    struct hl_segments plt;
};

/* Adds a call event if the branch is a call or a tail call.  `stack` is the stack before it. */
static void add_call(struct finder *finder, const struct hl_instruction *source,
                     const struct hl_symbol *callee, hl_stack stack, uint64_t count)
{
    const struct hl_symbol *caller = hl_symbols_find(finder->symbols, source->address);
    if (caller != callee || source->kind == HL_INSTRUCTION_CALL)
        *HL_PUSH(finder->activity) =
            (struct hl_event){source->address, source->address,         caller, callee, count,
                              .stack = stack,  .branch = finder->branch};
}

static const struct hl_symbol *symbol_starting_at(const struct finder *finder, uint64_t address)
{
    const struct hl_symbol *symbol = hl_symbols_find(finder->symbols, address);
    return symbol && symbol->address == address ? symbol : NULL;
}

static bool has_range(const struct hl_branch *branch)
{
    return branch->target != HL_OUTSIDE && branch->end != HL_NO_ADDRESS;
}

/* Counts records at an address that no symbol holds. */
static void count_unnamed(struct finder *finder, uint64_t address, uint64_t records)
{
    uint64_t *sum = hl_segments_hold(&finder->plt, address) ? &finder->activity.in_plt
                                                            : &finder->activity.without_symbol;
    *sum = hl_saturating_add(*sum, records);
}

static void add_range(struct finder *finder, const struct hl_branch *branch,
                      const struct hl_symbol *symbol)
{
    struct hl_activity *activity = &finder->activity;
    activity->records = hl_saturating_add(activity->records, branch->count);
    if (!symbol)
        count_unnamed(finder, branch->target, branch->count);
    else if (branch->end < branch->target || branch->end - symbol->address >= symbol->size)
        activity->across_symbols = hl_saturating_add(activity->across_symbols, branch->count);
    else
        *HL_PUSH(*activity) = (struct hl_event){
            branch->target, branch->end,   symbol,        NULL,
            branch->count,  branch->count, branch->stack, .branch = finder->branch};
}

static void add_branch(struct finder *finder, const struct hl_branch *branch)
{
    const struct hl_symbol *symbol = hl_symbols_find(finder->symbols, branch->target);
    if (has_range(branch))
        add_range(finder, branch, symbol);
    if (symbol && symbol->address == branch->target && !hl_is_range_alone(branch)) {
        struct hl_instruction source = hl_instruction_at(finder->binary, branch->source);
        bool pushed = source.kind == HL_INSTRUCTION_CALL;
        add_call(finder, &source, symbol,
                 pushed ? hl_object_pop(finder->object, branch->stack) : branch->stack,
                 branch->count);
    }
}

static void add_observations(struct finder *finder)
{
    HL_EACH(seen, finder->object->observations) {
        const struct hl_symbol *symbol = hl_symbols_find(finder->symbols, seen->address);
        if (symbol)
            *HL_PUSH(finder->activity) = (struct hl_event){
                seen->address,        seen->address,        symbol,
                .count = seen->count, .stack = seen->stack, .branch = HL_NO_BRANCH,
                .observation = seen};
    }
}

/* ---- Plain samples ---- */

struct decoded_function {
    const struct hl_symbol *symbol;
    struct hl_instructions code;
    bool *leaders; /* per instruction, and one more: whether a block starts there */
};

static struct decoded_function decode(const struct finder *finder, const struct hl_symbol *symbol)
{
    struct hl_instructions code = hl_instructions_in(finder->binary, symbol->address, symbol->size);
    bool *leaders = HL_NEW(bool, code.count + 1);
    leaders[0] = leaders[code.count] = true;
    for (size_t i = 0; i < code.count; i++) {
        enum hl_instruction_kind kind = code.items[i].kind;
        if (kind == HL_INSTRUCTION_JUMP || kind == HL_INSTRUCTION_RETURN)
            leaders[i + 1] = true;
        if (kind == HL_INSTRUCTION_JUMP)
            leaders[HL_COUNT_BELOW(code, code.items[i].target)] = true;
    }
    return (struct decoded_function){symbol, code, leaders};
}

static int by_stack(const void *left, const void *right)
{
    const struct hl_sample *a = left, *b = right;
    return HL_COMPARE(a->stack, b->stack);
}

static void add_block(struct finder *finder, const struct hl_symbol *symbol,
                      struct hl_instructions block, hl_stack stack, uint64_t samples)
{
    uint64_t length = 0;
    HL_EACH(instruction, block)
        length += instruction->kind != HL_INSTRUCTION_NOP;
    length = MAX(length, 1);
    uint64_t weight = MIN(samples, UINT64_MAX / 2 / HL_SAMPLE_WEIGHT) * HL_SAMPLE_WEIGHT;
    uint64_t count = MAX((weight + length / 2) / length, 1);
    uint64_t first = block.items[0].address, last = block.items[block.count - 1].address;
    *HL_PUSH(finder->activity) =
        (struct hl_event){first, last, symbol, NULL, count, samples, stack, .branch = HL_NO_BRANCH};

    HL_EACH(instruction, block) {
        const struct hl_symbol *callee = symbol_starting_at(finder, instruction->target);
        if (callee)
            add_call(finder, instruction, callee, stack, count);
    }
}

/* Adds an event for each stack among the samples that lie in the same block as samples[0].  Returns
   the first sample after that block. */
static struct hl_sample *take_block(struct finder *finder, const struct decoded_function *function,
                                    struct hl_sample *samples, struct hl_sample *end)
{
    size_t first = HL_COUNT_UP_TO(function->code, samples->address) - 1, last = first;
    while (!function->leaders[first])
        first--;
    while (!function->leaders[last + 1])
        last++;
    struct hl_instructions block = {&function->code.items[first], last + 1 - first};
    struct hl_sample *next = samples + 1;
    while (next < end && next->address < function->code.items[last].next)
        next++;
    hl_sort(samples, next - samples, sizeof *samples, by_stack);
    uint64_t sum = 0;
    for (const struct hl_sample *sample = samples; sample < next; sample++) {
        sum = hl_saturating_add(sum, sample->count);
        if (sample + 1 == next || sample[1].stack != sample->stack) {
            add_block(finder, function->symbol, block, sample->stack, sum);
            sum = 0;
        }
    }
    return next;
}

static void add_samples(struct finder *finder)
{
    HL_ARRAY(struct hl_sample) samples = {0};
    HL_EACH(sample, finder->object->samples) {
        finder->activity.records = hl_saturating_add(finder->activity.records, sample->count);
        if (!hl_symbols_find(finder->symbols, sample->address))
            count_unnamed(finder, sample->address, sample->count);
        else if (sample->count)
            *HL_PUSH(samples) = *sample;
    }
    HL_SORT(samples, hl_compare_addresses);
    struct decoded_function function = {0};
    for (size_t i = 0; i < samples.count;) {
        struct hl_sample *sample = &samples.items[i];
        const struct hl_symbol *symbol = hl_symbols_find(finder->symbols, sample->address);
        if (symbol != function.symbol) {
            free(function.code.items);
            free(function.leaders);
            function = decode(finder, symbol);
        }
        if (function.code.count)
            i += take_block(finder, &function, sample, samples.items + samples.count) - sample;
        else
            i++;
    }
    free(function.code.items);
    free(function.leaders);
    free(samples.items);
}

struct hl_activity hl_activity_of(const struct hl_object *object, const struct hl_binary *binary,
                                  const struct hl_symbols *symbols)
{
    struct finder finder = {object, binary, symbols, .plt = hl_find_plt(binary)};
    for (; finder.branch < object->branches.count; finder.branch++)
        if (object->branches.items[finder.branch].count)
            add_branch(&finder, &object->branches.items[finder.branch]);
    finder.branch = HL_NO_BRANCH;
    add_observations(&finder);
    if (!finder.activity.records) {
        finder.activity.count = 0;
        add_samples(&finder);
    }
    free(finder.plt.items);
    return finder.activity;
}
