/* Writes the report's table of functions and its flame graph, as JSON:

       functions: [[name, own count, entries], ...], hottest first
       flame:     {estimated, frames: [[depth, name, own count, total, inlined, estimated], ...]}

   The frames are in depth-first order, widest first, without the root.  `estimated` says that the
   profile has no call stacks, so the tree comes from frames_of_calls.c. */
#include "report/sections.h"

#include "support/numbering.h"

#include <inttypes.h>
#include <stdlib.h>

/* Frames with less than one part in this many of the total are left out, to bound the page's
   size.  But each function keeps one, for the search to mark. */
enum { FINEST_DETAIL = 50000 };

void hl_report_functions(struct hl_report_writer *writer)
{
    putc('[', writer->stream);
    HL_EACH(function, writer->functions)
        fprintf(writer->stream, "%s[%" PRIu32 ",%" PRIu64 ",%" PRIu64 "]",
                hl_report_separator(function - writer->functions.items),
                hl_report_name(writer, function->name), function->own, function->entries);
    putc(']', writer->stream);
}

struct flame {
    struct hl_report_writer *writer;
    uint64_t min_total;
    size_t written;

    /* A profile without stacks says little of what was inlined, so an estimated tree also takes
 that from the remarks.  A frame is shown as inlined if most of the calls from its caller were. */
    struct hl_numbering *pairs; /* of a caller and a callee */
    HL_ARRAY(double) balances;  /* by pair: the calls that were inlined, less the others */
};

static double *balance_of(struct flame *flame, const char *caller, const char *callee)
{
    struct hl_key pair = {{hl_guid(hl_strip_clone_suffixes(hl_text_of(caller))),
                           hl_guid(hl_strip_clone_suffixes(hl_text_of(callee)))}};
    size_t number = hl_number(&flame->pairs, pair);
    if (number == flame->balances.count)
        HL_PUSH(flame->balances);
    return &flame->balances.items[number];
}

static void weigh_remarks(struct flame *flame)
{
    HL_EACH(remark, *flame->writer->inputs->remarks)
        *balance_of(flame, remark->context.items->function, remark->callee) +=
            (remark->inlined ? 1 : -1) * (1 + (double)remark->count);
}

static void write_callees(struct flame *flame, const struct hl_flame_frame *caller, unsigned depth)
{
    HL_EACH(each, caller->callees) {
        const struct hl_flame_frame *frame = *each;
        if (frame->total < flame->min_total && !frame->is_needed)
            continue;
        bool inlined = frame->inlined || (flame->pairs && caller->name &&
                                          *balance_of(flame, caller->name, frame->name) > 0);
        fprintf(flame->writer->stream, "%s[%u,%" PRIu32 ",%" PRIu64 ",%" PRIu64 ",%d,%d]",
                hl_report_separator(flame->written++), depth,
                hl_report_name(flame->writer, frame->name), frame->own, frame->total, inlined,
                frame->estimated);
        write_callees(flame, frame, depth + 1);
    }
}

void hl_report_flame(struct hl_report_writer *writer)
{
    struct hl_flame *tree = hl_flame_new(writer->inputs->profile, FINEST_DETAIL);
    struct flame flame = {.writer = writer, .min_total = tree->root.total / FINEST_DETAIL + 1};
    if (tree->estimated)
        weigh_remarks(&flame);
    fprintf(writer->stream, "{\"estimated\":%d,\"frames\":[", tree->estimated);
    write_callees(&flame, &tree->root, 1);
    fputs("]}", writer->stream);
    hl_flame_free(tree);
    hl_numbering_free(flame.pairs);
    free(flame.balances.items);
}
