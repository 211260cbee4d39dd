/* A file named on the command line of merge, show, diff or report, which take several kinds. */
#ifndef HOTLINE_COMMAND_OPERAND_H
#define HOTLINE_COMMAND_OPERAND_H

#include "formats/file_kind.h"
#include "model/remarks.h"

enum operand_kind {
    OPERAND_PROFILE,
    OPERAND_TRACES,
    OPERAND_REMARKS,
    OPERAND_FDATA,
    OPERAND_BOLT_YAML,
    OPERAND_PREAGG,
    OPERAND_BINARY,
    OPERAND_OTHER,
};

struct operand {
    struct hl_input input; /* only the name, for a directory of remarks */
    enum operand_kind kind;
    const char *description; /* such as "a sample profile" */
};

/* Refuses a file unless the bit of its kind is in `kinds`.  Close `input` afterwards. */
bool operand_open_as(struct operand *operand, const char *path, unsigned kinds,
                     const char *expected, struct hl_error *error);

/* The same for the kinds that can be merged and shown. */
bool operand_open(struct operand *operand, const char *path, struct hl_error *error);

/* Reads an OPERAND_REMARKS, leaving the last remark for each site. */
bool operand_read_remarks(const struct operand *operand, struct hl_remarks *remarks,
                          struct hl_error *error);

#endif
