/* x86's commonest integer arithmetic, with its flags.

   The recorder meets the thread's instructions in an order that its branch predictor has not
   learnt, so there are few branches here.  Operands of any size are moved to the top of 64 bits,
   where carry, sign and overflow are found in the same way for all of them. */
#ifndef HOTLINE_LOOKAHEAD_ARITHMETIC_H
#define HOTLINE_LOOKAHEAD_ARITHMETIC_H

#include "lookahead/insns.h"

static inline unsigned hl_bits_above(unsigned size)
{
    return 64 - 8 * size;
}

static inline uint64_t hl_mask_of(unsigned size)
{
    return UINT64_MAX >> hl_bits_above(size);
}

/* A write of 4 bytes clears the rest of a register, and a narrower one leaves it. */
static inline uint64_t hl_written(uint64_t old, uint64_t value, unsigned size)
{
    uint64_t mask = hl_mask_of(size);
    return (value & mask) | (old & ~mask & -(uint64_t)(size < 4));
}

static inline uint64_t hl_extended(uint64_t value, unsigned size, enum hl_extension extension)
{
    unsigned above = hl_bits_above(size);
    const uint64_t masks[] = {hl_mask_of(size), UINT32_MAX, UINT64_MAX};
    return (uint64_t)((int64_t)(value << above) >> above) & masks[extension];
}

/* `top` is the result, moved up by `above` bits. */
static inline uint16_t hl_flags_of(uint64_t top, unsigned above, bool carry, bool overflow)
{
    return overflow * HL_OVERFLOW | carry * HL_CARRY | !top * HL_ZERO_FLAG | (top >> 63) * HL_SIGN |
           !__builtin_parity((uint8_t)(top >> above)) * HL_PARITY;
}

/* Returns the new value of `left`, of which only the low `size` bytes mean anything. */
static inline uint64_t hl_operate(enum hl_operation operation, uint64_t left, uint64_t right,
                                  unsigned size, uint16_t *flags)
{
    unsigned above = hl_bits_above(size);
    uint64_t a = left << above, b = right << above;
    const uint64_t results[] = {
        [HL_ADD] = a + b,      [HL_OR] = a | b,  [HL_TEST] = a & b,        [HL_AND] = a & b,
        [HL_SUBTRACT] = a - b, [HL_XOR] = a ^ b, [HL_COMPARE_WITH] = a - b};
    uint64_t top = results[operation];
    bool adds = operation == HL_ADD;
    bool subtracts = (1 << HL_SUBTRACT | 1 << HL_COMPARE_WITH) >> operation & 1;
    bool flips_sign = (a ^ top) >> 63, signs_differ = (a ^ b) >> 63;
    *flags = hl_flags_of(top, above, (adds & (top < a)) | (subtracts & (a < b)),
                         flips_sign & ((adds & !signs_differ) | (subtracts & signs_differ)));
    return top >> above;
}

static inline bool hl_only_sets_flags(enum hl_operation operation)
{
    return (1 << HL_TEST | 1 << HL_COMPARE_WITH) >> operation & 1;
}

/* `count` is at least 1, and less than the width.  Overflow is defined only for a count of 1. */
static inline uint64_t hl_shifted(enum hl_shift shift, uint64_t value, unsigned count,
                                  unsigned size, uint16_t *flags)
{
    unsigned above = hl_bits_above(size);
    uint64_t old = value << above;
    uint64_t top = shift == HL_SHIFT_LEFT    ? old << count
                   : shift == HL_SHIFT_RIGHT ? old >> count
                                             : (uint64_t)((int64_t)old >> count);
    top = top >> above << above;
    bool carry = (shift == HL_SHIFT_LEFT ? old >> (64 - count) : value >> (count - 1)) & 1;
    *flags = hl_flags_of(top, above, carry, (old ^ top) >> 63);
    return top >> above;
}

/* x86 numbers its conditions in pairs: the even one holds if any of some flags is set, and the odd
   one is its opposite.  LESS is a made-up flag for "sign differs from overflow". */
static inline bool hl_holds(unsigned condition, unsigned flags)
{
    enum { LESS = 2 };
    static const uint16_t any_of[] = {
        HL_OVERFLOW, HL_CARRY,  HL_ZERO_FLAG, HL_CARRY | HL_ZERO_FLAG,
        HL_SIGN,     HL_PARITY, LESS,         LESS | HL_ZERO_FLAG,
    };
    flags |= (!(flags & HL_SIGN) != !(flags & HL_OVERFLOW)) * LESS;
    return ((flags & any_of[condition / 2]) != 0) != condition % 2;
}

#endif
