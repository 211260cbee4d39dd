/* What ran, as conversion counts it: straight runs, each within one function, and calls.  Branch
   records give these directly.  From plain samples they are estimated. */
#ifndef HOTLINE_CONVERT_ACTIVITY_H
#define HOTLINE_CONVERT_ACTIVITY_H

#include "binary/symbols.h"
#include "model/branches.h"

/* What one plain sample adds to the count of a machine block that is one instruction long. */
enum { HL_SAMPLE_WEIGHT = 16 };

struct hl_event {
    uint64_t first, last;           /* the instructions that ran; for a call, the one that calls */
    const struct hl_symbol *symbol; /* holds them; NULL for a call from elsewhere */
    const struct hl_symbol *callee; /* NULL for a run */
    uint64_t count;
    uint64_t records; /* how many records or samples a run stands for */
    hl_stack stack;
    uint32_t context; /* see contexts.h */
};

struct hl_activity {
    struct hl_event *items;
    size_t count;
    uint64_t records; /* all that were read, whether or not they made an event */
};

/* The caller frees `items`. */
struct hl_activity hl_activity_of(const struct hl_object *object, const struct hl_binary *binary,
                                  const struct hl_symbols *symbols);

#endif
