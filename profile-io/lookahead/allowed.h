/* Which instructions are safe to run in the recorder. */
#ifndef HOTLINE_LOOKAHEAD_ALLOWED_H
#define HOTLINE_LOOKAHEAD_ALLOWED_H

#include "lookahead/stubs.h"

/* Whether it is bt, bts, btr or btc on memory, with the bit's number in a register. */
bool hl_indexes_bits(const struct hl_decoded *decoded);

/* Whether it touches nothing but data registers other than %rsp, the arithmetic flags, and one
   memory operand that its ModRM byte names and that fits a vector.  It may read the time. */
bool hl_only_computes(const struct hl_decoded *decoded);

#endif
