/* Gives each unit the counts of the code that is in it.

   A profile counts source functions, but the linker moves what the optimiser has made of them.  A
   hot function may be inlined at all its hot calls, which leaves its own copy cold, and a caller
   with few counts of its own may hold most of the hot code.  The profile cannot say which, because
   it is from an earlier build.  The code can: if a function called another directly, and the unit
   that holds the caller no longer refers to the callee, then the callee was inlined there.

   So we walk down the profile's tree of contexts, carrying the unit that holds the current record,
   its host.  At each call, the callee's record goes

   - to the callee's unit, if the host refers to that.  Of several clones, or of namesakes in
     several modules, this picks the right one;
   - or else to the host, if the call is known to be direct, or the callee has no code anywhere;
   - or else to the callee's units in equal parts, as for an indirect call.

   A call that has no context of its own, as is each call in a flat profile, stands for a share of
   the callee's base record, in proportion to its count.  If that call was inlined, the walk goes on
   through the base record with that share.  What inlining leaves of a base record belongs to the
   function's own units.  For example, let f have 1000 counts, and 90 calls from a and 10 from b. If
   only b still refers to f, then a gains 900 counts and f keeps 100.

   What is left of a function depends on what is left of its callers, and calls have cycles.  The
   walk is therefore repeated, each time with the shares that the last one found.

   A host that has inlined one call of a function and still makes another is taken to make both. */
#include "weigh.h"

#include "model/reshape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WALKS = 5,       /* each gets one more level of nested inlining right */
    MAX_DEPTH = 256, /* no base record is entered below so many calls */
};

/* A smaller share of a record is not followed or divided further, which bounds the work. */
static const double min_share = 1e-3;

/* There is one of these for each name in the profile. */
struct function {
    const struct hl_node *base; /* its record without callers, or NULL */
    double base_calls;          /* the calls that this record stands for */
    double inlined;             /* the share of it that this walk has found inlined */
    double left;                /* the share of it that the last walk did not */
    bool is_open;               /* the walk is inside that record */
};

/* There is one of these for each mapping from a name to a unit. */
struct copy {
    double calls; /* those without a context that this walk has found */
    double share; /* of the base record, by the last walk */
};

struct walk {
    const struct modules *modules;
    const struct call_graph *graph;
    const struct hl_profile *profile;
    const struct resolution *resolution;
    struct function *functions;
    struct copy *copies;
    uint32_t *cold_parts; /* by unit, or NO_UNIT */
    struct weights weights;
};

/* One call in the profile. */
struct site {
    const struct hl_node *caller;
    struct hl_location location;
    uint32_t callee;               /* the number of its name */
    const struct hl_node *context; /* the callee's record, or NULL for a share of its base record */
    double count;
};

/* The part of a record that lies in one unit. */
struct instance {
    uint32_t host; /* or NO_UNIT, if that code is not in the modules or cannot be found */
    double share;
    unsigned depth;
};

/* ---- Where a call leads ---- */

static bool is_known_direct(const struct walk *walk, const struct site *site)
{
    struct hl_shapes shapes = hl_profile_shapes(walk->profile, site->caller->name);
    size_t index = (size_t)site->location.offset - 1;
    return index < shapes.count && shapes.items[index] != HL_SHAPE_INDIRECT_CALL;
}

static bool is_known_indirect(const struct walk *walk, const struct site *site)
{
    return hl_profile_shapes(walk->profile, site->caller->name).count &&
           !is_known_direct(walk, site);
}

/* Decides for a call whose host does not refer to any of the callee's units. */
static bool is_inlined(const struct walk *walk, const struct site *site, uint32_t host)
{
    const struct program *program = &module_of(walk->modules, host)->program;
    const struct resolution *resolution = walk->resolution;
    if (site->context && hl_node_was_inlined(site->context))
        return true;
    if (is_matched(resolution, site->callee))
        return program->calls_known && is_known_direct(walk, site);
    struct hl_text name = hl_text_of(resolution->names->items[site->callee]);
    return !hl_names_find(&program->external_names, name) && !is_known_indirect(walk, site);
}

