/* Contexts form a tree that grows from each function outwards, through its callers.  Every event
   adds its weight along its whole stack, and then falls back towards the root until it finds a
   context that is heavy enough.  Cold contexts are thus folded before a profile is built for them.

   A stack is not always the truth.  A tail call leaves no frame, and neither does a function
   without a frame pointer.  So each frame is checked against where its call is known to go.  One
   missing tail call is put back if only one fits; otherwise the context ends there. */
#include "convert/contexts.h"

#include "binary/instructions.h"
#include "support/addresses.h"
#include "support/numbering.h"

#include <stdlib.h>

/* Bounds on the search for a call's instruction, and for the scope that a part was split from. */
enum { LONGEST_INSTRUCTION = 15, MAX_POINTS_BACK = 64 };

/* Fewer records than this say nothing of how a function behaves. */
enum { MIN_CONTEXT_RECORDS = 16 };

/* A call that was seen.  They are sorted by callee, then source. */
struct call {
    uint64_t callee; /* the symbol's address */
    uint64_t source;
};

struct builder {
    const struct hl_object *object;
    const struct hl_code_map *map;
    HL_ARRAY(struct call) calls, tail_calls;
    struct hl_calling_contexts contexts;
    struct hl_numbering *numbers;
};

static int compare_calls(const void *left, const void *right)
{
    const struct call *a = left, *b = right;
    return a->callee != b->callee ? HL_COMPARE(a->callee, b->callee)
                                  : HL_COMPARE(a->source, b->source);
}

static void collect_calls(struct builder *builder, const struct hl_activity *activity)
{
    struct hl_numbering *seen = NULL;
    HL_EACH(event, *activity) {
        if (!event->callee || !event->symbol)
            continue;
        struct call call = {event->callee->address, event->first};
        if (hl_number(&seen, (struct hl_key){{call.callee, call.source}}) < builder->calls.count)
            continue;
        *HL_PUSH(builder->calls) = call;
        if (hl_instruction_at(builder->map->binary, call.source).kind == HL_INSTRUCTION_JUMP)
            *HL_PUSH(builder->tail_calls) = call;
    }
    hl_numbering_free(seen);
    HL_SORT(builder->calls, compare_calls);
    HL_SORT(builder->tail_calls, compare_calls);
}

/* The call that returns to `address`.  It is one that has a probe, or else a direct one. */
static struct hl_instruction call_before(const struct hl_code_map *map, uint64_t address)
{
    enum { DIRECT_CALL_LENGTH = 5 };
    for (size_t i = HL_COUNT_BELOW(map->points, address);
         i-- && address - map->points.items[i].address <= LONGEST_INSTRUCTION;) {
        const struct hl_point *point = &map->points.items[i];
        if (!point->may_call)
            continue;
        struct hl_instruction call = hl_instruction_at(map->binary, point->address);
        if (call.next == address)
            return call;
    }
    struct hl_instruction call = hl_instruction_at(map->binary, address - DIRECT_CALL_LENGTH);
    if (call.next != address || !hl_symbols_find(&map->symbols, call.target))
        call.kind = HL_INSTRUCTION_INVALID;
    return call;
}

/* The symbol that a direct call or jump goes to, unless it goes through the linker's stubs. */
static const struct hl_symbol *direct_callee(const struct builder *builder,
                                             const struct hl_instruction *call)
{
    return hl_symbols_find(&builder->map->symbols, call->target);
}

static bool is_known_to_reach(const struct builder *builder, const struct hl_instruction *call,
                              const struct hl_symbol *symbol)
{
    const struct hl_symbol *callee = direct_callee(builder, call);
    if (callee)
        return callee->identity == symbol->identity;
    struct call key = {symbol->address, call->address};
    return builder->calls.count &&
           bsearch(&key, builder->calls.items, builder->calls.count, sizeof key, compare_calls);
}

/* The one tail call by which `call` can have come to `symbol`, or 0. */
static uint64_t find_tail_call(const struct builder *builder, const struct hl_instruction *call,
                               const struct hl_symbol *symbol)
{
    uint64_t found = 0;
    size_t end = HL_COUNT_UP_TO(builder->tail_calls, symbol->address);
    for (size_t i = HL_COUNT_BELOW(builder->tail_calls, symbol->address); i < end; i++) {
        uint64_t source = builder->tail_calls.items[i].source;
        if (!is_known_to_reach(builder, call, hl_symbols_find(&builder->map->symbols, source)))
            continue;
        if (found)
            return 0;
        found = source;
    }
    return found;
}

/* GCC's call to "f.part.0" has no probe.  It continues the body of f that comes last before it. */
static uint32_t scope_continued_at(const struct hl_code_map *map, uint64_t address,
                                   const struct hl_symbol *caller, const struct hl_symbol *part)
{
    const char *function = hl_code_map_function(map, part);
    size_t i = HL_COUNT_UP_TO(map->points, address);
    for (int left = MAX_POINTS_BACK;
         left-- && i-- && map->points.items[i].address >= caller->address;)
        for (uint32_t scope = map->points.items[i].scope; scope != HL_NO_SCOPE;
             scope = map->scopes.items[scope].parent)
            if (map->scopes.items[scope].function == function)
                return scope;
    return HL_NO_SCOPE;
}

/* A walk from a function out through its callers. */
struct walk {
    uint32_t context;
    const struct hl_symbol *symbol; /* the outermost so far */
    unsigned steps;
};

