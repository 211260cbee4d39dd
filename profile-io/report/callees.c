/* A callee is the program's if it has code in the same binary as its caller.  In a binary
   with probes that means that it has probes too, which sets apart static libraries and assembly.

   If the caller's binary is not given, the callee is the program's if the profile has counts for it
   or the remarks show its body.  A hot callee that has no counts must be a library's, since
   recordings leave out the system's libraries. */
#include "report/callees.h"

#include "analysis/matching.h"

#include <stdlib.h>

struct hl_callees {
    const struct hl_report_inputs *inputs;
    struct hl_matcher **compiled; /* by binary */
    struct hl_matcher *seen;      /* in the profile or the remarks */
};

static struct hl_matcher *compiled_into(const struct hl_code_map *map)
{
    struct hl_matcher *functions = hl_matcher_new();
    HL_EACH(symbol, map->symbols)
        if (!map->descriptions.count || hl_code_map_function(map, symbol))
            hl_matcher_add(functions, hl_text_of(symbol->identity), 0);
    return functions;
}

static void add_records(struct hl_matcher *seen, const struct hl_node *root)
{
    for (const struct hl_node *node = root; (node = hl_node_next(node, root));)
        hl_matcher_add(seen, hl_text_of(node->name), 0);
}

struct hl_callees *hl_callees_new(const struct hl_report_inputs *inputs)
{
    struct hl_callees *callees = HL_NEW(struct hl_callees, 1);
    *callees = (struct hl_callees){inputs, HL_NEW(struct hl_matcher *, inputs->binaries.count),
                                   hl_matcher_new()};
    for (size_t i = 0; i < inputs->binaries.count; i++)
        callees->compiled[i] = compiled_into(&inputs->binaries.items[i].map);
    if (inputs->profile)
        add_records(callees->seen, &inputs->profile->root);
    HL_EACH(remark, *inputs->remarks) {
        hl_matcher_add(callees->seen, hl_text_of(remark->context.items->function), 0);
        if (remark->inlined)
            hl_matcher_add(callees->seen, hl_text_of(remark->callee), 0);
    }
    return callees;
}

void hl_callees_free(struct hl_callees *callees)
{
    for (size_t i = 0; i < callees->inputs->binaries.count; i++)
        hl_matcher_free(callees->compiled[i]);
    hl_matcher_free(callees->seen);
    free(callees->compiled);
    free(callees);
}

static bool has(const struct hl_matcher *functions, const char *name)
{
    size_t unused;
    return hl_matcher_find(functions, hl_text_of(name), &unused) != HL_MATCH_NONE;
}

enum hl_callee_home hl_callee_home(const struct hl_callees *callees, const struct hl_remark *remark)
{
    const struct hl_report_inputs *inputs = callees->inputs;
    bool has_callers_binary = false;
    for (size_t i = 0; i < inputs->binaries.count; i++)
        if (has(callees->compiled[i], remark->caller)) {
            if (has(callees->compiled[i], remark->callee))
                return HL_CALLEE_IN_PROGRAM;
            has_callers_binary = true;
        }
    if (!has_callers_binary && has(callees->seen, remark->callee))
        return HL_CALLEE_IN_PROGRAM;
    return inputs->binaries.count || (inputs->profile && !inputs->profile->hashed_names)
               ? HL_CALLEE_IN_LIBRARY
               : HL_CALLEE_UNKNOWN;
}
