/* Usage: coin random|sorted KERNEL ROUNDS

   Kernels whose branch is taken for half of the values.  Sorting the values leaves all counts as
   they are, and makes the branch predictable.  -DBRANCH and -DSELECT give the two forms by hand. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1 << 18, HALF = 128 };
static unsigned char values[COUNT];

#ifdef BRANCH
#define STAY_A_BRANCH() __asm__ volatile("")
#else
#define STAY_A_BRANCH()
#endif

/* Sets `variable` to `other` if `value` is below HALF. */
#define SELECT_IF_LOW(variable, other, value)                                                      \
    __asm__("cmp %3, %2; cmovb %1, %0" : "+r"(variable) : "r"(other), "r"(value), "i"(HALF))

/* Small enough for GCC to convert by itself. */
__attribute__((noipa)) static unsigned long one_variable(void)
{
    unsigned long hash = 1;
    for (int i = 0; i < COUNT; i++) {
        unsigned long value = values[i];
#ifdef SELECT
        unsigned long next = hash * 2 + value;
        SELECT_IF_LOW(next, hash, value);
        hash = next;
#else
        if (value >= HALF) {
            STAY_A_BRANCH();
            hash = hash * 2 + value;
        }
#endif
    }
    return hash;
}

/* Too large for that. */
__attribute__((noipa)) static unsigned long two_variables(void)
{
    unsigned long high = 1, low = 1;
    for (int i = 0; i < COUNT; i++) {
        unsigned long value = values[i];
#ifdef SELECT
        unsigned long next_high = high * value + low, next_low = low + i;
        SELECT_IF_LOW(next_high, high ^ value, value);
        SELECT_IF_LOW(next_low, low * 5 + value, value);
        high = next_high;
        low = next_low;
#else
        if (value >= HALF) {
            STAY_A_BRANCH();
            high = high * value + low;
            low += i;
        } else {
            high ^= value;
            low = low * 5 + value;
        }
#endif
    }
    return high + low;
}

static int compare(const void *left, const void *right)
{
    return *(const unsigned char *)left - *(const unsigned char *)right;
}

int main(int count, char **arguments)
{
    if (count != 4)
        return 2;
    unsigned long state = 1, sum = 0;
    for (int i = 0; i < COUNT; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        values[i] = state >> 56;
    }
    if (!strcmp(arguments[1], "sorted"))
        qsort(values, COUNT, 1, compare);
    for (long left = strtol(arguments[3], NULL, 10); left > 0; left--)
        sum += strcmp(arguments[2], "one_variable") ? two_variables() : one_variable();
    printf("%lu\n", sum);
}
