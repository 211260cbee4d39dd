/* The look-ahead: branch sampling without the hardware for it.

   Sample-based optimisation wants to know which branches a program takes.  AutoFDO (Chen, Li and
   Moseley, "AutoFDO: Automatic Feedback-Directed Optimization for Warehouse-Scale Applications",
   CGO 2016) gets them from the processor's record of its last few taken branches.  Many machines,
   and most virtual ones, have no such record.  But the next few thousand instructions of a stopped
   thread follow from its registers and its memory, so the recorder can work out the branches that
   the thread is about to take.  It copies the registers (machine.h), fetches pages of memory as
   they are touched (page_cache.h), and runs the thread's code on those copies (insns.h, execute.h,
   stubs.h).

   The result is a burst: a list of ranges, each a sequence of instructions that ran with no taken
   branch between them.  Say that a thread is stopped at 0x14 here, with two iterations to go:

       0x10  add   (%rdi), %eax
       0x14  dec   %ecx
       0x16  jne   0x10
       0x18  ret

   The burst starts with the range 0x14-0x16, which ends in a jump, and 0x10-0x18, which ends in a
   return.  It goes on in the caller, until it has done HL_BURST_INSTRUCTIONS of work or meets
   something that it cannot run, such as a system call.  The stack is unwound once, at the start
   (unwind.h), to give the burst its calling context.

   Two things always hold.  The thread is only read, so a mistake here can spoil a sample but not
   the program.  And the thread's code cannot harm the recorder: control flow and addresses are
   interpreted, only instructions that just compute are given to the processor (allowed.h), and a
   fault in one of those ends the burst, through the signal handler below.

   A burst is a prediction.  It can differ from what the thread goes on to do if another thread
   changes the memory that it read, or if a signal arrives. */
#include "lookahead/lookahead.h"

#include "lookahead/execute.h"
#include "lookahead/unwind.h"

#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

enum { SIGNAL_STACK_SIZE = 1 << 16 };

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

/* What has been decoded of one mapped file.  It is kept from one burst to the next. */
struct image_cache {
    struct hl_code code;
    struct hl_unwind_table unwinding;
};

struct hl_lookahead {
    struct hl_stubs stubs;
    HL_ARRAY(struct image_cache) images;
    struct sigaction old_actions[HL_LENGTH(faults)];
    stack_t old_stack;
    struct hl_page_cache page_cache;
    struct hl_burst burst;
    /* Faults are handled on a stack of their own, since a stub may have loaded the thread's
       %rsp. */
    char signal_stack[SIGNAL_STACK_SIZE];
};

/* Where a fault in a stub jumps to.  It is NULL between bursts, when a fault is the recorder's
   own. */
static sigjmp_buf *volatile end_of_burst;

static void on_fault(int number)
{
    if (end_of_burst)
        siglongjmp(*end_of_burst, 1);
    signal(number, SIG_DFL);
    raise(number);
}

struct hl_lookahead *hl_lookahead_new(struct hl_error *error)
{
    struct hl_stubs stubs;
    if (!hl_machine_vector_size()) {
        hl_fail(error, "sampling needs an x86-64 machine");
        return NULL;
    }
    if (!hl_stubs_init(&stubs, error))
        return NULL;
    struct hl_lookahead *lookahead = HL_NEW(struct hl_lookahead, 1);
    lookahead->stubs = stubs;
    sigaltstack(&(stack_t){.ss_sp = lookahead->signal_stack, .ss_size = SIGNAL_STACK_SIZE},
                &lookahead->old_stack);
    struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < HL_LENGTH(faults); i++)
        sigaction(faults[i], &action, &lookahead->old_actions[i]);
    return lookahead;
}

void hl_lookahead_free(struct hl_lookahead *lookahead)
{
    for (size_t i = 0; i < HL_LENGTH(faults); i++)
        sigaction(faults[i], &lookahead->old_actions[i], NULL);
    sigaltstack(&lookahead->old_stack, NULL);
    HL_EACH(image, lookahead->images) {
        hl_code_free(&image->code);
        hl_unwind_table_free(&image->unwinding);
    }
    free(lookahead->images.items);
    hl_stubs_free(&lookahead->stubs);
    free(lookahead);
}

static struct image_cache *image_cache_of(struct hl_lookahead *lookahead,
                                          const struct hl_image *image)
{
    while (lookahead->images.count <= image->number)
        HL_PUSH(lookahead->images);
    struct image_cache *image_cache = &lookahead->images.items[image->number];
    image_cache->code.binary = image->binary;
    return image_cache;
}

/* Unwinds the stack into the burst's callers.  A caller's unwind rule is looked up one byte before
   its return address, which is within the call, because a call may be a function's last
   instruction. */
