/* The counts of each inline instance of a function.

   GCC keeps one set of counts for a function, the sum over all its callers, and scales that when it
   inlines.  A context-sensitive profile knows better.  Suppose that `left` and `right` each call
   `pick` 1,000 times, and that its `then` block runs 900 times for one and 100 for the other.  GCC
   would give both inline instances 500.  The tracker gives them 900 and 100.

   It does so by handing out the function's records, so no instance has more counts than its
   function:

   - An instance gets the records that hang below those of its caller, at its call.
   - If the caller made more calls than those account for, the rest are in records with a shorter
     context, or with none, as all are in a flat profile.  The instance gets its share of those.
   - The out-of-line function gets what inlined instances have left.  If only `left` inlines `pick`,
     that is the record from `right`.
   - If the profile cannot tell which records are an instance's, it gets none, and nor does anything
     that is inlined into it.

   Counts are given out twice only where the profile cannot tell whose they are: to the inlined
   levels of a recursion, and for a long loop whose entry was never sampled.

   Callers have to be asked about before their callees.  An answer never changes once given.

   A few samples may not be typical of their context.  An instance with N samples is therefore mixed
   with its function's average, as if it had one more sample that followed that average.

   LLVM's SampleContextTracker does the same job, by moving records about in its context trie. */
#ifndef HOTLINE_PLUGIN_CORE_CONTEXT_TRACKER_H
#define HOTLINE_PLUGIN_CORE_CONTEXT_TRACKER_H

#include "core/inline_context.h"
#include "core/profile_loader.h"

/* Borrows the loader. */
struct hl_context_tracker *hl_tracker_new(struct hl_profile_loader *loader);
void hl_tracker_free(struct hl_context_tracker *tracker);

/* What is known of the out-of-line code that a context starts from. */
struct hl_root {
    /* It is a part that GCC has split off.  That also runs for the inlined copies of the rest. */
    bool is_part;

    /* Every unit that uses the function has a copy of it, and has inlined that in its own way. */
    bool is_one_of_many;

    /* The count of the calls that it still gets.  Sampled counts do not quite add up: a function
       with 100 entries may have calls of 105 and 10.  Inlining the first must leave it 10. */
    double calls;
};

/* The tracker owns the result. */
struct hl_instance *hl_tracker_instance(struct hl_context_tracker *tracker, struct hl_root root,
                                        const struct hl_context *context);

/* Takes the instance's records out of those of the out-of-line function. */
void hl_instance_mark_inlined(struct hl_instance *instance);

/* The count of a probe's block.  HL_NO_PROBE stands for the entry.  If the profile cannot tell
   the instance's records, this is the whole function's count, as a bound. */
struct hl_evidence hl_instance_count(const struct hl_instance *instance, uint32_t probe);

/* A histogram (model/histogram.h), as shares of its probe's runs. */
struct hl_shares {
    float of[HL_MAX_VALUES];
    bool is_known; /* false if the profile has too few runs to tell */
};
struct hl_shares hl_instance_shares(const struct hl_instance *instance, enum hl_histogram kind,
                                    uint32_t probe);

/* The scaled counts of a call's targets, highest first, under the profile's names for them.  The
   caller frees the items. */
struct hl_call_targets {
    struct hl_call_target {
        const char *name;
        double count;
    } * items;
    size_t count;
};
struct hl_call_targets hl_instance_targets(const struct hl_instance *instance, uint32_t probe);

#endif
