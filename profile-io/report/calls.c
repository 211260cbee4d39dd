/* Writes the inlining decisions (decisions.h), as JSON:

       {inlined, refused: how many there are, countedBy: "remarks", "profile" or "",
        calls:   [[count or null, callee, function, line, position, [host...], refusal?], ...],
        reasons: [{text, advice, indirect, library, sites, calls}, ...]}

   A call is written in `function`, at a line counted from its first.  Its hosts are the compiled
   functions that have a copy of it.  A call that was not inlined ends with the number of its
   reason, an option to add to the flags, the remarks to replay, and what it adds to totals.  The
   option and the remarks may be empty.

   The refused calls come first, and each kind is hottest first.  The totals in `reasons` cover all
   calls, including those beyond MAX_CALLS_LISTED. */
#include "report/sections.h"

#include "formats/remarks_text.h"
#include "model/indirect_remarks.h"
#include "report/decisions.h"
#include "report/next_steps.h"
#include "support/json.h"
#include "support/numbering.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CALLS_LISTED = 20000 }; /* of each kind */

static const char *const counter_names[] = {
    [HL_UNCOUNTED] = "", [HL_BY_PROFILE] = "profile", [HL_BY_REMARKS] = "remarks"};

struct call {
    const struct hl_decision *decision;
    uint64_t surrounding_count; /* that of the function that it is written in */
    struct hl_next_step step;
    size_t reason;
};

struct reason {
    const char *text, *advice;
    bool indirect, library;
    uint64_t sites, calls;
};

struct calls {
    struct hl_report_writer *writer;
    struct hl_decisions decisions;
    struct hl_callees *callees;
    struct hl_numbering *reason_numbers;
    HL_ARRAY(struct reason) reasons;
};

static void explain(struct calls *calls, struct call *call)
{
    const struct hl_remark *remark = call->decision->items->remark;
    enum hl_callee_home home = hl_lacks_body(remark) || hl_remark_is_indirect(remark)
                                   ? hl_callee_home(calls->callees, remark)
                                   : HL_CALLEE_IN_PROGRAM;
    const char *text = remark->reason ? remark->reason : "no reason given";
    call->step = hl_next_step(call->decision, home, calls->decisions.counted_by == HL_BY_REMARKS);
    struct hl_key key = {{hl_guid(hl_text_of(text)), (uintptr_t)call->step.advice}};
    call->reason = hl_number(&calls->reason_numbers, key);
    if (call->reason == calls->reasons.count)
        *HL_PUSH(calls->reasons) = (struct reason){.text = text,
                                                   .advice = call->step.advice,
                                                   .indirect = hl_remark_is_indirect(remark),
                                                   .library = home == HL_CALLEE_IN_LIBRARY};
    struct reason *reason = &calls->reasons.items[call->reason];
    reason->sites++;
    reason->calls = hl_saturating_add(reason->calls, call->decision->portion);
}

static void write_option(FILE *stream, const struct call *call)
{
    const char *option = call->step.option ? call->step.option : "";
    if (!*option || option[strlen(option) - 1] != '=') {
        hl_json_put_string(stream, option);
        return;
    }
    int64_t cost = 0;
    HL_EACH(each, *call->decision)
        if (each->remark->has_cost && each->remark->cost > cost && each->remark->cost < INT32_MAX)
            cost = each->remark->cost;
    if (cost)
        fprintf(stream, "\"%s%" PRId64 "\"", option, cost + 1);
    else
        fputs("\"\"", stream);
}

/* A remark that names only the call in the source holds in all its copies, so it does not depend
   on what else is inlined. */
static void put_replay_line(FILE *stream, const struct hl_remark *remark)
{
    hl_remark_write(stream, &(struct hl_remark){.callee = remark->callee,
                                                .caller = remark->context.items->function,
                                                .context = {remark->context.items, 1},
                                                .inlined = true,
                                                .inliner = HL_INLINER_REPLAY});
}

/* Replay decides all the targets of an indirect call, so those that the profile has promoted must
   be named too. */
static void write_replay(const struct calls *calls, const struct call *call)
{
    const struct hl_remark *remark = call->decision->items->remark;
    char *lines;
    size_t size;
    FILE *stream = open_memstream(&lines, &size);
    if (!stream)
        hl_out_of_memory();
    if (call->step.can_replay) {
        put_replay_line(stream, remark);
        for (size_t i = call->decision - calls->decisions.items; i--;) {
            const struct hl_remark *other = calls->decisions.items[i].items->remark;
            if (hl_compare_source_calls(other, remark))
                break;
            if (other->inlined && strcmp(other->callee, remark->callee) != 0)
                put_replay_line(stream, other);
        }
    }
    if (fclose(stream) != 0)
        hl_out_of_memory();
    hl_json_put_string(calls->writer->stream, lines);
    free(lines);
}

