/* The one line reader behind every text format.  It absorbs the harmless ways in which files
   differ: a byte-order mark, CRLF, trailing blanks, blank lines and a missing final newline. */
#ifndef HOTLINE_SUPPORT_LINES_H
#define HOTLINE_SUPPORT_LINES_H

#include "support/input.h"
#include "support/text.h"

struct hl_lines {
    const char *name;
    struct hl_text rest;
    size_t number; /* of the line last returned, from 1 */
};

struct hl_lines hl_lines_of(const struct hl_input *input);

/* The next line that is not blank, with its indentation.  False at the end. */
bool hl_lines_next(struct hl_lines *lines, struct hl_text *line);

/* Fails with "FILE:LINE: message" for the line last returned. */
bool hl_lines_fail(const struct hl_lines *lines, struct hl_error *error, const char *format, ...)
    HL_PRINTF(3, 4);

#endif
