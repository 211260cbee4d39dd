/* The first step of conversion: turns an object's records into a list of events.  An event is
   a range of instructions that ran in sequence within one function, a call, or an observation.
   Branch records give the first two directly.  From plain samples, which have only an address, they
   are estimated. */
#ifndef HOTLINE_CONVERT_ACTIVITY_H
#define HOTLINE_CONVERT_ACTIVITY_H

#include "binary/symbols.h"
#include "model/branches.h"

/* What one plain sample adds to the count of a machine block of one instruction.  A longer block
   gets proportionally less. */
enum { HL_SAMPLE_WEIGHT = 16 };

#define HL_NO_BRANCH UINT32_MAX

struct hl_event {
    /* the range's first and last instruction; for a call, the call */
    uint64_t first, last;
    /* the symbol that contains them; NULL for a call from elsewhere */
    const struct hl_symbol *symbol;
    const struct hl_symbol *callee; /* NULL for a range */
    uint64_t count;
    uint64_t records; /* how many branch records or plain samples a range stands for */
    hl_stack stack;
    uint32_t context; /* see contexts.h */
    uint32_t branch;  /* the number of its branch record; HL_NO_BRANCH if from plain samples */
    const struct hl_observation *observation; /* NULL for the other kinds */
};

struct hl_activity {
    struct hl_event *items;
    size_t count;
    uint64_t records; /* all that were read, including those that gave no event */

    /* Of those that gave none. */
    uint64_t in_plt, without_symbol, across_symbols;
};

/* Uses the object's branch records if they hold any range, and otherwise its plain samples.  The
   events point into `symbols`.  The caller frees `items`. */
struct hl_activity hl_activity_of(const struct hl_object *object, const struct hl_binary *binary,
                                  const struct hl_symbols *symbols);

#endif