/* A call from the host's cold part is usually the twin of a hot call that was inlined.  But a
   callee that is larger than the host was not, so there the call itself must have been taken for
   cold. */
static bool refers_to(const struct walk *walk, uint32_t host, uint32_t unit)
{
    const struct unit *units = walk->modules->whole->units.items;
    uint32_t cold_part = walk->cold_parts[host];
    return call_graph_has(walk->graph, host, unit) ||
           (cold_part != NO_UNIT && units[unit].size > units[host].size &&
            call_graph_has(walk->graph, cold_part, unit));
}

/* Which of a function's units a call may lead to. */
struct choice {
    uint32_t referrer; /* only those that this unit refers to; or NO_UNIT */
    bool clones;       /* clones too */
    size_t count;      /* how many that leaves */
};

static bool is_chosen(const struct walk *walk, struct choice choice, size_t index)
{
    const struct mapping *mapping = &walk->resolution->mappings.items[index];
    return (choice.clones || !mapping->clone) &&
           (choice.referrer == NO_UNIT || refers_to(walk, choice.referrer, mapping->unit));
}

static struct choice choose(const struct walk *walk, uint32_t name, uint32_t referrer, bool clones)
{
    const uint32_t *first = walk->resolution->first_mapping;
    struct choice choice = {referrer, clones, 0};
    for (size_t i = first[name]; i < first[name + 1]; i++)
        choice.count += is_chosen(walk, choice, i);
    return choice;
}

/* Only direct calls go to a clone, so the function itself is preferred when no caller is known. */
static struct choice choose_blindly(const struct walk *walk, uint32_t name)
{
    struct choice choice = choose(walk, name, NO_UNIT, false);
    return choice.count ? choice : choose(walk, name, NO_UNIT, true);
}

/* ---- One walk ---- */

static void visit(struct walk *walk, const struct hl_node *node, struct instance instance);

static void add_call(struct walk *walk, uint32_t caller, uint32_t callee, double count)
{
    if (caller != NO_UNIT && caller != callee && count > 0 &&
        module_of(walk->modules, caller) == module_of(walk->modules, callee))
        *HL_PUSH(walk->weights.calls) = (struct weighted_call){caller, callee, count};
}

static void follow_inlined(struct walk *walk, const struct site *site, struct instance instance)
{
    struct function *callee = &walk->functions[site->callee];
    if (site->context) {
        visit(walk, site->context, instance);
        return;
    }
    instance.share *= site->count / callee->base_calls;
    if (!callee->base || callee->is_open || instance.share < min_share ||
        instance.depth > MAX_DEPTH)
        return;
    callee->inlined += instance.share;
    callee->is_open = true;
    visit(walk, callee->base, instance);
    callee->is_open = false;
}

static void follow_out_of_line(struct walk *walk, const struct site *site, struct instance from,
                               struct choice choice)
{
    if (!choice.count && site->context)
        visit(walk, site->context, (struct instance){NO_UNIT, from.share, from.depth});
    size_t parts = choice.count && from.share < min_share ? 1 : choice.count;
    for (size_t i = walk->resolution->first_mapping[site->callee], done = 0; done < parts; i++) {
        if (!is_chosen(walk, choice, i))
            continue;
        struct instance to = {walk->resolution->mappings.items[i].unit, from.share / (double)parts,
                              from.depth};
        add_call(walk, from.host, to.host, to.share * site->count);
        if (site->context)
            visit(walk, site->context, to);
        else
            walk->copies[i].calls += to.share * site->count;
        done++;
    }
}

static void follow(struct walk *walk, const struct site *site, struct instance from)
{
    from.depth++;
    struct choice choice = {0};
    if (from.host != NO_UNIT)
        choice = choose(walk, site->callee, from.host, true);
    if (choice.count)
        follow_out_of_line(walk, site, from, choice);
    else if (from.host != NO_UNIT && is_inlined(walk, site, from.host))
        follow_inlined(walk, site, from);
    else
        follow_out_of_line(walk, site, from, choose_blindly(walk, site->callee));
}

