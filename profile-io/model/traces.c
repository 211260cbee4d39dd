/* A set of traces, and the canonical order that makes results independent of how it was read. */
#include "model/traces.h"

#include <stdlib.h>
#include <string.h>

struct hl_trace *hl_traces_add(struct hl_traces *traces, uint64_t weight, const char *label)
{
    struct hl_trace *trace = HL_PUSH(*traces);
    trace->weight = weight;
    trace->label = label && *label ? hl_copy_text(label, strlen(label)) : NULL;
    traces->seen += traces->seen != UINT64_MAX;
    return trace;
}

void hl_trace_append(struct hl_traces *traces, struct hl_trace *trace, struct hl_text function)
{
    uint32_t number = hl_name_number(hl_names_add(&traces->names, function));
    *HL_PUSH(trace->functions) = number;
}

void hl_trace_free(struct hl_trace *trace)
{
    free(trace->label);
    free(trace->functions.items);
}

void hl_traces_free(struct hl_traces *traces)
{
    HL_EACH(trace, *traces)
        hl_trace_free(trace);
    free(traces->items);
    hl_names_free(&traces->names);
    *traces = (struct hl_traces){0};
}

void hl_traces_scale(struct hl_traces *traces, size_t first, uint64_t factor)
{
    for (size_t i = first; i < traces->count; i++)
        if (__builtin_mul_overflow(traces->items[i].weight, factor, &traces->items[i].weight))
            traces->items[i].weight = UINT64_MAX;
}

static int compare_content(const struct hl_trace *a, const struct hl_trace *b,
                           const struct hl_names *names)
{
    int order = strcmp(a->label ? a->label : "", b->label ? b->label : "");
    for (size_t i = 0; !order && i < a->functions.count && i < b->functions.count; i++) {
        uint32_t left = a->functions.items[i], right = b->functions.items[i];
        if (left != right)
            order = strcmp(names->items[left], names->items[right]);
    }
    return order ? order : HL_COMPARE(a->functions.count, b->functions.count);
}

static int compare_traces(const void *left, const void *right, void *names)
{
    const struct hl_trace *a = left, *b = right;
    int order = compare_content(a, b, names);
    return order ? order : HL_COMPARE(b->weight, a->weight);
}

void hl_traces_sort(struct hl_traces *traces)
{
    if (traces->count)
        qsort_r(traces->items, traces->count, sizeof *traces->items, compare_traces,
                &traces->names);
}

void hl_traces_fold(struct hl_traces *traces)
{
    hl_traces_sort(traces);
    size_t kept = 0;
    HL_EACH(trace, *traces) {
        struct hl_trace *last = kept ? &traces->items[kept - 1] : NULL;
        if (!last || compare_content(last, trace, &traces->names) != 0) {
            traces->items[kept++] = *trace;
            continue;
        }
        if (__builtin_add_overflow(last->weight, trace->weight, &last->weight))
            last->weight = UINT64_MAX;
        hl_trace_free(trace);
    }
    traces->count = kept;
}
