/* A callee is the program's if it has code in the same binary as its caller.  In a binary
   with probes that means that it has probes too, which sets apart static libraries and assembly.

   If the caller's binary is not given, the callee is the program's if the profile has counts for it
   or the remarks show its body.  A hot callee that has no counts must be a library's, since
   recordings leave out the system's libraries.  That holds only for a profile that has the caller.

   A call need not name the symbol that has the code: it may name a constructor's other variant, or
   a function with target_clones, whose bodies are "f.avx2" and "f.default". */
#include "report/callees.h"

#include "analysis/matching.h"

#include <stdlib.h>
#include <string.h>

struct hl_callees {
    const struct hl_report_inputs *inputs;
    struct hl_matcher **compiled; /* by binary */
    struct hl_matcher *profiled;
    struct hl_matcher *remarked; /* those whose body the remarks show */
};

/* One name for all the symbols of a function in the source.  The caller frees it. */
static char *key_of(const char *identity)
{
    char *name = hl_source_function(identity);
    struct hl_text path = hl_identity_path(hl_text_of(identity));
    char *key = hl_format("%.*s%s%.*s", HL_TEXT_ARGUMENTS(path), path.length ? ";" : "",
                          (int)strcspn(name, "."), name);
    free(name);
    return key;
}

static void add(struct hl_matcher *functions, const char *identity)
{
    char *key = key_of(identity);
    hl_matcher_add(functions, hl_text_of(key), 0);
    free(key);
}

static bool has(const struct hl_matcher *functions, const char *identity)
{
    char *key = key_of(identity);
    size_t unused;
    bool found = hl_matcher_find(functions, hl_text_of(key), &unused) != HL_MATCH_NONE;
    free(key);
    return found;
}

/* Every program has a main, so that shows nothing, unless the remarks have no other caller. */
static bool is_of_remarks(const struct hl_matcher *functions, const struct hl_remarks *remarks)
{
    bool has_other_caller = false;
    HL_EACH(remark, *remarks)
        if (!hl_text_is(hl_bare_name(hl_text_of(remark->caller)), "main")) {
            if (has(functions, remark->caller))
                return true;
            has_other_caller = true;
        }
    return !has_other_caller;
}

/* Empty if the binary cannot show that a function is not the program's. */
static struct hl_matcher *compiled_into(const struct hl_code_map *map,
                                        const struct hl_remarks *remarks)
{
    struct hl_matcher *functions = hl_matcher_new();
    HL_EACH(symbol, map->symbols)
        if (!map->descriptions.count || hl_code_map_function(map, symbol))
            add(functions, symbol->identity);
    if (hl_binary_with_section(map->binary, ".symtab") && is_of_remarks(functions, remarks))
        return functions;
    hl_matcher_free(functions);
    return hl_matcher_new();
}

static void add_records(struct hl_matcher *profiled, const struct hl_node *root)
{
    for (const struct hl_node *node = root; (node = hl_node_next(node, root));)
        add(profiled, node->name);
}

struct hl_callees *hl_callees_new(const struct hl_report_inputs *inputs)
{
    struct hl_callees *callees = HL_NEW(struct hl_callees, 1);
    *callees = (struct hl_callees){inputs, HL_NEW(struct hl_matcher *, inputs->binaries.count),
                                   hl_matcher_new(), hl_matcher_new()};
    for (size_t i = 0; i < inputs->binaries.count; i++)
        callees->compiled[i] = compiled_into(&inputs->binaries.items[i].map, inputs->remarks);
    if (inputs->profile)
        add_records(callees->profiled, &inputs->profile->root);
    HL_EACH(remark, *inputs->remarks) {
        add(callees->remarked, remark->context.items->function);
        if (remark->inlined)
            add(callees->remarked, remark->callee);
    }
    return callees;
}

void hl_callees_free(struct hl_callees *callees)
{
    for (size_t i = 0; i < callees->inputs->binaries.count; i++)
        hl_matcher_free(callees->compiled[i]);
    hl_matcher_free(callees->remarked);
    hl_matcher_free(callees->profiled);
    free(callees->compiled);
    free(callees);
}

enum hl_callee_home hl_callee_home(const struct hl_callees *callees, const struct hl_remark *remark)
{
    bool has_callers_binary = false;
    for (size_t i = 0; i < callees->inputs->binaries.count; i++)
        if (has(callees->compiled[i], remark->caller)) {
            if (has(callees->compiled[i], remark->callee))
                return HL_CALLEE_IN_PROGRAM;
            has_callers_binary = true;
        }
    if (has_callers_binary)
        return HL_CALLEE_IN_LIBRARY;
    if (has(callees->profiled, remark->callee) || has(callees->remarked, remark->callee))
        return HL_CALLEE_IN_PROGRAM;
    bool never_ran = remark->has_count && !remark->count;
    return !never_ran && has(callees->profiled, remark->context.items->function)
               ? HL_CALLEE_IN_LIBRARY
               : HL_CALLEE_UNKNOWN;
}