static void find_callers(struct hl_lookahead *lookahead, struct hl_address_space *space)
{
    struct hl_burst *burst = &lookahead->burst;
    const struct hl_machine *machine = lookahead->stubs.machine;
    struct hl_frame_registers frame = {machine->address, machine->registers[HL_RSP],
                                       machine->registers[HL_RBP]};
    for (bool is_caller = false; burst->caller_count < HL_BURST_CALLERS; is_caller = true) {
        struct hl_region region = hl_address_space_find(space, frame.address);
        if (!region.image)
            return;
        struct hl_place place = {region.image, frame.address - region.bias};
        if (is_caller)
            burst->callers[burst->caller_count++] = place;
        if (!hl_unwind(&image_cache_of(lookahead, place.image)->unwinding, place.image->binary,
                       place.address - is_caller, &lookahead->page_cache, &frame))
            return;
    }
}

/* `known` is a cache of one entry in the block that control came from.  It saves nearly every
   look-up in the hash table. */
static struct hl_block *block_at(struct hl_lookahead *lookahead, struct hl_block **known,
                                 struct hl_place place)
{
    if (!*known || (*known)->first != place.address)
        *known = hl_block_at(&image_cache_of(lookahead, place.image)->code, &lookahead->stubs,
                             place.address);
    return *known;
}

static enum hl_range_end end_of(const struct hl_block *block)
{
    assert(block->count > 0);
    switch (block->insns[block->count - 1].action) {
    case HL_CALL:
        return HL_ENDS_IN_CALL;
    case HL_RETURN:
        return HL_ENDS_IN_RETURN;
    case HL_STOP:
        return HL_ENDS_BURST;
    default:
        return HL_ENDS_IN_JUMP;
    }
}

/* Code that touches many pages waits for memory, and so draws more ticks for each instruction than
   other code.  To make up for that, each page that a burst touches makes it shorter. */
static bool has_done_enough(const struct hl_lookahead *lookahead)
{
    const size_t instructions_per_page = 64;
    return lookahead->burst.instructions + lookahead->page_cache.count * instructions_per_page >=
           HL_BURST_INSTRUCTIONS;
}

/* Adds ranges to the burst for as long as `address` stays within one mapping.  Returns false if the
   burst is over. */
static bool run_in_region(struct hl_lookahead *lookahead, struct hl_region region,
                          uint64_t *address)
{
    struct hl_burst *burst = &lookahead->burst;
    struct hl_machine *machine = lookahead->stubs.machine;
    machine->registers[HL_LOAD_BIAS] = region.bias;
    struct hl_block *entry = NULL, **known = &entry;
    while (*address >= region.start && *address < region.end) {
        struct hl_place first = {region.image, *address - region.bias};
        struct hl_block *block = block_at(lookahead, known, first);
        enum hl_outcome outcome;
        for (;;) {
            burst->instructions += block->count;
            outcome = hl_execute(block, machine, &lookahead->page_cache, address);
            if (outcome != HL_FELL_THROUGH)
                break;
            block =
                block_at(lookahead, &block->following, (struct hl_place){first.image, block->next});
        }
        if (outcome == HL_FAILED)
            return false;
        assert(burst->count < HL_LENGTH(burst->items)); /* Each range has an instruction. */
        burst->items[burst->count++] =
            (struct hl_burst_range){first, block->last, block->next, end_of(block)};
        if (outcome == HL_STOPPED || has_done_enough(lookahead))
            return false;
        known = &block->target;
    }
    return true;
}

static void run(struct hl_lookahead *lookahead, struct hl_address_space *space)
{
    find_callers(lookahead, space);
    uint64_t address = lookahead->stubs.machine->address;
    struct hl_region region;
    do
        region = hl_address_space_find(space, address);
    while (region.image && run_in_region(lookahead, region, &address));
}

const struct hl_burst *hl_look_ahead(struct hl_lookahead *lookahead, struct hl_address_space *space,
                                     const struct hl_thread_state *state)
{
    struct hl_burst *burst = &lookahead->burst;
    burst->count = burst->caller_count = burst->instructions = 0;
    if (!hl_machine_load(lookahead->stubs.machine, state))
        return burst;
    hl_page_cache_reset(&lookahead->page_cache, space);

    /* While a stub has the thread's %rsp, the handler of any other signal would push its frame at
       that address, in the recorder's memory.  So all other signals wait. */
    sigset_t all_but_faults, old_mask;
    sigfillset(&all_but_faults);
    for (size_t i = 0; i < HL_LENGTH(faults); i++)
        sigdelset(&all_but_faults, faults[i]);
    sigprocmask(SIG_SETMASK, &all_but_faults, &old_mask);
    hl_machine_swap_control(lookahead->stubs.machine);

    sigjmp_buf here;
    end_of_burst = &here;
    if (!sigsetjmp(here, false))
        run(lookahead, space);
    end_of_burst = NULL;

    hl_machine_swap_control(lookahead->stubs.machine);
    sigprocmask(SIG_SETMASK, &old_mask, NULL);
    return burst;
}
