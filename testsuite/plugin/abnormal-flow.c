/* Control flow that counters and inference could trip over: setjmp, computed gotos, asm goto, a
   nested function's goto, and calls that never return. */
/* { dg-do run } */
/* { dg-train "" } */
/* { dg-hotline "probes" } */
/* { dg-also-with "-O0" } */
/* { dg-also-with "-O3 -flto" } */
#include <setjmp.h>
#include <stdlib.h>

static jmp_buf escape;

static int interpret(const unsigned char *code)
{
    static const void *const operations[] = {&&add, &&twice, &&leave, &&stop};
    int value = 0;
    goto *operations[*code++];
add:
    value++;
    goto *operations[*code++];
twice:
    value *= 2;
    goto *operations[*code++];
leave:
    longjmp(escape, value);
stop:
    return value;
}

static int protected_run(const unsigned char *code)
{
    return setjmp(escape) ? -1 : interpret(code);
}

static int find_even(int from)
{
    __label__ found;
    void check(int value)
    {
        if (value % 2 == 0)
            goto found;
    }
    for (;; from++)
        check(from);
found:
    asm goto("" : : : : unreached);
    return from;
unreached:
    return -1;
}

int main(void)
{
    static const unsigned char programs[][5] = {{0, 1, 1, 0, 3}, {0, 2}};
    int sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += protected_run(programs[i % 10 == 0]) + find_even(i) - i;
    exit(sum != 900 * 5 - 100 + 500);
}
