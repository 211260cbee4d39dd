/* Turns the ranges of a burst into branch records with calling contexts.

   Each pair of neighbouring ranges gives one record: the branch from the end of the first to the
   start of the second, and the second range itself.  The first range of a burst is not recorded,
   because it starts wherever the tick happened to fall.

   The look-ahead unwound the stack at the start of the burst.  From there on, a call pushes its
   return address and a return pops one, so every range has its stack without more unwinding.  If a
   burst starts in f, called from main, and f calls g, which returns, then the range in g has the
   stack [main, f] and the next range in f has [main].

   Records belong to one executable or shared library, called an object.  A branch between two
   objects is recorded in both, with HL_OUTSIDE for the far end, and a stack stops at the first
   caller in another object.  A stack also keeps only the innermost HL_MAX_CALLERS callers, which is
   all that a context can use.  Otherwise each level of a deep recursion would make new records.

   Between two bursts the program has had the caches, so every record that is looked up would wait
   for memory twice, and every stack up to five times.  The work is therefore done in passes.  The
   first touches no table: it hashes each record's addresses, with those of its stack, and adds up
   the repeats.  The second finds the distinct records in the index, and the third adds to them.
   Each pass prefetches what the next will need, so that the waits overlap.  Only a record that is
   new has its stack looked up. */
#include "record/bursts.h"

#include <string.h>
#include <time.h>

/* A branch into another object makes two records. */
enum { MAX_RECORDS = 2 * HL_BURST_RANGES, CALL_FRAMES = HL_MAX_CALLERS + 1 };

/* One call of the burst, or one that was open at its start.  They form a tree. */
struct caller {
    const struct caller *outer;
    const struct hl_object *object;
    uint64_t return_address;
    uint64_t hashes[CALL_FRAMES]; /* [N] is that of the stack of at most N + 1 frames */
};

/* A distinct record of the burst. */
struct record {
    struct hl_object *object; /* NULL once it has been added */
    uint64_t hash;
    size_t number; /* in the object, or HL_NOT_INDEXED */
    uint64_t source, target, end;
    const struct caller *caller;
    uint32_t frames, count;
};

/* Too large for the stack.  A burst uses only the start of each array. */
struct walk {
    size_t caller_count, record_count, slot_mask;
    struct caller callers[HL_BURST_CALLERS + HL_BURST_RANGES];
    const struct caller *caller_of_range[HL_BURST_RANGES];
    struct record records[MAX_RECORDS];
    uint16_t slots[2 * MAX_RECORDS]; /* a hash table of positions in `records`, from 1 */
    struct hl_touch touches[MAX_RECORDS];
};
_Static_assert(MAX_RECORDS < UINT16_MAX && !(MAX_RECORDS & (MAX_RECORDS - 1)), "see `slots`");

/* ---- Finding the distinct records ---- */

static uint64_t stack_hash(const struct caller *caller, size_t frames,
                           const struct hl_object *object)
{
    return frames && caller && caller->object == object ? caller->hashes[frames - 1] : 0;
}

static const struct caller *push(struct walk *walk, const struct caller *outer,
                                 const struct hl_object *object, uint64_t return_address)
{
    struct caller *caller = &walk->callers[walk->caller_count++];
    caller->outer = outer;
    caller->object = return_address == HL_OUTSIDE ? NULL : object;
    caller->return_address = return_address;
    for (size_t i = 0; i < CALL_FRAMES; i++)
        caller->hashes[i] = hl_stack_hash(stack_hash(outer, i, object), return_address);
    return caller;
}

static inline void count_record(struct walk *walk, struct hl_object *object,
                                struct hl_branch branch, const struct caller *caller,
                                uint32_t frames)
{
    uint64_t hash = hl_branch_hash(&branch, stack_hash(caller, frames, object));
    size_t slot = hash & walk->slot_mask;
    for (; walk->slots[slot]; slot = (slot + 1) & walk->slot_mask) {
        struct record *known = &walk->records[walk->slots[slot] - 1];
        if (known->hash == hash && known->object == object) {
            known->count++;
            return;
        }
    }
    hl_hash_prefetch(&object->branch_index, hash);
    walk->records[walk->record_count++] = (struct record){
        object, hash, HL_NOT_INDEXED, branch.source, branch.target, branch.end, caller, frames, 1};
    walk->slots[slot] = walk->record_count;
}

