/* Built with -fno-inline for the profile, and with INLINE defined to be ordered.  The two builds
   then differ in where the counts of `mix` and `step` run. */
#ifdef INLINE
#define INLINED __attribute__((always_inline, used, externally_visible)) inline
#else
#define INLINED
#endif
#define APART __attribute__((noipa))

unsigned mix(unsigned x), step(unsigned x);
volatile unsigned rounds = 1000;

INLINED unsigned mix(unsigned x)
{
    for (unsigned i = 0; i < rounds; i++)
        x = x * 33 + i;
    return x;
}

INLINED unsigned step(unsigned x)
{
    return mix(x) + 1;
}

/* Has hardly a count of its own. */
APART unsigned host(unsigned x)
{
    return step(x);
}

APART unsigned by_pointer(unsigned x)
{
    for (unsigned i = 0; i < rounds / 4; i++)
        x = x * 31 + i;
    return x;
}

unsigned (*volatile pointer)(unsigned) = by_pointer;

APART unsigned dispatch(unsigned x)
{
    return pointer(x) + 1;
}

APART unsigned called(unsigned x)
{
    for (unsigned i = 0; i < rounds / 8; i++)
        x = x * 29 + i;
    return x;
}

APART unsigned never(unsigned x)
{
    return x / rounds;
}

int main(int argc, char **argv)
{
    (void)argv;
    unsigned x = 0;
    for (int i = 0; i < 100; i++)
        x = called(dispatch(host(x)));
    return argc > 1 && never(x);
}
