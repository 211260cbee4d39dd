/* Finds the text of functions, in the files that a binary names. */
#ifndef HOTLINE_REPORT_SOURCE_FILES_H
#define HOTLINE_REPORT_SOURCE_FILES_H

#include "report/report.h"

/* The caller frees the result with hl_source_files_free. */
struct hl_source_files *hl_source_files_new(const struct hl_report_inputs *inputs);
void hl_source_files_free(struct hl_source_files *files);

/* From worst to best. */
enum hl_source_state {
    HL_SOURCE_MISSING,
    HL_SOURCE_CHANGED, /* there is such a file, but the function is not at its lines */
    HL_SOURCE_FOUND,
};

/* If the function is found, sets `text` to its lines, which last as long as `files`. */
enum hl_source_state hl_find_source(struct hl_source_files *files, const char *identity,
                                    const struct hl_function_lines *lines, struct hl_text *text);

/* A path from a binary, without its %XX.  The caller frees the result. */
char *hl_unescape_path(const char *path);

#endif
