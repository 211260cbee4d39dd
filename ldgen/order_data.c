/* Orders read-only data.  A trace of code implies a trace of the data that the code refers to, and
   that is ordered just as code is. */
#include "order.h"

#include <stdlib.h>

/* Data from this size up is left alone.  It is mostly tables of which a run reads little, and they
   would only keep the small pieces apart. */
enum { MAX_DATA_SIZE = 64 * 1024 };

struct finder {
    const struct program *program;
    uint32_t *first_reference; /* by unit of code, plus one; its others follow */
    uint32_t *stamps;          /* by unit of data: the last list that it was put in */
};

static void append_data(const struct finder *finder, uint32_t code, uint32_t stamp, unit_list *list)
{
    const struct program *program = finder->program;
    for (size_t i = finder->first_reference[code]; i && i <= program->references.count; i++) {
        struct reference reference = program->references.items[i - 1];
        if (reference.code != code)
            break;
        uint32_t data =
            reference.external ? program->external_data.items[reference.target] : reference.target;
        if (data != NO_UNIT && finder->stamps[data] != stamp &&
            program->units.items[data].size < MAX_DATA_SIZE) {
            finder->stamps[data] = stamp;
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

    /* What only a profile placed has its data in the same order. */
    const uint32_t last_stamp = traces->count + 1;
    HL_EACH(data, *order)
        finder.stamps[*data] = last_stamp;
    HL_EACH(unit, *code)
        append_data(&finder, *unit, last_stamp, order);
    free(finder.first_reference);
    free(finder.stamps);
}
