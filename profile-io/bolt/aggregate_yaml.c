/* The YAML profile is a second view of the very records that fdata lists.  Each goes to the block
   that holds its source: as a successor if it stays inside the function, and else as a call.  Both
   lists are in the order of BOLT's flow graph. */
#include "bolt/aggregate.h"

#include "binary/instructions.h"

#include <stdlib.h>

/* What became of an original block. */
enum fate { DELETED, KEPT, ENDS_IN_TABLE };

/* A function that the aggregate names. */
struct subject {
    const struct hl_bolt_function *function;
    const struct hl_part *part; /* NULL unless BOLT rewrote it */
    bool has_counts;
    uint64_t entries;
    struct hl_yaml_block *blocks; /* one for each of the part's */
    enum fate *fates;             /* likewise */
};

struct builder {
    const struct hl_bolt_program *program;
    const struct hl_fdata *fdata;
    struct subject *subjects; /* by the number of their name in the aggregate */
};

static struct subject *subject_named(struct builder *builder, const char *name)
{
    name = hl_names_find(&builder->fdata->names, hl_text_of(name));
    return name ? &builder->subjects[hl_name_number(name)] : NULL;
}

static struct hl_yaml_block *block_at(const struct subject *subject, uint64_t offset)
{
    const struct hl_original_block *block =
        subject->part ? hl_original_block(subject->part, offset) : NULL;
    return block ? &subject->blocks[block - subject->part->blocks.items] : NULL;
}

static void find_subjects(struct builder *builder)
{
    const struct hl_bolt_program *program = builder->program;
    HL_EACH(function, program->functions) {
        struct subject *subject = subject_named(builder, function->name);
        if (!subject || subject->function)
            continue;
        subject->function = function;
        subject->part = hl_translation_part(&program->translation, function->address);
        size_t count = subject->part ? subject->part->blocks.count : 0;
        subject->blocks = HL_NEW(struct hl_yaml_block, count);
        subject->fates = HL_NEW(enum fate, count);
    }
}

static void find_fates(struct builder *builder, const struct hl_part *part)
{
    const struct hl_bolt_function *function = hl_bolt_function_at(builder->program, part->function);
    const struct hl_bolt_function *code = hl_bolt_function_at(builder->program, part->address);
    struct subject *subject = function && code ? subject_named(builder, function->name) : NULL;
    for (size_t i = 0; subject && i < part->landmarks.count; i++) {
        const struct hl_landmark *landmark = &part->landmarks.items[i];
        struct hl_yaml_block *block = block_at(subject, landmark->original);
        if (!block || landmark->address - code->address >= code->size)
            continue;
        enum fate *fate = &subject->fates[block - subject->blocks];
        if (hl_jumps_indirectly(hl_instruction_at(builder->program->binary, landmark->address)))
            *fate = ENDS_IN_TABLE;
        else if (*fate == DELETED)
            *fate = KEPT;
    }
}

/* From 1 for the other entry points, and 0 for the main one. */
static uint64_t entry_number(const struct hl_part *part, uint64_t offset)
{
    for (size_t i = 0; part && offset && i < part->other_entries.count; i++)
        if (part->other_entries.items[i] == offset)
            return i + 1;
    return 0;
}

static void add_entry(struct subject *callee, const struct hl_fdata_record *record)
{
    if (record->to.offset == 0)
        callee->entries = hl_saturating_add(callee->entries, record->count);
    struct hl_yaml_block *block = block_at(callee, record->to.offset);
    if (block && hl_original_block(callee->part, record->to.offset)->offset == record->to.offset)
        block->entries = hl_saturating_add(block->entries, record->count);
}

static void add_branch(struct builder *builder, const struct hl_fdata_record *record)
{
    struct subject *from = &builder->subjects[hl_name_number(record->from.name)];
    struct subject *to = &builder->subjects[hl_name_number(record->to.name)];
    struct hl_yaml_edge edge = {.count = record->count, .mispredictions = record->mispredictions};
    struct hl_yaml_block *block = block_at(from, record->from.offset);
    from->has_counts = to->has_counts = true;
    if (from == to && record->to.offset) {
        if (block && block_at(to, record->to.offset)) {
            edge.target = hl_original_block(to->part, record->to.offset)->id;
            *HL_PUSH(block->successors) = edge;
        }
        return;
    }
    add_entry(to, record);
    if (block) {
        edge.offset =
            record->from.offset - hl_original_block(from->part, record->from.offset)->offset;
        edge.target = to->function ? to->function->id : 0;
        edge.entry = entry_number(to->part, record->to.offset);
        *HL_PUSH(block->calls) = edge;
    }
}

static void add_sample(struct builder *builder, const struct hl_fdata_record *record)
{
    struct subject *subject = &builder->subjects[hl_name_number(record->from.name)];
    struct hl_yaml_block *block = block_at(subject, record->from.offset);
    subject->has_counts = true;
    if (block)
        block->samples = hl_saturating_add(block->samples, record->count);
}

