/* Allocation and growing arrays.  Readers enforce their limits before they allocate, so running
   out of memory is not a kind of bad input: it aborts.  Everything is released with free(). */
#ifndef HOTLINE_SUPPORT_MEMORY_H
#define HOTLINE_SUPPORT_MEMORY_H

#include "support/error.h"

#include <stddef.h>

void *hl_allocate(size_t count, size_t size); /* zeroed */
void *hl_reallocate(void *memory, size_t count, size_t size);
char *hl_copy_text(const char *text, size_t length); /* adds the NUL */
char *hl_format(const char *format, ...) HL_PRINTF(1, 2);
__attribute__((noreturn)) void hl_out_of_memory(void);

#define HL_NEW(type, count) ((type *)hl_allocate(count, sizeof(type)))
#define HL_LENGTH(array) (sizeof(array) / sizeof *(array))

/* An array that grows.  All zeros is the empty one.  Its room is implied by its count (the next
   power of two), so add to it only with HL_PUSH.  Lowering the count is fine. */
#define HL_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
    }

/* Appends a zeroed item and yields its address.  Earlier addresses become invalid. */
#define HL_PUSH(array)                                                                             \
    ((array).items =                                                                               \
         (__typeof__((array).items))hl_grow((array).items, (array).count, sizeof *(array).items),  \
     &(array).items[(array).count++])

/* Loops with `item` pointing to each element of anything that has `items` and `count`. */
#define HL_EACH(item, array)                                                                       \
    for (__typeof__(*(array).items) *item = (array).items;                                         \
         item && item < (array).items + (array).count; item++)

/* Removes an item that equals `value`.  The last item takes its place. */
#define HL_REMOVE(array, value)                                                                    \
    HL_EACH(candidate, array)                                                                      \
        if (*candidate == (value)) {                                                               \
            *candidate = (array).items[--(array).count];                                           \
        }

#define HL_SORT(array, compare)                                                                    \
    hl_sort((array).items, (array).count, sizeof *(array).items, compare)

/* -1, 0 or 1, for comparison functions. */
#define HL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

void *hl_grow(void *items, size_t count, size_t size);

/* qsort, but `items` may be NULL when there are none. */
void hl_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
