/* Keeps decoded code from one burst to the next.

   Hot code is met in burst after burst, so each instruction is decoded only once.  Insns are
   grouped in blocks, which end at the first branch.  A block starts wherever control arrives, so
   blocks may overlap.  The bytes come from the file, and not from the process.

   Blocks lie in an arena in the order in which they first ran, which is much the order in which
   they will run again.  An open-addressed hash table finds them.  If the arena ever fills up, all
   blocks are forgotten, and the hot ones are soon decoded again. */
#include "lookahead/blocks.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MAX_BLOCK_INSNS = 64, FIRST_BITS = 13, ARENA_SIZE = 256 << 20 };

/* More bytes than a burst is likely to need for its new blocks, and for their stubs. */
enum { ROOM_FOR_BLOCKS = 256 << 10, ROOM_FOR_STUBS = 32 << 10 };

struct hl_block_slot {
    uint32_t hash;
    uint32_t offset; /* of the block in the arena, plus one; 0 in a free slot */
};

/* Cleared here, so that the page faults are not left to a burst. */
static struct hl_block_slot *new_slots(unsigned bits)
{
    size_t count = (size_t)1 << bits;
    struct hl_block_slot *slots = hl_reallocate(NULL, count, sizeof *slots);
    explicit_bzero(slots, count * sizeof *slots);
    return slots;
}

bool hl_blocks_init(struct hl_blocks *blocks, struct hl_error *error)
{
    *blocks = (struct hl_blocks){.slots = new_slots(FIRST_BITS), .bits = FIRST_BITS};
    return hl_stubs_init(&blocks->stubs, error) &&
           hl_arena_init(&blocks->arena, ARENA_SIZE, PROT_READ | PROT_WRITE, error);
}

void hl_blocks_free(struct hl_blocks *blocks)
{
    hl_stubs_free(&blocks->stubs);
    hl_arena_free(&blocks->arena);
    free(blocks->slots);
}

/* Returns the length of the instruction at that offset in the block's code. */
static size_t decode(struct hl_stubs *stubs, struct hl_text code, size_t offset,
                     struct hl_insn *insn)
{
    const uint8_t *bytes = (const uint8_t *)code.start + offset;
    uint8_t padded[HL_LONGEST_INSTRUCTION] = {0};
    size_t left = code.length - offset;
    if (left < sizeof padded)
        bytes = memcpy(padded, bytes, left);
    size_t length = hl_decode_common(bytes, insn);
    if (!length)
        length = hl_decode_rare(bytes, stubs, insn);
    if (insn->action == HL_MOVE_IF || insn->action == HL_LOAD_IF)
        insn->immediate = (int32_t)offset;
    if (length > left ||
        (insn->base == HL_BLOCK_START &&
         __builtin_add_overflow(insn->displacement, offset + length, &insn->displacement))) {
        *insn = hl_insn_for(HL_STOP);
        return 0;
    }
    return length;
}

static struct hl_block *decode_block(struct hl_blocks *blocks, struct hl_place first)
{
    struct hl_text code = hl_binary_code(first.image->binary, first.address);
    struct hl_insn insns[MAX_BLOCK_INSNS];
    struct hl_block head = {.first = first};
    do {
        head.last_size = decode(&blocks->stubs, code, head.size, &insns[head.count]);
        head.size += head.last_size;
    } while (insns[head.count++].action < HL_BRANCH && head.count < MAX_BLOCK_INSNS);

    struct hl_block *block =
        hl_arena_take(&blocks->arena, sizeof head + head.count * sizeof *insns);
    if (block) {
        *block = head;
        memcpy(block->insns, insns, head.count * sizeof *insns);
    }
    return block;
}

static struct hl_block_slot *slot_at(const struct hl_blocks *blocks, uint32_t position)
{
    return &blocks->slots[position & (((size_t)1 << blocks->bits) - 1)];
}

/* Neighbouring blocks tend to run together, so they get neighbouring slots. */
static uint32_t hash_of(struct hl_place place)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15, neighbourhood = 64, per_slot = 8;
    uint64_t scattered = (place.address / neighbourhood + (uintptr_t)place.image) * golden_ratio;
    return (scattered >> 32) + place.address % neighbourhood / per_slot;
}

static void grow(struct hl_blocks *blocks)
{
    struct hl_block_slot *old = blocks->slots, *end = old + ((size_t)1 << blocks->bits);
    blocks->slots = new_slots(++blocks->bits);
    for (const struct hl_block_slot *slot = old; slot < end; slot++) {
        if (!slot->offset)
            continue;
        uint32_t position = slot->hash;
        while (slot_at(blocks, position)->offset)
            position++;
        *slot_at(blocks, position) = *slot;
    }
    free(old);
}

struct hl_block *hl_block_at(struct hl_blocks *blocks, struct hl_place place)
{
    if (blocks->count >> (blocks->bits - 1))
        grow(blocks);
    uint32_t hash = hash_of(place), position = hash;
    struct hl_block_slot *slot;
    while ((slot = slot_at(blocks, position++))->offset) {
        struct hl_block *block = (struct hl_block *)(blocks->arena.start + slot->offset - 1);
        if (slot->hash == hash && block->first.address == place.address &&
            block->first.image == place.image)
            return block;
    }
    struct hl_block *block = decode_block(blocks, place);
    if (block) {
        *slot = (struct hl_block_slot){hash, (uint8_t *)block - blocks->arena.start + 1};
        blocks->count++;
    }
    return block;
}

void hl_blocks_prepare(struct hl_blocks *blocks)
{
    if (blocks->arena.end - blocks->arena.next < ROOM_FOR_BLOCKS) {
        blocks->arena.next = blocks->arena.start;
        blocks->count = 0;
        memset(blocks->slots, 0, sizeof *blocks->slots << blocks->bits);
    }
    if (3 * blocks->count >> blocks->bits)
        grow(blocks);
    hl_arena_prepare(&blocks->arena, ROOM_FOR_BLOCKS);
    hl_arena_prepare(&blocks->stubs.arena, ROOM_FOR_STUBS);
}
