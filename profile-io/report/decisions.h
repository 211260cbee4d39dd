/* Inlining decisions as a reader thinks of them: one for each call in the source.  The remarks have
   one for each copy that inlining has made of the call. */
#ifndef HOTLINE_REPORT_DECISIONS_H
#define HOTLINE_REPORT_DECISIONS_H

#include "report/report.h"

struct hl_counted_remark {
    const struct hl_remark *remark;
    uint64_t count;
    bool has_count;
};

/* The copies of one call that had the same fate, for the same reason.  Hottest first. */
struct hl_decision {
    const struct hl_counted_remark *items;
    size_t count;
    uint64_t calls;
    uint64_t portion; /* for totals: less, if `calls` is a sum that other refusals have too */
    bool has_count;
};

struct hl_decisions {
    struct hl_decision *items; /* by their place in the source; at one place, inlined ones first */
    size_t count;
    enum { HL_UNCOUNTED, HL_BY_PROFILE, HL_BY_REMARKS } counted_by;

    /* Private. */
    HL_ARRAY(struct hl_counted_remark) remarks;
    struct hl_remarks untried;
};

/* `flat` is the profile by function, or NULL.  The result points into the inputs. */
struct hl_decisions hl_decisions_of(const struct hl_report_inputs *inputs,
                                    const struct hl_profile *flat);
void hl_decisions_free(struct hl_decisions *decisions);

/* Orders remarks by the call in the source that they are about, whatever its callee. */
int hl_compare_source_calls(const struct hl_remark *a, const struct hl_remark *b);

#endif
