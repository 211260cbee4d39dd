/* Reads the section that model/probe_lines.h describes. */
#ifndef HOTLINE_BINARY_PROBE_LINES_H
#define HOTLINE_BINARY_PROBE_LINES_H

#include "binary/binary.h"
#include "model/probe_lines.h"

struct hl_line_of_probe {
    uint32_t probe, line; /* counted from the function's first */
};

struct hl_function_lines {
    uint64_t guid, checksum;
    const char *path; /* lasts as long as the binary */
    uint32_t first_line, last_line;
    HL_ARRAY(struct hl_line_of_probe) probes; /* no line is beyond the last */
    HL_ARRAY(struct hl_token_edge) token_edges;
    bool is_generated;
};

/* An HL_ARRAY, sorted by GUID. */
struct hl_probe_lines {
    struct hl_function_lines *items;
    size_t count;
};

/* A binary without the section gives none.  Free the result even on failure. */
bool hl_probe_lines_read(struct hl_probe_lines *lines, const struct hl_binary *binary,
                         struct hl_error *error);
void hl_probe_lines_free(struct hl_probe_lines *lines);

/* NULL if there is no such function. */
const struct hl_function_lines *hl_probe_lines_of(const struct hl_probe_lines *lines,
                                                  uint64_t guid);

#endif
