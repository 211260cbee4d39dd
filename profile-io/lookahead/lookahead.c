/* The look-ahead: branch sampling without the hardware for it.

   Sample-based optimisation wants to know which branches a program takes.  AutoFDO (Chen, Li and
   Moseley, "AutoFDO: Automatic Feedback-Directed Optimization for Warehouse-Scale Applications",
   CGO 2016) gets them from the processor's record of its last few taken branches.  Many machines,
   and most virtual ones, have no such record.  But the next instructions of a stopped thread follow
   from its registers and its memory, so the recorder can work out the branches that the thread is
   about to take.  It copies the registers (machine.h), fetches pages of memory as they are touched
   (page_cache.h), and runs the thread's code on those copies (blocks.h, execute.h, stubs.h).

   The result is a burst: a list of ranges, each a sequence of instructions that ran with no taken
   branch between them.  Say that a thread is stopped at 0x14 here, with two iterations to go:

       0x10  add   (%rdi), %eax
       0x14  dec   %ecx
       0x16  jne   0x10
       0x18  ret

   The burst starts with the range 0x14-0x16, which ends in a jump, and 0x10-0x18, which ends in a
   return.  It goes on in the caller, until it has covered a given amount of the thread's time
   (timing.h) or meets something that it cannot run, such as a system call.  Its calling context
   comes from its own returns, and from unwinding the stack above them (callers.h).

   The thread is held meanwhile, so there is also a deadline.  The bursts that reach it are those in
   code that is new to the recorder, or that touches much memory, and such code would be counted too
   little.  So a burst that was cut at two fifths of its length has a weight of two and a half, on
   average.

   Two things always hold.  The thread is only read, so a mistake here can spoil a sample but not
   the program.  And the thread's code cannot harm the recorder: control flow and addresses are
   interpreted, only instructions that just compute are given to the processor (allowed.h), and a
   fault in one of those ends the burst, through the signal handler below.

   A burst is a prediction.  It can differ from what the thread goes on to do if another thread
   changes the memory that it read, if it reads the time, or if a signal arrives. */
#include "lookahead/lookahead.h"

#include "lookahead/blocks.h"
#include "lookahead/callers.h"
#include "lookahead/execute.h"
#include "lookahead/read_in.h"
#include "lookahead/vdso.h"

#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

/* A burst that was cut shorter than this part says too little to stand for the rest. */
enum { MAX_WEIGHT = 4 };

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

struct hl_lookahead {
    struct hl_arena arena; /* which holds this struct */
    struct sigaction old_actions[HL_LENGTH(faults)];
    struct hl_vdso vdso;
    struct hl_blocks blocks;
    struct hl_callers callers;
    size_t images_read;
    double spare_weight; /* what rounding has left over from earlier bursts */

    /* Of the burst that is running. */
    struct hl_region region;
    struct hl_execution execution;
    struct hl_burst burst;
    struct hl_burst_branch branches[HL_BURST_RANGES];
    struct hl_burst_select selects[HL_BURST_RANGES];
};

/* Where a fault in a stub jumps to.  It is NULL between bursts, when a fault is the recorder's
   own. */
static _Thread_local sigjmp_buf *volatile end_of_burst;

static void on_fault(int number)
{
    if (end_of_burst)
        siglongjmp(*end_of_burst, 1);
    signal(number, SIG_DFL);
    raise(number);
}

struct hl_lookahead *hl_lookahead_new(struct hl_error *error)
{
    struct hl_arena arena;
    if (!hl_machine_vector_size()) {
        hl_fail(error, "sampling needs an x86-64 machine");
        return NULL;
    }
    if (!hl_arena_init(&arena, sizeof(struct hl_lookahead), PROT_READ | PROT_WRITE, error))
        return NULL;
    hl_arena_prepare(&arena, sizeof(struct hl_lookahead));
    struct hl_lookahead *lookahead = hl_arena_take(&arena, sizeof *lookahead);
    lookahead->arena = arena;
    lookahead->burst.branches.items = lookahead->branches;
    lookahead->burst.selects.items = lookahead->selects;
    lookahead->execution.burst = &lookahead->burst;
    lookahead->vdso = hl_vdso_find();
    /* The handler does not return, so its signal must not be blocked while it runs. */
    struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_NODEFER};
    for (size_t i = 0; i < HL_LENGTH(faults); i++)
        sigaction(faults[i], &action, &lookahead->old_actions[i]);
    if (!hl_blocks_init(&lookahead->blocks, error)) {
        hl_lookahead_free(lookahead);
        return NULL;
    }
    lookahead->execution.machine = lookahead->blocks.stubs.machine;
    hl_blocks_prepare(&lookahead->blocks);
    return lookahead;
}