/* `last` is the id of the block that goes after all others. */
static int compare_successors(const void *left, const void *right, void *last)
{
    uint64_t a = ((const struct hl_yaml_edge *)left)->target;
    uint64_t b = ((const struct hl_yaml_edge *)right)->target;
    int order = (a == *(uint64_t *)last) - (b == *(uint64_t *)last);
    return order ? order : HL_COMPARE(a, b);
}

/* The id of the block that this one falls into, past any padding that BOLT has deleted. */
static uint64_t fall_through(const struct subject *subject, size_t index)
{
    const struct hl_part *part = subject->part;
    size_t next = index + 1;
    while (next < part->blocks.count && subject->fates[next] == DELETED)
        next++;
    bool falls = subject->fates[index] != ENDS_IN_TABLE && next < part->blocks.count;
    return falls ? part->blocks.items[next].id : UINT64_MAX;
}

/* BOLT lists the target of a conditional branch and then the next block, and the targets of a jump
   table by address.  Several records can be one edge, as BOLT may have made a branch of it. */
static void order_successors(struct subject *subject, size_t index)
{
    struct hl_yaml_edges *edges = &subject->blocks[index].successors;
    if (edges->count < 2)
        return;
    uint64_t last = fall_through(subject, index);
    qsort_r(edges->items, edges->count, sizeof *edges->items, compare_successors, &last);
    struct hl_yaml_edge *sum = edges->items;
    for (size_t i = 1; i < edges->count; i++) {
        const struct hl_yaml_edge *edge = &edges->items[i];
        if (edge->target != sum->target) {
            *++sum = *edge;
            continue;
        }
        sum->count = hl_saturating_add(sum->count, edge->count);
        sum->mispredictions = hl_saturating_add(sum->mispredictions, edge->mispredictions);
    }
    edges->count = sum + 1 - edges->items;
}

static struct hl_yaml_function take_function(struct hl_names *names, struct subject *subject)
{
    const struct hl_part *part = subject->part;
    struct hl_yaml_function function = {hl_names_add(names, hl_text_of(subject->function->name)),
                                        subject->function->id, .entries = subject->entries};
    if (!part)
        return function;
    function.hash = part->hash;
    function.block_count = part->block_count;
    for (size_t i = 0; i < part->blocks.count; i++) {
        order_successors(subject, i);
        struct hl_yaml_block block = subject->blocks[i];
        block.id = part->blocks.items[i].id;
        block.hash = part->blocks.items[i].hash;
        if (block.entries || block.samples || block.calls.count || block.successors.count)
            *HL_PUSH(function.blocks) = block;
    }
    return function;
}

static struct hl_yaml_header header_of(struct hl_names *names, const struct hl_fdata *fdata,
                                       const struct hl_binary *binary)
{
    const char *build_id = *binary->build_id ? binary->build_id : "<unknown>";
    const char *event = fdata->events.count ? fdata->events.items[0] : "";
    return (struct hl_yaml_header){
        .version = HL_YAML_VERSION,
        .binary = hl_names_add(names, hl_text_of(binary->path)),
        .build_id = hl_names_add(names, hl_text_of(build_id)),
        .flags = hl_names_add(names, hl_text_of(fdata->sampled ? "[sample]" : "[lbr]")),
        .origin = hl_names_add(names, hl_text_of("hotline")),
        .events = hl_names_add(names, hl_text_of(event)),
        .depth_first = hl_names_add(names, hl_text_of("false")),
        .hash_function = hl_names_add(names, hl_text_of("xxh3")),
    };
}

bool hl_bolt_aggregate_to_yaml(struct hl_yaml_profile *profile, struct hl_fdata *fdata,
                               const struct hl_bolt_program *program,
                               struct hl_conversion_counts *counts, struct hl_error *error)
{
    struct builder builder = {program, fdata, HL_NEW(struct subject, fdata->names.count)};
    find_subjects(&builder);
    HL_EACH(part, program->translation)
        find_fates(&builder, part);
    hl_fdata_sort(fdata);
    HL_EACH(record, *fdata)
        (fdata->sampled ? add_sample : add_branch)(&builder, record);

    bool ok =
        hl_yaml_profile_adopt(profile, header_of(&profile->names, fdata, program->binary), error);
    for (size_t i = 0; i < fdata->names.count; i++) {
        struct subject *subject = &builder.subjects[i];
        if (subject->function && subject->has_counts) {
            counts->without_blocks += !subject->part && subject->function->symbol;
            struct hl_yaml_function function = take_function(&profile->names, subject);
            ok = ok && hl_yaml_profile_add(profile, &function, 1, error);
            hl_yaml_function_free(&function);
        }
        free(subject->blocks);
        free(subject->fates);
    }
    free(builder.subjects);
    return ok;
}
