/* Control flow and symbols of the kinds that BOLT has rules for.  Built twice into one program,
   the second time with -DTWIN, so that static names and their file's name are not unique. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noipa))

static APART unsigned mix(unsigned x)
{
    return x % 3 ? x * 2654435761U : x >> 3;
}

#ifdef TWIN
unsigned twin(unsigned x)
{
    return mix(x) + 1;
}
#else
unsigned twin(unsigned x);

APART unsigned odd(unsigned x)
{
    return x & 4 ? mix(x) : x;
}

static APART __attribute__((cold)) unsigned rare(unsigned x)
{
    return x ^ 77;
}

/* Case 2 is only ever fallen into, so no record shows that a block starts there. */
static APART unsigned table(unsigned x, unsigned kind)
{
    switch (kind) {
    case 0:
        return x + 3;
    case 1:
        x = mix(x);
        __attribute__((fallthrough));
    case 2:
        x = twin(x);
        __attribute__((fallthrough));
    case 3:
        return x ^ (x >> 7);
    case 4:
        return rare(x) + 2;
    case 5:
        return x * 5;
    default:
        return odd(x);
    }
}

static APART unsigned threaded(unsigned x)
{
    static const void *const steps[] = {&&add, &&call, &&never_direct, &&done};
    goto *steps[x % 2];
add:
    x += 9;
    goto *steps[x % 2 * 2 + 1];
call:
    x = mix(x);
never_direct:
    x ^= x << 3;
done:
    return x;
}

static APART unsigned recurse(unsigned x, unsigned depth)
{
    if (depth)
        x = recurse(x + 1, depth - 1);
    return twin(x) ^ x;
}

/* Laid out for the wrong case, so that BOLT has something to mend. */
static APART unsigned misjudged(unsigned x, unsigned round)
{
    if (__builtin_expect(round % 16 == 0, 1))
        x = mix(x) + twin(x);
    else
        x = twin(x) * 3;
    return mix(x) + round;
}

static int compare(const void *left, const void *right)
{
    return memcmp(left, right, 1 + (*(const unsigned *)left & 3));
}

int main(int argc, char **argv)
{
    unsigned x = 1, rounds = argc > 1 ? atoi(argv[1]) : 1000;
    for (unsigned i = 0; i < rounds; i++) {
        unsigned kind = i % 7, sorted[] = {x, i, x ^ i};
        qsort(sorted, 3, sizeof *sorted, compare);
        x = recurse(threaded(table(misjudged(x, i), kind == 2 ? 1 : kind)), i % 3);
    }
    printf("%u\n", x);
    return 0;
}
#endif
