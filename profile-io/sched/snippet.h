/* A chain as machine code that can be run: it loads the registers, then loops over the copies. */
#ifndef HOTLINE_SCHED_SNIPPET_H
#define HOTLINE_SCHED_SNIPPET_H

#include "sched/chain.h"

enum { HL_SNIPPET_PAGE = 4096 };

struct hl_snippet {
    _Alignas(HL_SNIPPET_PAGE) unsigned char code[HL_SNIPPET_PAGE];
    unsigned char vector_seed[HL_MEMORY_SLOT_SIZE]; /* just below the memory */
    unsigned char memory[HL_SNIPPET_PAGE - HL_MEMORY_SLOT_SIZE];
};

/* Runs HL_CHAIN_LENGTH copies `iterations` times. */
typedef void hl_snippet_code(uint64_t iterations, void *memory);

/* `snippet` lies in the lowest 2 GiB.  False if a renamed instruction has no encoding. */
bool hl_snippet_build(struct hl_snippet *snippet, const struct hl_disassembly *decoded,
                      enum hl_link link);

/* `add rax, rcx`, which takes one cycle on every x86-64; and the cmovc of HL_LINK_FLAGS. */
struct hl_disassembly hl_calibrating_instruction(void);
struct hl_disassembly hl_bridging_instruction(void);

#endif
