/* A remark about a target that a hot indirect call has not been promoted to is a refusal like any
   other, with the target as its callee.  Only the start of its reason tells it apart. */
#ifndef HOTLINE_MODEL_INDIRECT_REMARKS_H
#define HOTLINE_MODEL_INDIRECT_REMARKS_H

#include "model/remarks.h"

#define HL_INDIRECT_REASON "indirect call: "

static inline bool hl_remark_is_indirect(const struct hl_remark *remark)
{
    struct hl_text reason = hl_text_of(remark->reason ? remark->reason : "");
    return !remark->inlined && hl_text_take_prefix(&reason, HL_INDIRECT_REASON);
}

#endif
