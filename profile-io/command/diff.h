/* The comparisons behind hotline diff. */
#ifndef HOTLINE_COMMAND_DIFF_H
#define HOTLINE_COMMAND_DIFF_H

#include "command/listing.h"
#include "command/operand.h"

/* `profile` is a path, or NULL. */
bool diff_remarks(struct listing *listing, const struct operand operands[2], const char *profile,
                  struct hl_error *error);

#endif
