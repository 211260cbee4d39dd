/* With no option, each function and each cold part gets a section, and GCC's prefixes stay. */
void abort(void);
__attribute__((cold)) void report(int);

static __attribute__((noinline)) int helper(int x)
{
    return x * 3;
}

__attribute__((hot)) int busy(int x)
{
    return helper(x);
}

int checked(int x)
{
    if (x < 0) {
        report(x);
        abort();
    }
    return x;
}

__attribute__((cold)) int rare(int x)
{
    return x + 1;
}

int plain(int x)
{
    return x + 2;
}

__attribute__((section("mine"))) int placed(int x)
{
    return x + 3;
}

int main(void)
{
    return 0;
}

/* { dg-final { scan-assembler {\.section\t\.text\.plain,} } } */
/* { dg-final { scan-assembler {\.section\t\.text\.hot\.busy,} } } */
/* { dg-final { scan-assembler {\.section\t\.text\.unlikely\.checked\.cold,} } } */
/* { dg-final { scan-assembler {\.section\t\.text\.unlikely\.rare,} } } */
/* { dg-final { scan-assembler {\.section\t\.text\.startup\.main,} } } */
/* { dg-final { scan-assembler {\.section\t\.text(\.hot)?\.helper\.h[0-9a-f]{8},} } } */
/* { dg-final { scan-assembler {^helper:} } } */
/* { dg-final { scan-assembler {\.section\tmine,} } } */
/* { dg-final { scan-assembler-not {\.text\.placed} } } */
