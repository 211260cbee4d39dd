/* Branch records: what ran, by address, before anything is known of functions or probes.  The
   recorder, perf's output and BOLT's pre-aggregated files all fill this, and profiles and BOLT's
   formats are made from it.  Equal records are summed as they arrive. */
#ifndef HOTLINE_MODEL_BRANCHES_H
#define HOTLINE_MODEL_BRANCHES_H

#include "model/effort.h"
#include "model/histogram.h"
#include "model/sample_log.h"
#include "support/hash_index.h"
#include "support/names.h"

#include <stdint.h>

/* Addresses are link-time ones, or one of these. */
#define HL_OUTSIDE UINT64_C(0)   /* in another object, or in none */
#define HL_NO_ADDRESS UINT64_MAX /* not recorded */

/* A stack of return addresses within one object, as a number. */
typedef uint32_t hl_stack;
enum { HL_NO_STACK };

/* A calling context keeps at most this many callers, not counting inlined ones, so there is no use
   in recording a deeper stack. */
enum { HL_MAX_CALLERS = 4 };

struct hl_frame {
    uint64_t return_address;
    hl_stack callers; /* always a lower number than the frame's own */
    uint64_t hash;    /* of the stack */
};

/* A taken branch, and the range after it: the instructions that ran from its target up to the next
   taken branch.  A range alone has HL_NO_ADDRESS for its source, and a branch alone has it for its
   end.  A branch between two objects is recorded in both. */
struct hl_branch {
    uint64_t source, target;
    uint64_t end;   /* the last instruction that ran: normally the next branch's source */
    hl_stack stack; /* within the range: after a call, its innermost frame is that call's */
    uint64_t count, mispredictions;
};

/* Two more sources, which only BOLT's pre-aggregated files record.  Like HL_NO_ADDRESS they mean a
   range alone, with no branch to count, but they tell how control came to it. */
#define HL_RANGE_FROM_OUTSIDE (HL_NO_ADDRESS - 1)
#define HL_RANGE_AFTER_RETURN (HL_NO_ADDRESS - 2)

static inline bool hl_is_range_alone(const struct hl_branch *branch)
{
    return branch->source >= HL_RANGE_AFTER_RETURN;
}

/* Where a timer or a counter found the program. */
struct hl_sample {
    uint64_t address;
    hl_stack stack;
    uint64_t count;
};

/* Something that the look-ahead saw an instruction do, as a bin of a histogram.  Correct
   predictions are not recorded, since the ranges tell how often a branch ran. */
struct hl_observation {
    uint64_t address;
    hl_stack stack;
    enum hl_histogram kind;
    uint32_t value;
    uint64_t count;
};

/* What ran in one executable or shared library, in all processes.  In order of arrival. */
struct hl_object {
    char *path;
    char *build_id; /* in lower-case hex; "" if unknown */
    HL_ARRAY(struct hl_branch) branches;
    HL_ARRAY(struct hl_sample) samples;
    HL_ARRAY(struct hl_observation) observations;
    HL_ARRAY(struct hl_frame) frames; /* stack N is frames.items[N - 1] */
    struct hl_names events;           /* what the samples count, such as "cycles", if known */
    struct hl_sample_log log;         /* its records are the branches; empty if that is unknown */
    struct hl_hash_index branch_index, sample_index, observation_index, frame_index;
};

/* All zeros is the empty recording. */
struct hl_recording {
    struct hl_object **items;
    size_t count;
    struct hl_effort effort; /* set by whoever takes the samples */
};

/* Finds the object by its build id, or by its path if `build_id` is "", or else adds it.  The
   result lasts as long as the recording. */
struct hl_object *hl_recording_object(struct hl_recording *recording, const char *path,
                                      const char *build_id);
void hl_recording_free(struct hl_recording *recording);

/* Grows the tables that are nearly full, so that adding the next branches takes no long pause. */
void hl_recording_make_room(struct hl_recording *recording);

/* The stack after a call from `callers` that returns to `return_address`.  Contexts do not reach
   across objects, so a return to HL_OUTSIDE gives HL_NO_STACK. */
hl_stack hl_object_push(struct hl_object *object, hl_stack callers, uint64_t return_address);

/* The stack after a return.  HL_NO_STACK stays as it is. */
hl_stack hl_object_pop(const struct hl_object *object, hl_stack stack);

/* These cost one hash lookup, and saturate.  The first returns the record's number. */
uint32_t hl_object_add_branch(struct hl_object *object, struct hl_branch branch);
void hl_object_add_sample(struct hl_object *object, struct hl_sample sample);
void hl_object_add_observation(struct hl_object *object, struct hl_observation observation);

/* The keys of `frame_index` and `branch_index`.  They depend only on addresses, so a caller can
   look up a record without looking up its stack first.  The hash of HL_NO_STACK is 0. */
static inline uint64_t hl_stack_hash(uint64_t callers_hash, uint64_t return_address)
{
    return hl_hash_word(callers_hash, return_address);
}

static inline uint64_t hl_branch_hash(const struct hl_branch *branch, uint64_t stack_hash)
{
    return hl_hash_word(hl_hash_word(hl_hash_word(0, branch->source) + stack_hash, branch->target),
                        branch->end);
}

#endif
