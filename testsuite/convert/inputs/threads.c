/* Runs under each name that it is given, for about 3 ms.  The time goes to a clone, whose name in
   the debug info is not that of its symbol, and to a loop that is inlined into its caller. */
#include <sys/prctl.h>
#include <time.h>

static volatile unsigned sink;

__attribute__((noipa)) void step(void)
{
    sink++;
}

__attribute__((noinline)) static void cloned(int rounds)
{
    for (int i = 0; i < rounds; i++)
        sink = sink * 5 + 1;
    step();
    sink++;
}

static inline __attribute__((always_inline)) void inlined(void)
{
    cloned(20000);
    for (int i = 0; i < 20000; i++)
        sink = sink * 3 + 1;
}

__attribute__((noipa)) void outer(void)
{
    inlined();
    sink++;
}

static void (*volatile indirect)(void) = outer;

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        prctl(PR_SET_NAME, argv[i]);
        for (clock_t end = clock() + CLOCKS_PER_SEC / 300; clock() < end;)
            indirect();
    }
    return 0;
}
