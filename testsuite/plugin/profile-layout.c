/* Counts decide what is hot, and what is set apart as cold. */
/* { dg-train "" } */
/* { dg-options "-fdump-tree-all" } */
#include <stdio.h>

__attribute__((noipa)) int scale(int x)
{
    if (x == 123456)
        printf("never %d\n", x);
    return x / 7;
}

__attribute__((noipa)) int unused(int x)
{
    return x / 7;
}

int main(void)
{
    int sum = 0;
    for (int i = 0; i < 5000; i++)
        sum += scale(i);
    return sum == 0;
}

/* { dg-final { scan-assembler {\.section\t\.text\.hot\.scale,} } } */
/* { dg-final { scan-assembler {^scale\.cold:} } } */
/* { dg-final { scan-assembler {\.section\t\.text\.unlikely\.unused,} } } */
/* { dg-final { scan-dump-times hotline_contexts "feedback optimisations are on" 2 } } */
