/* Loads traces and profiles, and maps their names to units. */
#include "load.h"

#include "formats/file_kind.h"
#include "formats/profile_file.h"
#include "formats/traces_text.h"
#include "namesakes.h"
#include "order_file.h"
#include "summary.h"

#include <stdlib.h>
#include <string.h>

/* Returns how many traces have the label. */
static size_t reweight(struct hl_traces *traces, struct label_weight setting)
{
    size_t count = 0;
    HL_EACH(trace, *traces)
        if (trace->label && hl_text_is(setting.label, trace->label)) {
            trace->weight = setting.weight;
            count++;
        }
    return count;
}

/* Merges equal traces, whatever their labels, into one with the sum of their weights. */
static void fold(struct hl_traces *traces)
{
    HL_EACH(trace, *traces) {
        free(trace->label);
        trace->label = NULL;
    }
    hl_traces_fold(traces);
}

/* Any text that is in none of Hotline's other formats is taken for an order file.  Its path is the
   label of its trace. */
static bool load_file(const struct program *whole, const char *path, struct hl_traces *traces,
                      bool *is_order_file, struct hl_error *error)
{
    struct hl_input input;
    if (!hl_input_open(&input, path, error))
        return false;
    *is_order_file = !hl_traces_detect(&input) && hl_file_kind_of(&input) == HL_FILE_OTHER_TEXT;
    bool ok = *is_order_file ? read_order_file(whole, &input, path, traces, error)
                             : hl_traces_read(traces, &input, error);
    hl_input_close(&input);
    return ok;
}

/* Rewrites the traces to units of the whole. */
static bool prepare(const struct options *options, const path_list *paths, const char *kind,
                    const struct modules *modules, const struct call_graph *graph,
                    struct hl_traces *traces, struct hl_error *error)
{
    if (!traces->names.count)
        return hl_fail(error, "ldgen: the traces name no function");
    HL_EACH(setting, options->weights)
        if (!reweight(traces, *setting) && paths == &options->traces)
            return hl_fail(error, "ldgen: no trace has the label '%.*s'; 'hotline show' lists them",
                           HL_TEXT_ARGUMENTS(setting->label));
    fold(traces);

    struct resolution resolution = resolve(modules->whole, &traces->names);
    resolve_traces(modules->whole, &resolution, traces);
    drop_idle_namesakes(modules, graph, &resolution, traces);
    bool matched = report_matching(&resolution, kind);
    resolution_free(&resolution);
    hl_names_free(&traces->names);
    if (!matched)
        return hl_fail(error, "ldgen: no %s name was found; are these the program's traces?", kind);
    return traces->count || hl_fail(error, "ldgen: every trace of this program has weight 0");
}

/* Moves the traces' units to their modules.  A module gets no trace of a run that did not use it.
 */
static void split(const struct modules *modules, struct hl_traces *traces,
                  struct hl_traces *by_module)
{
    HL_EACH(trace, *traces) {
        HL_EACH(module, *modules) {
            unit_list units = module_select(module, trace->functions.items, trace->functions.count);
            if (units.count)
                *HL_PUSH(by_module[module - modules->items]) =
                    (struct hl_trace){trace->weight, NULL, {units.items, units.count}};
        }
        hl_trace_free(trace);
    }
    traces->count = 0;
}

bool load_traces(const struct options *options, const path_list *paths, const char *kind,
                 const struct modules *modules, const struct call_graph *graph,
                 struct loaded_traces *result, struct hl_error *error)
{
    *result =
        (struct loaded_traces){HL_NEW(struct hl_traces, modules->count), modules->count, false};
    struct hl_traces traces = {0};
    bool ok = true;
    HL_EACH(path, *paths)
        ok = ok && load_file(modules->whole, *path, &traces, &result->is_one_order, error);
    result->is_one_order &= paths->count == 1;
    ok = ok && (!paths->count || prepare(options, paths, kind, modules, graph, &traces, error));
    if (ok)
        split(modules, &traces, result->by_module);
    hl_traces_free(&traces);
    return ok;
}

void loaded_traces_free(struct loaded_traces *traces)
{
    for (size_t i = 0; i < traces->module_count; i++)
        hl_traces_free(&traces->by_module[i]);
    free(traces->by_module);
}

/* Fills `names` in the order of `hashes`, replacing each GUID of one of the program's functions by
   that function's identity. */
static void unhash(const struct program *program, const struct hl_names *hashes,
                   struct hl_names *names)
{
    struct hl_text *known = HL_NEW(struct hl_text, hashes->count);
    HL_EACH(definition, program->definitions) {
        struct hl_text function = source_function(definition->identity);
        char *hash = hl_format("%ju", (uintmax_t)hl_guid(function));
        const char *found = hl_names_find(hashes, hl_text_of(hash));
        if (found && !hl_names_find(hashes, function))
            known[hl_name_number(found)] = function;
        free(hash);
    }
    for (size_t i = 0; i < hashes->count; i++)
        hl_names_add(names, known[i].length ? known[i] : hl_text_of(hashes->items[i]));
    free(known);
}

bool load_profile(const char *path, const struct modules *modules, const struct call_graph *graph,
                  struct weights *result, struct hl_error *error)
{
    struct hl_profile *profile = hl_profile_load(path, NULL, error);
    if (!profile)
        return false;
    struct hl_names unhashed = {0};
    if (profile->hashed_names)
        unhash(modules->whole, &profile->names, &unhashed);
    struct resolution resolution =
        resolve(modules->whole, profile->hashed_names ? &unhashed : &profile->names);
    classify_unmatched(&resolution);
    bool matched = report_matching(&resolution, "profiled");
    if (matched) {
        *result = weigh(modules, graph, profile, &resolution);
        report_coverage(result->total, (double)profile->summary.total);
    }
    resolution_free(&resolution);
    hl_names_free(&unhashed);
    hl_profile_free(profile);
    return matched ||
           hl_fail(error, "ldgen: no profiled name was found; is this the program's profile?");
}
