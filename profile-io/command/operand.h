/* A file named on the command line of merge, show or diff, which all take several kinds. */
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
};

struct operand {
    struct hl_input input; /* only the name, for a directory of remarks */
    enum operand_kind kind;
    const char *description; /* such as "a sample profile" */
};

/* Refuses a file that is of none of these kinds.  Close `input` afterwards. */
bool operand_open(struct operand *operand, const char *path, struct hl_error *error);

/* Reads an OPERAND_REMARKS, leaving the last remark for each site. */
bool operand_read_remarks(const struct operand *operand, struct hl_remarks *remarks,
                          struct hl_error *error);

#endif