void hl_lookahead_free(struct hl_lookahead *lookahead)
{
    for (size_t i = 0; i < HL_LENGTH(faults); i++)
        sigaction(faults[i], &lookahead->old_actions[i], NULL);
    hl_callers_free(&lookahead->callers);
    hl_blocks_free(&lookahead->blocks);
    struct hl_arena arena = lookahead->arena;
    hl_arena_free(&arena);
}

void hl_lookahead_prepare(struct hl_lookahead *lookahead, const struct hl_images *images)
{
    hl_blocks_prepare(&lookahead->blocks);
    while (lookahead->images_read < images->count) {
        const struct hl_image *image = images->items[lookahead->images_read++];
        if (image->binary)
            hl_read_in(image->binary);
    }
}

/* ---- One burst ---- */

/* Whether the machine is in a file's code.  `region` is then that code's mapping. */
static bool find_region(struct hl_lookahead *lookahead)
{
    uint64_t address = lookahead->execution.machine->address;
    if (address < lookahead->region.start || address >= lookahead->region.end)
        lookahead->region = hl_address_space_find(lookahead->execution.page_cache.space, address);
    return lookahead->region.image;
}

/* The block at the machine's address.  `known` is a cache of one entry, in the block that control
   came from, which saves most searches. */
static struct hl_block *next_block(struct hl_lookahead *lookahead, struct hl_block **known)
{
    struct hl_place place = {lookahead->region.image,
                             lookahead->execution.machine->address - lookahead->region.bias};
    if (!*known || (*known)->first.address != place.address ||
        (*known)->first.image != place.image) {
        lookahead->execution.deadline.effort += HL_EFFORT_OF_SEARCH;
        *known = hl_block_at(&lookahead->blocks, place);
    }
    return *known;
}

/* Runs a block and notes its branch.  `kind` is left alone if it has none. */
static bool run_block(struct hl_lookahead *lookahead, struct hl_block *block,
                      enum hl_branch_kind *kind)
{
    struct hl_burst *burst = &lookahead->burst;
    struct hl_execution *execution = &lookahead->execution;
    struct hl_machine *machine = execution->machine;
    const struct hl_insn *last = &block->insns[block->count - 1];
    bool has_branch = last->action >= HL_BRANCH;
    uint64_t start = machine->registers[HL_BLOCK_START] = machine->address;
    execution->block_address = block->first.address;
    machine->address += block->size;
    burst->instructions += block->count;
    hl_time(&execution->timing, HL_INSTRUCTION, block->count);
    if (!hl_execute(execution, block->insns, last + !has_branch))
        return false;
    if (!has_branch)
        return true;

    struct hl_burst_branch *branch = &lookahead->branches[burst->branches.count];
    memcpy(branch->registers, machine->registers, sizeof branch->registers);
    if (!hl_execute_branch(execution, last, &branch->kind))
        return false;
    branch->address = hl_block_last(block);
    branch->slot =
        last->base == HL_BLOCK_START && last->size ? block->first.address + last->displacement : 0;
    branch->range = burst->count;
    branch->is_stalled = execution->timing.has_stalled;
    *kind = branch->kind;
    burst->branches.count++;
    hl_time_branch(&execution->timing, branch, &block->history, machine->address - start);
    return true;
}

/* Whether the code after a block can be followed.  The vDSO has no ranges: a call of it looks like
   any other instruction, and a jump to it like a return. */
static bool finds_code(struct hl_lookahead *lookahead, enum hl_branch_kind *kind)
{
    if (find_region(lookahead))
        return true;
    if ((*kind != HL_INDIRECT_CALL && *kind != HL_INDIRECT_JUMP) ||
        !hl_vdso_run(&lookahead->vdso, lookahead->region, &lookahead->execution))
        return false;
    if (*kind == HL_INDIRECT_CALL) {
        *kind = HL_BRANCH_NOT_TAKEN;
        lookahead->burst.branches.count--;
    } else {
        *kind = lookahead->branches[lookahead->burst.branches.count - 1].kind = HL_RETURNS;
    }
    return find_region(lookahead);
}

static bool may_go_on(struct hl_lookahead *lookahead, enum hl_branch_kind *kind)
{
    struct hl_execution *execution = &lookahead->execution;
    if (!finds_code(lookahead, kind))
        return hl_end_with(execution, HL_END_NO_FILE);
    if (lookahead->burst.branches.count == HL_BURST_RANGES)
        return hl_end_with(execution, HL_END_FULL);
    return !hl_is_late(&execution->deadline, execution->page_cache.count) ||
           hl_end_with(execution, HL_END_DEADLINE);
}

static enum hl_range_end range_end_of(enum hl_branch_kind kind)
{
    static const uint8_t ends[] = {
        [HL_BRANCH_NOT_TAKEN] = HL_ENDS_BURST, [HL_BRANCH_TAKEN] = HL_ENDS_IN_JUMP,
        [HL_DIRECT_JUMP] = HL_ENDS_IN_JUMP,    [HL_INDIRECT_JUMP] = HL_ENDS_IN_JUMP,
        [HL_DIRECT_CALL] = HL_ENDS_IN_CALL,    [HL_INDIRECT_CALL] = HL_ENDS_IN_CALL,
        [HL_RETURNS] = HL_ENDS_IN_RETURN};
    return ends[kind];
}

