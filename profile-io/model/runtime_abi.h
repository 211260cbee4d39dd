/* SPDX-License-Identifier: MIT-0

   What an `instrument` build contains, and what it calls.  The plugin builds these structures as
   GCC trees; the runtime reads them.  Every field is as wide as a pointer. */
#ifndef HOTLINE_MODEL_RUNTIME_ABI_H
#define HOTLINE_MODEL_RUNTIME_ABI_H

#include <stdint.h>

/* Holds one pointer to a struct hotline_unit per translation unit. */
#define HOTLINE_UNIT_SECTION "hotline_units"
enum { HOTLINE_ABI_VERSION = 1 };

struct hotline_unit {
    uintptr_t version;

    /* One counter per block probe, in the order of the description, raised with a relaxed atomic
       add.  A function that starts with a loop has one more, after its others, for its entries. The
       pointer starts out at a static array; the runtime moves the counts into a shared file. */
    uint64_t *counters;
    uintptr_t counter_count;

    /* One flag per function, zero until the runtime has been told of its first call. */
    unsigned char *called;
    uintptr_t function_count;

    uintptr_t indirect_call_count;

    /* For each function: string identity, u64 checksum, ULEB128 probe count, and for each probe a
       u8 enum hotline_probe_kind, a u16 shape and, for a direct call, the string identity of the
       callee.  The kind of probe 1 has HOTLINE_STARTS_LOOP added if a loop leads back to it, and
       that of a call has HOTLINE_COUNTS_SIZES if it has a counter for each class of sizes.
       Strings end in NUL; numbers are little-endian.

       Then, for each instance that was inlined early: an empty string, ULEB128 function, ULEB128
       probe of the call, a u8 that is 1 if the caller is itself an instance, and ULEB128 caller.  A
       function is counted back from the unit's last, which is 1, and an instance back from this. */
    const unsigned char *description;
    uintptr_t description_size;

    uintptr_t runtime_state[4]; /* zero at first */
};

enum hotline_probe_kind { HOTLINE_BLOCK, HOTLINE_INDIRECT_CALL, HOTLINE_DIRECT_CALL };
enum { HOTLINE_STARTS_LOOP = 0x80, HOTLINE_COUNTS_SIZES = 0x40 };

/* The classes are 0, 1 to 3, 4 to 7, 8 to 15, 16 to 31, 32 to 63, and all larger sizes. */
enum { HOTLINE_SIZE_CLASSES = 7 };
static inline unsigned hotline_size_class(uint64_t size)
{
    return (size >= 1) + (size >= 4) + (size >= 8) + (size >= 16) + (size >= 32) + (size >= 64);
}

/* Called on entry to a function, unless its flag is seen to be set.  Functions are numbered from 0
   in each unit. */
void __hotline_first_call(struct hotline_unit *unit, uintptr_t function);

/* Called before each indirect call.  They too are numbered from 0 in each unit. */
void __hotline_indirect_call(struct hotline_unit *unit, uintptr_t call, const void *target);

/* Raises a counter.  The plugin does that in line where it takes no help from a library. */
void __hotline_count(struct hotline_unit *unit, uintptr_t counter);

/* Called before memcpy and its like, with the counter of the first class. */
void __hotline_count_size(struct hotline_unit *unit, uintptr_t counter, uintptr_t size);

/* Changes the number of unfinished calls from one place, and returns what it was. */
int __hotline_nest(int *depth, int change);

#endif
