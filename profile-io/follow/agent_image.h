/* The agent's code, which the build embeds. */
#ifndef HOTLINE_FOLLOW_AGENT_IMAGE_H
#define HOTLINE_FOLLOW_AGENT_IMAGE_H

#include "support/text.h"
#include "tracee/agent_abi.h"

/* Empty unless this is an x86-64. */
struct hl_text hl_agent_image(void);

struct hl_agent_entries hl_agent_entries(void);

/* Where a process has an agent, by the text of its maps; 0 if it has none. */
uint64_t hl_find_agent(struct hl_text maps);

/* Whether that agent is from this build of Hotline.  `memory` is the process's. */
bool hl_is_our_agent(int memory, uint64_t agent);

/* Code that other threads may be fetching can change only within an aligned word.  Otherwise one of
   them can see half of the change (AMD64 Programmer's Manual, volume 2, "Cross-Modifying Code"). */
static inline bool hl_fits_word(uint64_t address, size_t size)
{
    return address % sizeof(uint64_t) + size <= sizeof(uint64_t);
}

/* Writes a call or jump with a 32-bit distance into `code`, which will be at address `from`. */
enum hl_transfer { HL_OPCODE_CALL = 0xe8, HL_OPCODE_JUMP = 0xe9 };
uint8_t *hl_emit_transfer(uint8_t *code, enum hl_transfer opcode, uint64_t from, uint64_t to);

/* Likewise the two instructions, of HL_JUMP_SIZE bytes each, that call an entry point. */
uint8_t *hl_emit_entry(uint8_t *code, uint64_t from, uint64_t entry);

#endif