static void write_hosts(struct hl_report_writer *writer, const struct hl_decision *decision)
{
    struct hl_names hosts = {0};
    HL_EACH(each, *decision) {
        const char *caller = each->remark->caller;
        struct hl_text function = hl_bare_name(hl_text_of(caller));
        hl_names_add(&hosts, (struct hl_text){caller, function.start + function.length - caller});
    }
    for (size_t i = 0; i < hosts.count; i++)
        fprintf(writer->stream, "%s%" PRIu32, hl_report_separator(i),
                hl_report_name(writer, hosts.items[i]));
    hl_names_free(&hosts);
}

static void write_call(const struct calls *calls, const struct call *call)
{
    struct hl_report_writer *writer = calls->writer;
    FILE *stream = writer->stream;
    const struct hl_remark *remark = call->decision->items->remark;
    if (call->decision->has_count)
        fprintf(stream, "[%" PRIu64, call->decision->calls);
    else
        fputs("[null", stream);
    fprintf(stream, ",%" PRIu32, hl_report_name(writer, remark->callee));
    fprintf(stream, ",%" PRIu32 ",%" PRId32 ",",
            hl_report_name(writer, remark->context.items->function), remark->context.items->line);
    hl_json_put_string(stream, remark->position ? remark->position : "");
    fputs(",[", stream);
    write_hosts(writer, call->decision);
    putc(']', stream);
    if (!remark->inlined) {
        fprintf(stream, ",%zu,", call->reason);
        write_option(stream, call);
        putc(',', stream);
        write_replay(calls, call);
        fprintf(stream, ",%" PRIu64, call->decision->portion);
    }
    putc(']', stream);
}

static void write_reasons(const struct calls *calls)
{
    FILE *stream = calls->writer->stream;
    HL_EACH(reason, calls->reasons) {
        fprintf(stream, "%s{\"text\":", hl_report_separator(reason - calls->reasons.items));
        hl_json_put_string(stream, reason->text);
        fputs(",\"advice\":", stream);
        hl_json_put_string(stream, reason->advice);
        fprintf(stream,
                ",\"indirect\":%d,\"library\":%d,\"sites\":%" PRIu64 ",\"calls\":%" PRIu64 "}",
                reason->indirect, reason->library, reason->sites, reason->calls);
    }
}

/* GCC's early inliner gives no counts, so its decisions go by how hot their function is. */
static int hottest_first(const void *left, const void *right)
{
    const struct call *a = left, *b = right;
    int order = HL_COMPARE(b->decision->calls, a->decision->calls);
    order = order ? order : HL_COMPARE(b->surrounding_count, a->surrounding_count);
    return order ? order : HL_COMPARE(a->decision, b->decision);
}

void hl_report_calls(struct hl_report_writer *writer)
{
    struct calls calls = {writer, hl_decisions_of(writer->inputs, writer->flat),
                          .callees = hl_callees_new(writer->inputs)};
    HL_ARRAY(struct call) by_outcome[2] = {0}; /* refused, inlined */
    HL_EACH(decision, calls.decisions) {
        const struct hl_remark *remark = decision->items->remark;
        const struct hl_node *record = hl_report_record(writer, remark->context.items->function);
        struct call *call = HL_PUSH(by_outcome[remark->inlined]);
        *call = (struct call){decision, .surrounding_count = record ? record->total : 0};
        if (!remark->inlined)
            explain(&calls, call);
    }

    fprintf(writer->stream, "{\"refused\":%zu,\"inlined\":%zu,\"countedBy\":\"%s\",\"calls\":[",
            by_outcome[false].count, by_outcome[true].count,
            counter_names[calls.decisions.counted_by]);
    for (size_t inlined = 0, written = 0; inlined < HL_LENGTH(by_outcome); inlined++) {
        HL_SORT(by_outcome[inlined], hottest_first);
        for (size_t i = 0; i < by_outcome[inlined].count && i < MAX_CALLS_LISTED; i++) {
            fputs(hl_report_separator(written++), writer->stream);
            write_call(&calls, &by_outcome[inlined].items[i]);
        }
        free(by_outcome[inlined].items);
    }
    fputs("],\n\"reasons\":[", writer->stream);
    write_reasons(&calls);
    fputs("]}", writer->stream);

    free(calls.reasons.items);
    hl_numbering_free(calls.reason_numbers);
    hl_callees_free(calls.callees);
    hl_decisions_free(&calls.decisions);
}
