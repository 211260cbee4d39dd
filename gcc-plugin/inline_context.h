/* Inline contexts: which copy of a function a piece of code belongs to.  Each context exists once,
   so contexts compare as pointers. */
#ifndef HOTLINE_PLUGIN_INLINE_CONTEXT_H
#define HOTLINE_PLUGIN_INLINE_CONTEXT_H

#include "outline.h"

/* `function`, inlined at probe `call` of `caller`; or standing alone, if `caller` is NULL. */
struct hl_context {
    const struct hl_context *caller;
    struct hl_outline *function;
    uint32_t call;
    uint32_t depth; /* 1 if it stands alone */
};

/* A probe in a context.  Calls that GCC makes up, such as that of a split-off part or of a thunk's
   target, have no probe: their callee carries on where its caller was. */
struct hl_site {
    const struct hl_context *context;
    uint32_t probe;
};
enum { HL_NO_PROBE = 0 };

/* All zeros is the empty table. */
struct hl_contexts {
    struct hl_context_entry *index;
};

/* `function` when it is inlined at `site`; standing alone, if the site has no context. */
const struct hl_context *hl_context_at(struct hl_contexts *contexts, struct hl_site site,
                                       struct hl_outline *function);

/* What `inner` becomes when the function that it starts from is inlined at `site`. */
const struct hl_context *hl_context_join(struct hl_contexts *contexts, struct hl_site site,
                                         const struct hl_context *inner);

/* "GUID:call:GUID", in hex, outermost first.  It is made once, and lives as long as the table. */
const char *hl_context_text(const struct hl_context *context);
const struct hl_context *hl_context_parse(struct hl_contexts *contexts,
                                          struct hl_outlines *outlines, struct hl_text text);

void hl_contexts_free(struct hl_contexts *contexts);

#endif
