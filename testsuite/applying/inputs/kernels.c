/* Small hot spots, each of a kind that a profile has made faster or slower in a real program.
   Usage: kernels MILLISECONDS, for which each one runs. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define APART __attribute__((noipa))

enum { COUNT = 4096 };
volatile unsigned sink;
unsigned noise[COUNT], sums[COUNT];

/* ---- A rare call that needs many registers ---- */

APART void emit(unsigned value)
{
    sink = value;
}

__attribute__((used)) void flush(unsigned *bits)
{
    unsigned a = sink, b = sink, c = sink, d = sink, e = sink;
    emit(*bits);
    emit(a * b), emit(c * d), emit(a + e), emit(b + c), emit(d - e), emit(a - c), emit(b - d);
    emit(a ^ b), emit(c ^ d), emit(a | e), emit(b | c), emit(d & e), emit(a & c), emit(b & d);
    *bits = 1;
}

APART void put_bit(unsigned *bits, unsigned bit)
{
    *bits = *bits << 1 | bit;
    if (*bits >> 24)
        flush(bits);
}

APART void put_bits(void)
{
    unsigned bits = 1;
    for (int i = 0; i < COUNT; i++)
        put_bit(&bits, noise[i] & 1);
}

/* ---- Loops ---- */

APART void short_loop(unsigned length)
{
    for (unsigned i = 0; i < length; i++)
        sink = i * 77777;
}

APART void short_loops(void)
{
    for (int i = 0; i < COUNT; i++)
        short_loop(noise[i] % 8);
}

APART void long_loop(unsigned *to, const unsigned *from, unsigned length)
{
    for (unsigned i = 0; i < length; i++)
        to[i] += from[i];
}

APART void long_loops(void)
{
    for (int i = 0; i < 64; i++)
        long_loop(sums, noise, 500 + i);
}

/* ---- A path that never runs, and one that GCC knows to be cold ---- */

__attribute__((cold)) APART void complain(unsigned value)
{
    fprintf(stderr, "%u\n", value);
}

APART unsigned checked(unsigned value)
{
    if (value == 0)
        complain(value), abort();
    if (value & 1U << 31)
        value = sink / 7 + 123456;
    return value * 3;
}

APART void checks(void)
{
    for (int i = 0; i < COUNT; i++)
        sink = checked(noise[i] >> 1 | 1);
}

/* ---- A small function that goes one way for each caller ---- */

APART void yes(void)
{
    sink = 1;
}

APART void no(void)
{
    sink = 2;
}

static inline void pick(int which)
{
    which > 0 ? yes() : no();
}

APART void always(int which)
{
    pick(which);
    sink = 3;
}

APART void never(int which)
{
    pick(which);
    sink = 4;
}

APART void picks(void)
{
    for (int i = 0; i < COUNT; i++)
        always(1), never(-1);
}

/* ---- Indirect calls ---- */

#define TARGET(name, constant)                                                                     \
    static unsigned name(unsigned value)                                                           \
    {                                                                                              \
        return value ^ (constant);                                                                 \
    }
TARGET(first, 0x1111)
TARGET(second, 0x2222)
TARGET(third, 0x3333)
TARGET(fourth, 0x4444)
TARGET(fifth, 0x5555)
unsigned (*volatile targets[])(unsigned) = {first, second, third, fourth, fifth};

APART void one_target(void)
{
    for (int i = 0; i < COUNT; i++)
        sink = targets[i % 64 == 0](i);
}

APART void any_target(void)
{
    for (int i = 0; i < COUNT; i++)
        sink = targets[noise[i] % 5](i);
}

/* ---- A structure that is returned through two functions ---- */

struct token {
    unsigned kind;
    size_t start, length;
};

APART struct token word(size_t start, size_t length)
{
    return (struct token){1, start, length};
}

APART struct token number(size_t start)
{
    return (struct token){2, start, 1};
}

struct token next_token(size_t start)
{
    size_t length = sink * sink % 16 + sink % 5 + sink % 3;
    if (start % 4)
        return word(start, length + sink % 7);
    return number(start + length);
}

APART size_t either_token(size_t start)
{
    struct token pair[2];
    pair[0] = next_token(start);
    pair[1] = next_token(start + 1);
    return pair[start & 1].start;
}

APART void tokens(void)
{
    for (size_t i = 0; i < COUNT; i++)
        if (either_token(i) < i)
            abort();
}

int main(int count, char **arguments)
{
    void (*const kernels[])(void) = {put_bits, short_loops, long_loops, checks,
                                     picks,    one_target,  any_target, tokens};
    long period = count > 1 ? strtol(arguments[1], NULL, 10) * (CLOCKS_PER_SEC / 1000) : 0;
    for (int i = 0; i < COUNT; i++)
        noise[i] = (unsigned)random();
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        clock_t end = clock() + period;
        do
            for (int round = 0; round < 64; round++)
                kernels[i]();
        while (clock() < end);
    }
    return 0;
}
