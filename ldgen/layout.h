/* What goes where in one module. */
#ifndef LDGEN_LAYOUT_H
#define LDGEN_LAYOUT_H

#include "partition.h"
#include "program.h"

enum { HUGE_PAGE_SIZE = 2 << 20 };

enum format { FORMAT_SCRIPT, FORMAT_ORDERING_FILE, FORMAT_GOLD, FORMAT_SYMBOLS, FORMAT_COUNT };

/* The units code.items[first] up to code.items[end]. */
struct span {
    size_t first, end;
};

struct layout {
    enum format format;
    unit_list code, data;
    unit_list text_starts; /* the start markers, which precede `code`; see text_start.h */
    uint64_t alignment;    /* of the start of the code; 0 if it is not worth the padding */
    struct span hot;       /* what precedes it is the start-up code */
    struct span huge;      /* starts on a huge page, and its last is filled up; or is empty */
    bool names_huge_span;  /* even then */

    /* For comparison, the order that the traces alone give.  It is empty if no traced code is hot,
       as it is then the start of `code`. */
    unit_list traced_order;
};

/* What a module is laid out by.  Units have the module's own numbers. */
struct layout_plan {
    const struct hl_traces *traces; /* as order_by_traces wants them; there may be none */
    bool keeps_trace_order;         /* the one trace is an order already */
    unit_list hot, warm;            /* ordered by the profile; no warm unit is traced */
    bool has_hot_code;              /* some module has */
    bool huge_pages, compress;
    enum format format;
    const struct partition_settings *settings;
};

/* The caller releases the result with layout_free. */
struct layout lay_out(const struct program *program, const struct layout_plan *plan);
void layout_free(struct layout *layout);

/* Returns the units of a span.  The items are the layout's. */
unit_list layout_part(const struct layout *layout, struct span span);

/* Like program_lay_out, with any padding for huge pages. */
struct hl_extent *layout_extents(const struct program *program, const struct layout *layout);

/* How many huge pages a span fills if it starts on one. */
uint64_t layout_huge_pages(const struct program *program, const struct layout *layout,
                           struct span span);

#endif
