/* The list of those who learn from bursts.  Each sees every burst, after its thread has been
   released, and can walk its ranges, or its branches with their registers:

       HL_EACH(branch, burst->branches)
           if (branch->kind == HL_DIRECT_CALL)
               note_third_argument(data, branch->address, branch->registers[HL_RDX]); */
#ifndef HOTLINE_LOOKAHEAD_OBSERVERS_H
#define HOTLINE_LOOKAHEAD_OBSERVERS_H

#include "lookahead/burst.h"

/* The burst lasts only for the call. */
typedef void hl_observe(void *data, const struct hl_burst *burst);

/* All zeros is the empty list. */
struct hl_observers {
    struct hl_observer {
        hl_observe *observe;
        void *data;
    } * items;
    size_t count;
};

/* `data` remains the caller's. */
void hl_observers_add(struct hl_observers *observers, hl_observe *observe, void *data);

/* Calls them in the order in which they were added. */
void hl_observers_show(const struct hl_observers *observers, const struct hl_burst *burst);
void hl_observers_free(struct hl_observers *observers);

#endif