/* Returns those calls of a target that no context below `node` accounts for. */
static struct site call_without_context(const struct walk *walk, const struct hl_node *node,
                                        struct hl_location location, const struct hl_target *target)
{
    const struct hl_node *context =
        hl_profile_find_callee(walk->profile, node, location, target->name);
    double count = (double)target->count;
    if (context && context->role != HL_NODE_INLINEE)
        count = fmax(0, count - (double)hl_node_entries(context));
    return (struct site){node, location, hl_name_number(target->name), NULL, count};
}

static void visit(struct walk *walk, const struct hl_node *node, struct instance instance)
{
    double sum = node->counts.count ? 0 : (double)hl_node_entries(node);
    HL_EACH(count, node->counts) {
        sum += (double)count->count;
        HL_EACH(target, count->targets) {
            struct site site = call_without_context(walk, node, count->location, target);
            if (site.count > 0)
                follow(walk, &site, instance);
        }
    }
    if (instance.host != NO_UNIT)
        walk->weights.counts[instance.host] += instance.share * sum;
    HL_EACH(slot, node->callees) {
        const struct hl_node *callee = *slot;
        follow(walk,
               &(struct site){node, callee->site, hl_name_number(callee->name), callee,
                              (double)hl_node_entries(callee)},
               instance);
    }
}

static void visit_base(struct walk *walk, uint32_t name)
{
    const struct resolution *resolution = walk->resolution;
    struct function *function = &walk->functions[name];
    function->is_open = true;
    if (!is_matched(resolution, name) && function->left > 0)
        visit(walk, function->base, (struct instance){NO_UNIT, function->left, 0});
    for (size_t i = resolution->first_mapping[name]; i < resolution->first_mapping[name + 1]; i++)
        if (walk->copies[i].share > 0)
            visit(walk, function->base,
                  (struct instance){resolution->mappings.items[i].unit, walk->copies[i].share, 0});
    function->is_open = false;
}

/* ---- Before, between and after the walks ---- */

/* A function jumps to its cold part, and nothing else refers to that. */
static uint32_t *find_cold_parts(const struct program *whole, const struct call_graph *graph)
{
    uint32_t *cold_parts = HL_NEW(uint32_t, whole->units.count);
    for (size_t unit = 0; unit < whole->units.count; unit++)
        cold_parts[unit] = NO_UNIT;
    HL_EACH(edge, graph->edges) {
        const char *symbol = whole->units.items[edge->callee].symbol;
        if (symbol && strstr(symbol, ".cold"))
            cold_parts[edge->caller] = edge->callee;
    }
    return cold_parts;
}

/* A function that has code of its own may also have callers that the profile does not know, so its
   entries count if they are more than its calls. */
static void find_base_records(struct walk *walk)
{
    const struct hl_node *root = &walk->profile->root;
    for (const struct hl_node *node = hl_node_next(root, root); node;
         node = hl_node_next(node, root))
        HL_EACH(count, node->counts)
            HL_EACH(target, count->targets) {
                struct site site = call_without_context(walk, node, count->location, target);
                walk->functions[site.callee].base_calls += site.count;
            }
    HL_EACH(base, root->callees) {
        uint32_t name = hl_name_number((*base)->name);
        struct function *function = &walk->functions[name];
        function->base = *base;
        if (is_matched(walk->resolution, name))
            function->base_calls = fmax(function->base_calls, (double)hl_node_entries(*base));
    }
}

/* Divides what inlining has left of a base record among the function's units, by their calls. */
static void share_out(struct walk *walk, uint32_t name)
{
    const uint32_t *first = walk->resolution->first_mapping;
    struct function *function = &walk->functions[name];
    function->left = function->inlined > 1 - min_share ? 0 : 1 - function->inlined;
    function->inlined = 0;
    double calls = 0;
    for (size_t i = first[name]; i < first[name + 1]; i++)
        calls += walk->copies[i].calls;
    struct choice choice = choose_blindly(walk, name);
    for (size_t i = first[name]; i < first[name + 1]; i++) {
        struct copy *copy = &walk->copies[i];
        double part =
            calls > 0 ? copy->calls / calls : is_chosen(walk, choice, i) / (double)choice.count;
        *copy = (struct copy){.share = function->left * part};
    }
}

