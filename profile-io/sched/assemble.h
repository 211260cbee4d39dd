/* From the text of instructions to machine code, through the compiler's own assembler. */
#ifndef HOTLINE_SCHED_ASSEMBLE_H
#define HOTLINE_SCHED_ASSEMBLE_H

#include "support/names.h"

/* Each instruction is followed by fill to the end of its slot.  One that the assembler rejects
   leaves only fill. */
enum { HL_SLOT_SIZE = 32, HL_SLOT_FILL = 0xcc };

/* Returns a slot for each of `texts`, which the caller frees; or NULL. */
unsigned char *hl_assemble(const struct hl_names *texts, const char *compiler, const char *scratch,
                           struct hl_error *error);

#endif
