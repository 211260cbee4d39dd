/* Binds the references of each module as the static and the dynamic linker would.

   A symbol that a module defines and does not export is that module's own, and so is any symbol
   that an executable defines.  Every other symbol is looked for in the executable and then in the
   libraries, in the order in which they were given, and the first that exports it has it.  So if
   the executable and a library both define f with default visibility, the library's calls of f go
   to the executable, and the library's own f never runs. */
#include "call_graph.h"

#include <stdlib.h>

static const struct external *definition_in(const struct module *module, const char *name)
{
    const char *found = hl_names_find(&module->program.external_names, hl_text_of(name));
    const struct external *external =
        found ? &module->program.externals.items[hl_name_number(found)] : NULL;
    return external && external->unit != NO_UNIT ? external : NULL;
}

/* Objects do not say what they will be linked into, so `main` is taken for the sign.  A linked
   executable does not export that, but nor does it look up what it defines itself. */
static bool is_executable(const struct module *module)
{
    HL_EACH(definition, module->program.definitions)
        if (hl_text_is(hl_text_of(definition->identity), "main"))
            return true;
    return false;
}

/* The modules, in the order in which a symbol is looked for. */
struct scope {
    HL_ARRAY(const struct module *) modules;
    bool *is_executable; /* by the module's number */
};

static struct scope scope_of(const struct modules *modules)
{
    struct scope scope = {.is_executable = HL_NEW(bool, modules->count)};
    for (size_t i = 0; i < modules->count; i++)
        if ((scope.is_executable[i] = is_executable(&modules->items[i])))
            *HL_PUSH(scope.modules) = &modules->items[i];
    for (size_t i = 0; i < modules->count; i++)
        if (!scope.is_executable[i])
            *HL_PUSH(scope.modules) = &modules->items[i];
    return scope;
}

static uint32_t look_up(const struct scope *scope, const char *name)
{
    HL_EACH(module, scope->modules) {
        const struct external *definition = definition_in(*module, name);
        if (definition && definition->is_exported)
            return (*module)->first_unit + definition->unit;
    }
    return NO_UNIT;
}

static void add_edges(struct call_graph *graph, const struct modules *modules,
                      const struct scope *scope, const struct module *module)
{
    const struct program *program = &module->program;
    uint32_t *bound = HL_NEW(uint32_t, program->externals.count);
    for (size_t i = 0; i < program->externals.count; i++) {
        const struct external *own = &program->externals.items[i];
        bool is_final =
            !own->is_exported || own->is_protected || scope->is_executable[module - modules->items];
        bound[i] = own->unit != NO_UNIT && is_final
                       ? module->first_unit + own->unit
                       : look_up(scope, program->external_names.items[i]);
    }
    HL_EACH(reference, program->references) {
        uint32_t callee =
            reference->external ? bound[reference->target] : module->first_unit + reference->target;
        if (callee != NO_UNIT && !modules->whole->units.items[callee].data)
            *HL_PUSH(graph->edges) =
                (struct call_edge){module->first_unit + reference->code, callee};
    }
    free(bound);
}

static int compare_edges(const void *left, const void *right)
{
    const struct call_edge *a = left, *b = right;
    return a->caller != b->caller ? HL_COMPARE(a->caller, b->caller)
                                  : HL_COMPARE(a->callee, b->callee);
}

struct call_graph call_graph_of(const struct modules *modules)
{
    size_t unit_count = modules->whole->units.count;
    struct call_graph graph = {.first_edge = HL_NEW(uint32_t, unit_count + 1)};
    struct scope scope = scope_of(modules);
    HL_EACH(module, *modules)
        if (module->program.calls_known)
            add_edges(&graph, modules, &scope, module);
    free(scope.modules.items);
    free(scope.is_executable);

    HL_SORT(graph.edges, compare_edges);
    HL_EACH(edge, graph.edges)
        graph.first_edge[edge->caller + 1]++;
    for (size_t unit = 0; unit < unit_count; unit++)
        graph.first_edge[unit + 1] += graph.first_edge[unit];
    return graph;
}

void call_graph_free(struct call_graph *graph)
{
    free(graph->edges.items);
    free(graph->first_edge);
}

bool call_graph_has(const struct call_graph *graph, uint32_t caller, uint32_t callee)
{
    size_t first = graph->first_edge[caller], count = graph->first_edge[caller + 1] - first;
    return count && bsearch(&(struct call_edge){caller, callee}, graph->edges.items + first, count,
                            sizeof *graph->edges.items, compare_edges);
}