static void find_records(struct walk *walk, struct hl_sampled_image *images,
                         const struct hl_burst *burst)
{
    const struct caller *caller = NULL;
    for (size_t i = burst->caller_count; i--;)
        caller = push(walk, caller, images[burst->callers[i].image->number].object,
                      burst->callers[i].address);

    for (size_t i = 1; i < burst->count; i++) {
        const struct hl_burst_range *from = &burst->items[i - 1], *to = &burst->items[i];
        struct hl_sampled_image *image = &images[to->first.image->number];
        struct hl_object *source = images[from->first.image->number].object,
                         *target = image->object;
        image->ranges += burst->weight;
        if (from->end == HL_ENDS_IN_CALL)
            caller = push(walk, caller, source, from->next);
        else if (from->end == HL_ENDS_IN_RETURN && caller)
            caller = caller->outer;
        walk->caller_of_range[i] = caller;

        if (source && source != target)
            count_record(walk, source, (struct hl_branch){from->last, .end = HL_NO_ADDRESS}, NULL,
                         0);
        /* The converter pops a frame to find the context of the call instruction itself.  So the
           record of a call keeps one frame more than the limit, and the caller's context is still
           whole after the pop. */
        if (target)
            count_record(walk, target,
                         (struct hl_branch){source == target ? from->last : HL_OUTSIDE,
                                            to->first.address, .end = to->last},
                         caller, from->end == HL_ENDS_IN_CALL ? CALL_FRAMES : HL_MAX_CALLERS);
    }
}

/* ---- Adding them to their objects ---- */

static void look_up(struct record *record)
{
    const struct hl_object *object = record->object;
    record->number = hl_hash_find(&object->branch_index, record->hash);
    if (record->number == HL_NOT_INDEXED) {
        hl_hash_prefetch(&object->frame_index, stack_hash(record->caller, record->frames, object));
        return;
    }
    __builtin_prefetch(&object->branches.items[record->number].count);
    if (record->number < object->log.records.count) {
        __builtin_prefetch(&object->log.records.items[record->number]);
        __builtin_prefetch(&object->log.records.items[record->number].imbalances);
    }
}

static hl_stack stack_of(struct hl_object *object, const struct caller *caller, size_t frames)
{
    if (!frames || !caller || caller->object != object)
        return HL_NO_STACK;
    size_t known = hl_hash_find(&object->frame_index, caller->hashes[frames - 1]);
    if (known != HL_NOT_INDEXED)
        return known + 1;
    return hl_object_push(object, stack_of(object, caller->outer, frames - 1),
                          caller->return_address);
}

static uint32_t add_record(const struct record *record)
{
    struct hl_object *object = record->object;
    if (record->number != HL_NOT_INDEXED) {
        object->branches.items[record->number].count += record->count;
        return record->number;
    }
    hl_stack stack = stack_of(object, record->caller, record->frames);
    return hl_object_add_branch(object,
                                (struct hl_branch){record->source, record->target, record->end,
                                                   stack, .count = record->count});
}

/* Recordings may be added up later, and must not have drawn the same priorities. */
static void seed(struct hl_sample_log *log)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    log->random = hl_hash_word(now.tv_sec, now.tv_nsec);
}

/* Adds the records of the object that `first` belongs to, as one sample. */
static void add_sample(struct walk *walk, struct record *first)
{
    struct hl_object *object = first->object;
    size_t count = 0;
    for (struct record *record = first; record < walk->records + walk->record_count; record++)
        if (record->object == object) {
            walk->touches[count++] = (struct hl_touch){add_record(record), record->count};
            record->object = NULL;
        }
    if (!object->log.random)
        seed(&object->log);
    hl_log_sample(&object->log, walk->touches, count, 1);
}

static void add_observation(const struct walk *walk, const struct hl_sampled_image *images,
                            const struct hl_burst *burst, const struct hl_burst_observation *seen)
{
    struct hl_object *object = images[burst->items[seen->range].first.image->number].object;
    if (!object || !seen->range)
        return;
    hl_stack stack = stack_of(object, walk->caller_of_range[seen->range], HL_MAX_CALLERS);
    hl_object_add_observation(object, (struct hl_observation){seen->address, stack, seen->kind,
                                                              seen->value, burst->weight});
}

void hl_add_burst(struct hl_sampled_image *images, const struct hl_burst *burst,
                  struct hl_burst_observations observations)
{
    static struct walk walk;
    size_t slots = 1;
    while (slots < 4 * burst->count)
        slots *= 2;
    memset(walk.slots, 0, slots * sizeof *walk.slots);
    walk.slot_mask = slots - 1;
    walk.caller_count = walk.record_count = 0;

    find_records(&walk, images, burst);
    for (size_t i = 0; i < walk.record_count; i++) {
        walk.records[i].count *= burst->weight;
        look_up(&walk.records[i]);
    }
    for (size_t i = 0; i < walk.record_count; i++)
        if (walk.records[i].object)
            add_sample(&walk, &walk.records[i]);
    HL_EACH(observation, observations)
        add_observation(&walk, images, burst, observation);
}
