/* Each caller_ makes a hot call that is refused for another reason. */
#include <stdlib.h>

#define KEEP __attribute__((noipa))
#define STEP(x) ((x) = ((x) ^ (x) >> 7) * 33 + sink)
#define TIMES_4(step) ((step), (step), (step), (step))

volatile unsigned sink;
unsigned elsewhere(unsigned x);

unsigned huge(unsigned x)
{
    TIMES_4(TIMES_4(TIMES_4((STEP(x), STEP(x)))));
    return x;
}

unsigned often(unsigned x)
{
    return x + 1;
}

unsigned also(unsigned x)
{
    TIMES_4(TIMES_4(TIMES_4((STEP(x), STEP(x)))));
    return x + 2;
}

unsigned (*volatile unused)(unsigned) = huge; /* keeps a copy of it, even with -flto */

KEEP unsigned caller_huge(unsigned x)
{
    return huge(x) + 1;
}
KEEP unsigned caller_elsewhere(unsigned x)
{
    return elsewhere(x) + 1;
}
KEEP unsigned caller_library(void)
{
    return rand() + 1;
}
KEEP unsigned caller_pointer(unsigned (*step)(unsigned), unsigned x)
{
    return step(x) + 1;
}

int main(void)
{
    for (unsigned i = 0; i < 100000; i++)
        sink = caller_huge(i) + caller_elsewhere(i) + caller_library() +
               caller_pointer(i % 10 ? often : also, i);
    return !unused;
}