/* Adds a range to the burst.  `*known` is where to look for its first block, and is left as where
   to look for the next range's.  Returns false if the burst is over. */
static bool run_range(struct hl_lookahead *lookahead, struct hl_block ***known)
{
    struct hl_burst *burst = &lookahead->burst;
    struct hl_execution *execution = &lookahead->execution;
    struct hl_block *block = next_block(lookahead, *known);
    if (!block)
        return hl_end_with(execution, HL_END_FULL);
    struct hl_place first = block->first;
    enum hl_branch_kind kind = HL_BRANCH_NOT_TAKEN;
    bool goes_on;
    while ((goes_on = run_block(lookahead, block, &kind) && may_go_on(lookahead, &kind)) &&
           kind == HL_BRANCH_NOT_TAKEN) {
        struct hl_block *following = next_block(lookahead, &block->following);
        if (!following || following->first.image != first.image)
            return hl_end_with(execution, following ? HL_END_NO_FILE : HL_END_FULL);
        block = following;
    }
    if (execution->end == HL_END_UNREADABLE)
        return false;
    burst->items[burst->count++] = (struct hl_burst_range){
        first, hl_block_last(block), hl_block_next(block), range_end_of(kind)};
    hl_callers_follow(&lookahead->callers, range_end_of(kind), execution->machine);
    *known = &block->target;
    return goes_on;
}

static void run(struct hl_lookahead *lookahead)
{
    struct hl_block *entry = NULL, **known = &entry;
    if (!find_region(lookahead))
        hl_end_with(&lookahead->execution, HL_END_NO_FILE);
    else
        while (run_range(lookahead, &known) && !hl_time_is_up(&lookahead->execution.timing))
            continue;
}

static void find_callers(struct hl_lookahead *lookahead)
{
    struct hl_page_cache *memory = &lookahead->execution.page_cache;
    hl_page_cache_reset(memory, memory->space);
    hl_callers_find(&lookahead->callers, memory, &lookahead->burst);
}

/* Besides a stub, reading a mapped file can fault, if the file has been cut short meanwhile. */
static void catching_faults(void (*step)(struct hl_lookahead *), struct hl_lookahead *lookahead)
{
    sigjmp_buf here;
    end_of_burst = &here;
    if (sigsetjmp(here, false))
        hl_end_with(&lookahead->execution, HL_END_FAULT);
    else
        step(lookahead);
    end_of_burst = NULL;
}

/* Only a cut that is the recorder's own doing is made up for.  A system call hides what follows it
   from the burst, but does not make what precedes it any rarer. */
static unsigned weight_of(struct hl_lookahead *lookahead)
{
    enum hl_burst_end end = lookahead->execution.end;
    if (end != HL_END_DEADLINE && end != HL_END_FULL)
        return 1;
    double covered = hl_time_covered(&lookahead->execution.timing);
    lookahead->spare_weight += covered * MAX_WEIGHT > 1 ? 1 / covered : MAX_WEIGHT;
    unsigned weight = (unsigned)lookahead->spare_weight;
    lookahead->spare_weight -= weight;
    return weight;
}

const struct hl_burst *hl_look_ahead(struct hl_lookahead *lookahead, struct hl_address_space *space,
                                     const struct hl_thread_state *state,
                                     struct hl_burst_limits limits)
{
    struct hl_burst *burst = &lookahead->burst;
    struct hl_execution *execution = &lookahead->execution;
    burst->count = burst->branches.count = burst->caller_count = burst->instructions = 0;
    burst->selects.count = 0;
    burst->end = HL_END_INSTRUCTION;
    burst->weight = 1;
    if (!hl_machine_load(execution->machine, state))
        return burst;
    lookahead->region = (struct hl_region){0};
    execution->deadline = (struct hl_deadline){.time = limits.deadline};
    execution->end = HL_END_COMPLETE;
    hl_page_cache_reset(&execution->page_cache, space);
    hl_timing_start(&execution->timing, limits.cycles);
    hl_callers_start(&lookahead->callers, execution->machine);

    hl_machine_swap_control(execution->machine);
    catching_faults(run, lookahead);
    hl_machine_swap_control(execution->machine);
    /* A range that could not be finished is left out, with its branches and selects. */
    while (burst->branches.count &&
           burst->branches.items[burst->branches.count - 1].range == burst->count)
        burst->branches.count--;
    while (burst->selects.count &&
           burst->selects.items[burst->selects.count - 1].range == burst->count)
        burst->selects.count--;
    burst->end = execution->end;
    burst->weight = weight_of(lookahead);
    catching_faults(find_callers, lookahead);
    return burst;
}
