/* The sections of a report.  Each function writes one JSON value, whose layout is described at the
   top of its file. */
#ifndef HOTLINE_REPORT_SECTIONS_H
#define HOTLINE_REPORT_SECTIONS_H

#include "report/frames.h"
#include "report/report.h"

struct hl_report_writer {
    FILE *stream;
    struct hl_report_inputs *inputs;
    struct hl_function_totals functions; /* of the profile */
    struct hl_profile *flat;             /* the profile by function; NULL if there is none */
    struct hl_names names;               /* every function name that the page mentions */
};

/* The page lists each function's name once, and refers to it by this number. */
uint32_t hl_report_name(struct hl_report_writer *writer, const char *identity);

/* The function's record in the flat profile, or NULL. */
const struct hl_node *hl_report_record(const struct hl_report_writer *writer, const char *identity);

/* What goes before item `index` of an array. */
static inline const char *hl_report_separator(size_t index)
{
    return index ? "," : "";
}

void hl_report_functions(struct hl_report_writer *writer);
void hl_report_flame(struct hl_report_writer *writer);
void hl_report_callers(struct hl_report_writer *writer);
void hl_report_sources(struct hl_report_writer *writer);
void hl_report_calls(struct hl_report_writer *writer);
void hl_report_match(struct hl_report_writer *writer, struct hl_report_binary *binary);
void hl_report_page_map(struct hl_report_writer *writer, struct hl_report_binary *binary);

#endif
