/* Which instructions are safe to run in the recorder. */
#ifndef HOTLINE_LOOKAHEAD_ALLOWED_H
#define HOTLINE_LOOKAHEAD_ALLOWED_H

#include "lookahead/stubs.h"

/* Whether it touches nothing but data registers, the arithmetic flags, and one memory operand that
   its ModRM byte names and that fits a vector. */
bool hl_only_computes(const struct hl_decoded *decoded);

#endif
