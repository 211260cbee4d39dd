/* Takes the page faults for the parts of a mapped file that bursts will read. */
#ifndef HOTLINE_LOOKAHEAD_READ_IN_H
#define HOTLINE_LOOKAHEAD_READ_IN_H

#include "binary/binary.h"

/* Those are its code and its unwind tables. */
void hl_read_in(const struct hl_binary *binary);

#endif
