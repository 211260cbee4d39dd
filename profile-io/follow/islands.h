/* Code that other threads are running can change only within an aligned word.  An instruction that
   crosses one can still become a jump, if that changes only its first bytes.  Such a jump does not
   reach far, so it leads to an island: room for a second jump, in the padding between functions. */
#ifndef HOTLINE_FOLLOW_ISLANDS_H
#define HOTLINE_FOLLOW_ISLANDS_H

#include "binary/instructions.h"

enum { HL_SHORT_JUMP_SIZE = 2 };

typedef HL_ARRAY(uint64_t) hl_islands;

/* Returns an island for that instruction which is not among `taken`, or 0. */
uint64_t hl_find_island(const struct hl_binary *binary, struct hl_instruction instruction,
                        hl_islands taken);

/* Writes the jump from an instruction to its island into `code`, and returns how many of its
   bytes differ from the instruction's. */
size_t hl_emit_jump_to_island(uint8_t *code, uint64_t from, uint64_t island);

#endif
