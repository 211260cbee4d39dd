/* The views behind hotline show.  `function` picks one function to show in full, and may be NULL.
 */
#ifndef HOTLINE_COMMAND_SHOW_H
#define HOTLINE_COMMAND_SHOW_H

#include "command/listing.h"
#include "command/operand.h"

bool show_profile(struct listing *listing, const struct operand *operand, const char *function,
                  struct hl_error *error);

/* Whether the user means this function by `query`: its identity, its name without the path, its
   demangled name with or without parameters, or the name that it is the hash of. */
bool is_called(const char *identity, const char *query);

/* The last cells of a row about a remark: the callee, the caller and the call site. */
void list_remark_site(struct listing *listing, const struct hl_remark *remark);

#endif
