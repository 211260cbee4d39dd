/* Makes an exact profile from the counters of instrumented programs.

   One function can have several copies, each with its own counters: an inline function is compiled
   in every unit that uses it, and a static library may be linked into several modules.  All copies
   are sorted by identity and checksum.  Those with the same checksum have the same probes, so their
   counts are added.  Copies with different checksums are different code under one name.  Only the
   version with the highest total is kept, and the name is reported as a conflict.

   A copy that was inlined early becomes an inlinee of its caller's record, in place of the call.

   The runtime records the target of an indirect call as a file and an address.  It gets its name
   here, from the symbols of that file. */
#include "record/exact.h"

#include "binary/symbols.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

struct copy {
    const struct hl_run_function *function;
    const struct hl_run_module *module;
    const struct hl_run_instance *instance; /* NULL if it is out of line */
};

/* An object that indirect calls went to.  Its symbols are read when first needed. */
struct target_object {
    bool tried;
    struct hl_binary *binary;
    struct hl_symbols symbols;
    uint64_t unnamed_calls;
};

struct builder {
    const struct hl_run *run;
    struct hl_profile *profile;
    struct hl_exact_summary *summary;
    struct target_object *objects; /* parallel to the run's */
};

/* A file that is gone, or has been rebuilt since the run, gives no symbols.  The run has no build
   id for a program whose ELF headers were not in memory, and then the file is trusted. */
static void read_symbols(struct target_object *target, const struct hl_run_object *object)
{
    struct hl_error ignored;
    target->tried = true;
    target->binary = hl_binary_open(object->path, &ignored);
    if (target->binary &&
        (!*object->build_id || !strcmp(target->binary->build_id, object->build_id)) &&
        hl_symbols_read(&target->symbols, target->binary, &ignored))
        return;
    hl_symbols_free(&target->symbols);
    target->symbols = (struct hl_symbols){0};
}

/* The name of an indirect call's target, or NULL.  If the address has several symbols, one that
   instrumented code knows by that name is preferred. */
static const char *name_target(struct builder *builder, const struct hotline_target_slot *slot)
{
    const struct hl_run_object *object = hl_run_object(builder->run, slot->object);
    if (!object)
        return NULL;
    struct target_object *target = &builder->objects[object - builder->run->objects.items];
    if (!target->tried)
        read_symbols(target, object);
    const struct hl_symbol *first = hl_symbols_find(&target->symbols, slot->address);
    if (!first || first->address != slot->address) {
        target->unnamed_calls += slot->count;
        return NULL;
    }
    for (const struct hl_symbol *alias = first; alias;
         alias = hl_symbols_next_alias(&target->symbols, alias))
        if (hl_names_find(&builder->run->names, hl_text_of(alias->identity)))
            return alias->identity;
    return first->identity;
}

static void add_indirect_targets(struct builder *builder, struct hl_node *node,
                                 struct hl_location location, const struct hl_run_module *module,
                                 uint64_t call)
{
    const struct hotline_target_slot *slots = module->targets.items;
    size_t low = 0, high = module->targets.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (slots[middle].call < call)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t i = low; i < module->targets.count && slots[i].call == call; i++) {
        const char *name = name_target(builder, &slots[i]);
        if (name)
            hl_profile_add_target(builder->profile, node, location, hl_text_of(name),
                                  slots[i].count);
        else
            builder->summary->unnamed_calls += slots[i].count;
    }
}

static uint64_t total_of(const struct hl_run_function *function)
{
    uint64_t total = 0;
    HL_EACH(probe, function->probes)
        total += probe->count;
    return total;
}

/* The function's top-level record, or NULL if another version of it was kept. */
static struct hl_node *record_of(const struct builder *builder,
                                 const struct hl_run_function *function)
{
    struct hl_node *node =
        hl_profile_find_node(builder->profile, &builder->profile->root, (struct hl_location){0},
                             hl_text_of(function->identity));
    return node->checksum == function->checksum ? node : NULL;
}

/* The same for any copy.  One whose caller was not kept joins the top-level record. */
static struct hl_node *node_of(const struct builder *builder, struct copy copy, unsigned depth)
{
    struct hl_node *record = record_of(builder, copy.function);
    if (!record || !copy.instance || depth + 1 == HL_MAX_CONTEXT_DEPTH)
        return record;
    const struct hl_run_instance *outer =
        copy.instance->in_instance ? &copy.module->instances.items[copy.instance->caller] : NULL;
    const struct hl_run_function *function =
        outer ? &outer->function : &copy.module->functions.items[copy.instance->caller];
    struct hl_node *caller =
        node_of(builder, (struct copy){function, copy.module, outer}, depth + 1);
    if (!caller)
        return record;
    struct hl_node *node = hl_profile_add_callee(
        builder->profile, caller, (struct hl_location){copy.instance->call, 0}, record->name);
    node->role = HL_NODE_INLINEE;
    node->checksum = record->checksum;
    return node;
}