/* GCC may split a function into a head and a part that the head calls.  The profile knows neither,
   so the head's counts are divided by size. */
static void weigh_split_part(struct walk *walk, const struct mapping *part)
{
    const struct resolution *resolution = walk->resolution;
    const struct unit *units = walk->modules->whole->units.items;
    double *counts = walk->weights.counts;
    for (size_t i = resolution->first_mapping[part->name];
         i < resolution->first_mapping[part->name + 1]; i++) {
        uint32_t head = resolution->mappings.items[i].unit;
        if (head == part->unit || !call_graph_has(walk->graph, head, part->unit))
            continue;
        double size = units[part->unit].size,
               moved = counts[head] * size / (size + units[head].size + 1);
        counts[head] -= moved;
        counts[part->unit] += moved;
        add_call(walk, head, part->unit, moved);
    }
}

/* Counts break ties, so that their sum does not depend on the order of the inputs. */
static int compare_calls(const void *left, const void *right)
{
    const struct weighted_call *a = left, *b = right;
    if (a->callee != b->callee)
        return HL_COMPARE(a->callee, b->callee);
    return a->caller != b->caller ? HL_COMPARE(a->caller, b->caller)
                                  : HL_COMPARE(a->count, b->count);
}

static void add_up_calls(struct weights *weights)
{
    HL_SORT(weights->calls, compare_calls);
    size_t kept = 0;
    HL_EACH(call, weights->calls) {
        struct weighted_call *last = kept ? &weights->calls.items[kept - 1] : NULL;
        if (last && last->caller == call->caller && last->callee == call->callee)
            last->count += call->count;
        else
            weights->calls.items[kept++] = *call;
    }
    weights->calls.count = kept;
}

static void finish(struct walk *walk)
{
    const struct program *whole = walk->modules->whole;
    struct weights *weights = &walk->weights;
    /* Of a function that has no record, as one in assembly, only the calls are known. */
    HL_EACH(mapping, walk->resolution->mappings)
        if (!walk->functions[mapping->name].base)
            weights->counts[mapping->unit] +=
                walk->copies[mapping - walk->resolution->mappings.items].calls;
    HL_EACH(mapping, walk->resolution->mappings)
        if (strstr(whole->units.items[mapping->unit].symbol, ".part."))
            weigh_split_part(walk, mapping);
    add_up_calls(weights);
    for (size_t unit = 0; unit < whole->units.count; unit++)
        weights->total += weights->counts[unit];
}

struct weights weigh(const struct modules *modules, const struct call_graph *graph,
                     const struct hl_profile *profile, const struct resolution *resolution)
{
    size_t unit_count = modules->whole->units.count;
    struct walk walk = {modules,
                        graph,
                        profile,
                        resolution,
                        .functions = HL_NEW(struct function, profile->names.count),
                        .copies = HL_NEW(struct copy, resolution->mappings.count),
                        .cold_parts = find_cold_parts(modules->whole, graph),
                        .weights.counts = HL_NEW(double, unit_count)};
    find_base_records(&walk);
    for (unsigned i = 0; i < WALKS; i++) {
        for (uint32_t name = 0; name < profile->names.count; name++)
            share_out(&walk, name);
        memset(walk.weights.counts, 0, unit_count * sizeof *walk.weights.counts);
        walk.weights.calls.count = 0;
        HL_EACH(base, profile->root.callees)
            visit_base(&walk, hl_name_number((*base)->name));
    }
    finish(&walk);
    free(walk.functions);
    free(walk.copies);
    free(walk.cold_parts);
    return walk.weights;
}

void weights_free(struct weights *weights)
{
    free(weights->counts);
    free(weights->calls.items);
}