static uint32_t add_context(struct builder *builder, struct hl_calling_context context)
{
    struct hl_key key = {{context.inner, context.scope, context.probe}};
    size_t number = hl_number(&builder->numbers, key);
    if (number == builder->contexts.count)
        *HL_PUSH(builder->contexts) = context;
    return number;
}

static bool step_to_caller(struct builder *builder, struct walk *walk, uint64_t address)
{
    const struct hl_code_map *map = builder->map;
    const struct hl_symbol *caller = hl_symbols_find(&map->symbols, address);
    if (!caller || walk->steps++ == HL_MAX_CALLERS)
        return false;
    const struct hl_point *point = hl_code_map_call(map, address);
    struct hl_calling_context context = {.inner = walk->context, .scope = HL_NO_SCOPE};
    if (point) {
        context.scope = point->scope;
        context.probe = point->offset;
    } else if (hl_symbol_is_fragment(walk->symbol)) {
        context.scope = scope_continued_at(map, address, caller, walk->symbol);
    }
    if (context.scope == HL_NO_SCOPE)
        return false;
    if (point || map->scopes.items[context.scope].parent != HL_NO_SCOPE)
        walk->context = add_context(builder, context);
    walk->symbol = caller;
    return true;
}

/* Frame pointers give the address that a call returns to, perf's DWARF unwinder the byte before it,
   and the processor's own call stack (--call-graph lbr) the call itself.  Where two calls follow
   each other, the one that is known to lead to `callee` is meant. */
static struct hl_instruction call_of_frame(const struct builder *builder, uint64_t address,
                                           const struct hl_symbol *callee)
{
    const struct hl_code_map *map = builder->map;
    struct hl_instruction call = call_before(map, address);
    if (call.kind != HL_INSTRUCTION_CALL)
        call = call_before(map, address + 1);
    bool is_call = call.kind == HL_INSTRUCTION_CALL;
    if ((is_call && is_known_to_reach(builder, &call, callee)) || !hl_code_map_call(map, address))
        return call;
    struct hl_instruction next = hl_instruction_at(map->binary, address);
    return is_call && !is_known_to_reach(builder, &next, callee) ? call : next;
}

static bool step_through_frame(struct builder *builder, struct walk *walk, uint64_t frame)
{
    struct hl_instruction call = call_of_frame(builder, frame, walk->symbol);
    if (call.kind != HL_INSTRUCTION_CALL)
        return false;
    if (!is_known_to_reach(builder, &call, walk->symbol)) {
        uint64_t tail_call = find_tail_call(builder, &call, walk->symbol);
        if (tail_call ? !step_to_caller(builder, walk, tail_call) : !!direct_callee(builder, &call))
            return false;
    }
    return step_to_caller(builder, walk, call.address);
}

static uint32_t longest_context(struct builder *builder, const struct hl_symbol *symbol,
                                hl_stack stack)
{
    const char *function = symbol ? hl_code_map_function(builder->map, symbol) : NULL;
    if (!function)
        return HL_NO_CONTEXT;
    /* The name's number only keeps functions apart; the scope of a lone function is not used. */
    struct hl_calling_context alone = {.inner = HL_NO_CONTEXT, .scope = hl_name_number(function)};
    struct walk walk = {add_context(builder, alone), symbol, 0};
    while (
        stack != HL_NO_STACK &&
        step_through_frame(builder, &walk, builder->object->frames.items[stack - 1].return_address))
        stack = hl_object_pop(builder->object, stack);
    return walk.context;
}

static int by_symbol_and_stack(const void *left, const void *right)
{
    const struct hl_event *a = left, *b = right;
    return a->symbol != b->symbol ? HL_COMPARE((uintptr_t)a->symbol, (uintptr_t)b->symbol)
                                  : HL_COMPARE(a->stack, b->stack);
}

/* A part is no use without the body that it continues, so that step is kept however cold. */
static bool is_kept(const struct hl_calling_context *context, uint64_t all_records)
{
    return context->inner == HL_NO_CONTEXT || context->probe == 0 ||
           (context->records >= MIN_CONTEXT_RECORDS &&
            context->records >= all_records / HL_CONTEXT_SHARE);
}

static void fold_cold_contexts(struct hl_calling_contexts contexts, struct hl_activity *activity)
{
    HL_EACH(event, *activity)
        for (uint32_t i = event->context; i != HL_NO_CONTEXT; i = contexts.items[i].inner)
            contexts.items[i].records =
                hl_saturating_add(contexts.items[i].records, event->records);
    HL_EACH(event, *activity)
        for (uint32_t i = event->context; i != HL_NO_CONTEXT; i = contexts.items[i].inner)
            if (!is_kept(&contexts.items[i], activity->records))
                event->context = contexts.items[i].inner;
}

struct hl_calling_contexts hl_assign_contexts(struct hl_activity *activity,
                                              const struct hl_object *object,
                                              const struct hl_code_map *map, bool use_stacks)
{
    struct builder builder = {.object = object, .map = map};
    if (use_stacks)
        collect_calls(&builder, activity);
    HL_SORT(*activity, by_symbol_and_stack);
    HL_EACH(event, *activity) {
        if (event > activity->items && by_symbol_and_stack(event - 1, event) == 0)
            event->context = event[-1].context;
        else
            event->context =
                longest_context(&builder, event->symbol, use_stacks ? event->stack : HL_NO_STACK);
    }
    fold_cold_contexts(builder.contexts, activity);
    free(builder.calls.items);
    free(builder.tail_calls.items);
    hl_numbering_free(builder.numbers);
    return builder.contexts;
}
