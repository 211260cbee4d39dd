/* Unwinding is slow at an address that is new, so as few frames as possible are unwound.

   A context keeps only a few callers, but each return needs one more.  So the stack is unwound
   after the burst, when it is known how far up that went.  The burst's own returns have by then
   given the innermost callers, and the registers in the outermost frame that it reached.  If it
   started in h, called by g, called by f, and returned to g and then to f, only f's callers are
   left to find. */
#include "lookahead/callers.h"

#include "model/branches.h"

#include <stdlib.h>
#include <sys/param.h>

static struct hl_frame_registers frame_of(const struct hl_machine *machine)
{
    return (struct hl_frame_registers){machine->address, machine->registers[HL_RSP],
                                       machine->registers[HL_RBP]};
}

void hl_callers_start(struct hl_callers *callers, const struct hl_machine *machine)
{
    callers->outermost = frame_of(machine);
    callers->depth = callers->returns = 0;
}

void hl_callers_follow(struct hl_callers *callers, enum hl_range_end end,
                       const struct hl_machine *machine)
{
    if (end != HL_ENDS_IN_RETURN || callers->depth) {
        callers->depth += (end == HL_ENDS_IN_CALL) - (end == HL_ENDS_IN_RETURN);
    } else if (callers->returns < HL_BURST_CALLERS) {
        callers->returned_to[callers->returns++] = machine->address;
        callers->outermost = frame_of(machine);
    }
}

static struct hl_place place_of(struct hl_address_space *space, uint64_t address)
{
    struct hl_region region = hl_address_space_find(space, address);
    return (struct hl_place){region.image, address - region.bias};
}

static struct hl_unwind_table *table_of(struct hl_callers *callers, const struct hl_image *image)
{
    while (callers->tables.count <= image->number)
        HL_PUSH(callers->tables);
    return &callers->tables.items[image->number];
}

void hl_callers_find(struct hl_callers *callers, struct hl_page_cache *memory,
                     struct hl_burst *burst)
{
    struct hl_frame_registers frame = callers->outermost;
    size_t wanted = MIN(callers->returns + HL_MAX_CALLERS, HL_BURST_CALLERS);
    for (size_t i = 0; i < wanted; i++) {
        if (i >= callers->returns) {
            /* A caller's rule is looked up one byte before its return address, which is within the
               call, because a call may be a function's last instruction. */
            struct hl_place place = place_of(memory->space, frame.address);
            if (!place.image || !hl_unwind(table_of(callers, place.image), place.image->binary,
                                           place.address - (i > 0), memory, &frame))
                return;
        }
        struct hl_place caller =
            place_of(memory->space, i < callers->returns ? callers->returned_to[i] : frame.address);
        if (!caller.image)
            return;
        burst->callers[burst->caller_count++] = caller;
    }
}

void hl_callers_free(struct hl_callers *callers)
{
    HL_EACH(table, callers->tables)
        hl_unwind_table_free(table);
    free(callers->tables.items);
}
