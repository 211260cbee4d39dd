/* Finds the text of functions, in the files that a binary names. */
#ifndef HOTLINE_REPORT_SOURCE_FILES_H
#define HOTLINE_REPORT_SOURCE_FILES_H

#include "report/report.h"

/* The caller frees the result with hl_source_files_free. */
struct hl_source_files *hl_source_files_new(const struct hl_report_inputs *inputs);
void hl_source_files_free(struct hl_source_files *files);

enum hl_source_state {
    HL_SOURCE_MISSING,
    HL_SOURCE_CHANGED, /* there is such a file, but not with the text that was compiled */
    HL_SOURCE_FOUND,
};

/* If the function is found, sets `text` to its lines, which last as long as `files`.  `binary` is
   the one that `lines` is from. */
enum hl_source_state hl_find_source(struct hl_source_files *files, const char *identity,
                                    const struct hl_function_lines *lines,
                                    const struct hl_binary *binary, struct hl_text *text);

#endif
