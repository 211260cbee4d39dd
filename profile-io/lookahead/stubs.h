/* Has the real CPU run one of the target's instructions, so that x86 needs no interpreter.

   A stub loads the registers that the instruction names from a struct hl_machine, runs it with its
   memory operand replaced by the machine's `operand`, and stores the registers back.  It contains
   no jump and computes no address, so it can reach nothing but that struct. */
#ifndef HOTLINE_LOOKAHEAD_STUBS_H
#define HOTLINE_LOOKAHEAD_STUBS_H

#include "lookahead/arena.h"
#include "lookahead/machine.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/numbering.h"

#include <Zydis/Zydis.h>

struct hl_decoded {
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    const uint8_t *bytes;
};

typedef void hl_stub(void);

struct hl_stubs {
    struct hl_machine *machine; /* the one that all stubs work on; they follow it in memory */
    struct hl_arena arena;
    struct hl_numbering *numbers;
    HL_ARRAY(int32_t) known;
};

bool hl_stubs_init(struct hl_stubs *stubs, struct hl_error *error);
void hl_stubs_free(struct hl_stubs *stubs);

/* The stub's distance from the machine.  It is 0 unless the instruction only computes, or if there
   is no room.  Instructions that differ only in their address share a stub. */
int32_t hl_stub_for(struct hl_stubs *stubs, const struct hl_decoded *decoded);

static inline void hl_run_stub(struct hl_machine *machine, int32_t distance)
{
    ((hl_stub *)((uint8_t *)machine + distance))();
}

/* The register of which this one is a part, or HL_ZERO if it is no general one. */
enum hl_register hl_general_register(ZydisRegister name);

#endif
