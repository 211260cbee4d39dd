/* Orders read-only data by the code that refers to it.

   Replacing each function in a trace by the data that its relocations refer to gives a trace of
   data, which is ordered just as code is.  For example, if f refers to x and y, and g to y and z,
   the trace f, g implies the trace x, y, z. */
#include "order.h"

#include <stdlib.h>

/* Data of this size or more is not moved.  It is mostly tables of which an execution reads little,
   and it would only separate the small pieces from each other. */
enum { MAX_DATA_SIZE = 64 * 1024 };

struct finder {
    const struct program *program;
    /* By unit of code, the index of its first reference plus one.  The others follow that one. */
    uint32_t *first_reference;
    /* by unit of data: the number of the last list that it was put in */
    uint32_t *last_list;
};

static void append_data(const struct finder *finder, uint32_t code, uint32_t list_number,
                        unit_list *list)
{
    const struct program *program = finder->program;
    for (size_t i = finder->first_reference[code]; i && i <= program->references.count; i++) {
        struct reference reference = program->references.items[i - 1];
        if (reference.code != code)
            break;
        uint32_t data =
            reference.external ? program->externals.items[reference.target].unit : reference.target;
        if (data != NO_UNIT && program->units.items[data].data &&
            finder->last_list[data] != list_number &&
            program->units.items[data].size < MAX_DATA_SIZE) {
            finder->last_list[data] = list_number;
            *HL_PUSH(*list) = data;
        }
    }
}

static struct hl_traces trace_data(const struct finder *finder, const struct hl_traces *traces)
{
    struct hl_traces implied = {0};
    HL_EACH(trace, *traces) {
        unit_list data = {0};
        HL_EACH(code, trace->functions)
            append_data(finder, *code, trace - traces->items + 1, &data);
        if (data.count)
            *HL_PUSH(implied) = (struct hl_trace){trace->weight, NULL, {data.items, data.count}};
    }
    return implied;
}

void order_data(const struct program *program, const struct hl_traces *traces,
                const unit_list *code, const struct partition_settings *settings, unit_list *order)
{
    struct finder finder = {program, HL_NEW(uint32_t, program->units.count),
                            HL_NEW(uint32_t, program->units.count)};
    for (size_t i = program->references.count; i; i--)
        finder.first_reference[program->references.items[i - 1].code] = i;

    struct hl_traces implied = trace_data(&finder, traces);
    if (implied.count)
        order_by_traces(program, &implied, settings, order);
    hl_traces_free(&implied);

    /* Code that was placed by a profile has no trace.  Its data follows in the order of the
       code. */
    const uint32_t final_list = traces->count + 1;
    HL_EACH(data, *order)
        finder.last_list[*data] = final_list;
    HL_EACH(unit, *code)
        append_data(&finder, *unit, final_list, order);
    free(finder.first_reference);
    free(finder.last_list);
}