static void add_copy(struct builder *builder, struct copy copy)
{
    struct hl_node *node = total_of(copy.function) ? node_of(builder, copy, 0) : NULL;
    if (!node)
        return;
    struct hl_location location = {0};
    if (node->role != HL_NODE_INLINEE)
        node->head += copy.function->entries;
    node->iterations += copy.function->probes.items[0].count - copy.function->entries;
    HL_EACH(probe, copy.function->probes) {
        location.offset++;
        uint64_t count = probe->count - MIN(probe->inlined, probe->count);
        if (count || !probe->inlined)
            hl_profile_add_count(builder->profile, node, location, count);
        for (uint32_t i = 0; i < HOTLINE_SIZE_CLASSES; i++)
            hl_profile_add_to_bin(builder->profile, &node->histograms[HL_SIZES],
                                  (struct hl_location){location.offset, i}, probe->sizes[i]);
        if (probe->kind == HOTLINE_INDIRECT_CALL)
            add_indirect_targets(builder, node, location, copy.module, probe->call);
        else if (probe->kind == HOTLINE_DIRECT_CALL && count && *probe->callee)
            hl_profile_add_target(builder->profile, node, location, hl_text_of(probe->callee),
                                  count);
    }
}

static void add_shapes(struct hl_profile *profile, const struct hl_run_function *function)
{
    struct hl_shapes shapes = {HL_NEW(hl_shape, function->probes.count), 0};
    HL_EACH(probe, function->probes)
        shapes.items[shapes.count++] = probe->shape;
    hl_profile_set_shapes(profile, hl_text_of(function->identity), shapes);
    free(shapes.items);
}

/* The copies of one function that have one checksum. */
struct version {
    const struct copy *first, *end;
    uint64_t total;
};

/* 0 if the module's file is gone. */
static uint64_t build_time_of(const struct hl_run_module *module)
{
    struct stat status;
    return module->object && stat(module->object->path, &status) == 0 ? hl_build_time(&status) : 0;
}

static void add_version(struct builder *builder, struct version version)
{
    const struct hl_run_function *function = version.first->function;
    struct hl_profile *profile = builder->profile;
    struct hl_node *node = hl_profile_add_node(profile, &profile->root, (struct hl_location){0},
                                               hl_text_of(function->identity));
    node->role = HL_NODE_CONTEXT;
    node->checksum = function->checksum;
    builder->summary->functions++;
    hl_profile_add_count(profile, node, (struct hl_location){HL_ENTRY_PROBE, 0}, 0);
    if (!version.total)
        return;
    builder->summary->functions_run++;
    add_shapes(profile, function);
    hl_profile_metadata(profile, node->name)->built = build_time_of(version.first->module);
}

static int compare_versions(const struct copy *a, const struct copy *b)
{
    const struct hl_run_function *x = a->function, *y = b->function;
    return x->identity != y->identity ? strcmp(x->identity, y->identity)
                                      : HL_COMPARE(x->checksum, y->checksum);
}

static int compare_copies(const void *a, const void *b)
{
    const struct copy *x = a, *y = b;
    int order = compare_versions(x, y);
    if (order)
        return order;
    return x->module != y->module ? HL_COMPARE(x->module, y->module)
                                  : HL_COMPARE(x->function, y->function);
}

static struct version version_at(const struct copy *first, const struct copy *end)
{
    struct version version = {first, first, 0};
    for (; version.end < end && !compare_versions(first, version.end); version.end++)
        version.total += total_of(version.end->function);
    return version;
}

/* Returns where the next function's copies begin. */
static const struct copy *add_function(struct builder *builder, const struct copy *first,
                                       const struct copy *end)
{
    const char *identity = first->function->identity;
    struct version best = version_at(first, end), last = best;
    while (last.end < end && last.end->function->identity == identity) {
        last = version_at(last.end, end);
        if (last.total > best.total)
            best = last;
    }
    if (last.first != first)
        *HL_PUSH(builder->summary->conflicts) = identity;
    add_version(builder, best);
    return last.end;
}

static void release_objects(struct builder *builder)
{
    uint64_t most = 0;
    for (size_t i = 0; i < builder->run->objects.count; i++) {
        struct target_object *object = &builder->objects[i];
        if (object->unnamed_calls > most) {
            most = object->unnamed_calls;
            builder->summary->unnamed_in = builder->run->objects.items[i].path;
        }
        hl_symbols_free(&object->symbols);
        if (object->binary)
            hl_binary_close(object->binary);
    }
    free(builder->objects);
}

struct hl_profile *hl_exact_profile(const struct hl_run *run, struct hl_exact_summary *summary)
{
    *summary = (struct hl_exact_summary){0};
    HL_ARRAY(struct copy) copies = {0};
    HL_EACH(module, run->modules) {
        if (module->left_out)
            continue;
        summary->lost_calls += module->header.lost_targets;
        HL_EACH(function, module->functions)
            *HL_PUSH(copies) = (struct copy){function, module, NULL};
        HL_EACH(instance, module->instances)
            *HL_PUSH(copies) = (struct copy){&instance->function, module, instance};
    }
    HL_SORT(copies, compare_copies);

    struct builder builder = {run, hl_profile_new(), summary,
                              HL_NEW(struct target_object, run->objects.count)};
    builder.profile->probe_based = builder.profile->exact = true;
    HL_EACH(module, run->modules)
        if (!module->left_out)
            builder.profile->built = MAX(builder.profile->built, build_time_of(module));
    for (const struct copy *copy = copies.items; copy && copy < copies.items + copies.count;)
        copy = add_function(&builder, copy, copies.items + copies.count);
    HL_EACH(copy, copies)
        add_copy(&builder, *copy);
    hl_profile_compute_totals(builder.profile);
    hl_profile_drop_usual_build_times(builder.profile);
    release_objects(&builder);
    free(copies.items);
    return builder.profile;
}
