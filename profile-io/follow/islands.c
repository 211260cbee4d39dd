/* Two kinds of jump change only three bytes or fewer:

       b8 9d 00 00 00    mov $157, %eax
       eb xx .. .. ..    a short jump, which reaches 128 bytes either way
       e9 xx xx .. ..    a long one that keeps the zeros, and so reaches 64 KB forward */
#include "follow/islands.h"

#include "follow/agent_image.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { SHORT_JUMP = 0xeb, CHANGED_IN_LONG_JUMP = 3, FUNCTION_ALIGNMENT = 16 };

/* A decoder that starts at any byte falls into step well within this. */
enum { RUN_UP = 64 };

static bool is_among(hl_islands islands, uint64_t address)
{
    HL_EACH(island, islands)
        if (*island == address)
            return true;
    return false;
}

/* No-ops run after all if a branch leads into them, or if they are the start of a function that was
   compiled for patching.  An assembler does not pad with the single bytes that those have. */
static bool is_dead(const struct hl_binary *binary, uint64_t start, uint64_t end)
{
    enum { NEARBY = 256, SINGLE_NOP = 0x90 };
    struct hl_instructions code = hl_instructions_in(binary, start - NEARBY, 2 * NEARBY);
    bool is_entered = (uint8_t)*hl_binary_code(binary, start).start == SINGLE_NOP;
    HL_EACH(instruction, code)
        is_entered |= instruction->target >= start && instruction->target < end;
    free(code.items);
    return code.count && !is_entered;
}

/* Decodes from `next` on, and returns an island from `first` to `last`.  Padding is the no-ops that
   lead from a return or jump to an aligned address, and the island is its end. */
static uint64_t search(const struct hl_binary *binary, uint64_t next, uint64_t first, uint64_t last,
                       hl_islands taken)
{
    uint64_t padding = 0;
    while (next < last + HL_JUMP_SIZE) {
        struct hl_instruction instruction = hl_instruction_at(binary, next);
        next = instruction.next;
        uint64_t island = next - HL_JUMP_SIZE;
        if (instruction.kind != HL_INSTRUCTION_NOP)
            padding = instruction.goes_on || !instruction.kind ? 0 : next;
        else if (padding && next == roundup(padding, FUNCTION_ALIGNMENT) && island <= last &&
                 island >= MAX(first, padding) && !is_among(taken, island) &&
                 is_dead(binary, padding, next))
            return island;
    }
    return 0;
}

uint64_t hl_find_island(const struct hl_binary *binary, struct hl_instruction instruction,
                        hl_islands taken)
{
    uint64_t address = instruction.address, size = instruction.next - address, island = 0;
    const char *code = hl_binary_code(binary, address).start;
    if (size >= HL_SHORT_JUMP_SIZE && hl_fits_word(address, HL_SHORT_JUMP_SIZE)) {
        uint64_t from = address + HL_SHORT_JUMP_SIZE, first = from + INT8_MIN;
        island = search(binary, first - RUN_UP, first, from + INT8_MAX, taken);
    }
    if (!island && size >= HL_JUMP_SIZE && hl_fits_word(address, CHANGED_IN_LONG_JUMP) &&
        !memcmp(code + CHANGED_IN_LONG_JUMP, "\0", HL_JUMP_SIZE - CHANGED_IN_LONG_JUMP)) {
        uint64_t from = address + HL_JUMP_SIZE;
        island = search(binary, address, from, from + UINT16_MAX, taken);
    }
    return island;
}

size_t hl_emit_jump_to_island(uint8_t *code, uint64_t from, uint64_t island)
{
    int64_t distance = (int64_t)(island - from - HL_SHORT_JUMP_SIZE);
    if (distance != (int8_t)distance) {
        hl_emit_transfer(code, HL_OPCODE_JUMP, from, island);
        return CHANGED_IN_LONG_JUMP;
    }
    code[0] = SHORT_JUMP;
    code[1] = (uint8_t)distance;
    return HL_SHORT_JUMP_SIZE;
}
