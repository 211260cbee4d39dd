/* A callee that is too large for GCC's limits is inlined where it is hot, and only there. */
/* { dg-do run } */
/* { dg-train "" } */
/* { dg-also-with "-flto" } */
#define ROUND(x) ((x) ^= (x) << 13, (x) ^= (x) >> 7, (x) *= 0x9e3779b1U)

unsigned mix(unsigned x)
{
    ROUND(x), ROUND(x), ROUND(x), ROUND(x), ROUND(x), ROUND(x);
    ROUND(x), ROUND(x), ROUND(x), ROUND(x), ROUND(x), ROUND(x);
    return x;
}

unsigned (*volatile keep)(unsigned) = mix;

__attribute__((noipa)) unsigned often(unsigned x)
{
    return mix(x) + 1;
}

__attribute__((noipa)) unsigned once(unsigned x)
{
    return mix(x) + 2;
}

int main(void)
{
    unsigned x = once(1);
    for (int i = 0; i < 100000; i++)
        x = often(x);
    return often(x) != keep(x) + 1;
}

/* { dg-final { scan-function-not often {<mix>} } } */
/* { dg-final { scan-function once {<mix>} } } */
