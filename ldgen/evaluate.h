/* Predicts the pages that a module touches in its original order and in ldgen's. */
#ifndef LDGEN_EVALUATE_H
#define LDGEN_EVALUATE_H

#include "layout.h"
#include "weigh.h"

/* Both are about `traces`, which hold the module's unit numbers.  report_pages gives lines of the
   summary, and print_trace_table prints a table of --evaluate on standard output. */
void report_pages(const struct program *program, const struct layout *layout,
                  const struct hl_traces *traces, uint64_t page_size);
void print_trace_table(const struct program *program, const struct layout *layout,
                       const struct hl_traces *traces, uint64_t page_size);

/* The same for the module's part of the hottest code.  The summary is about the code that has
   `percent` of the counts. */
void report_hot_pages(const struct modules *modules, const struct module *module,
                      const struct layout *layout, const struct weights *weights, double percent,
                      uint64_t page_size);
void print_count_table(const struct modules *modules, const struct module *module,
                       const struct layout *layout, const struct weights *weights,
                       uint64_t page_size);

#endif
