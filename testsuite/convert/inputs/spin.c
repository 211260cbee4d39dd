/* Spends about 40 ms in spin(), in a parent and in its child. */
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static volatile unsigned sink;

__attribute__((noipa)) void step(void)
{
    sink = sink * 3 + 1;
}

/* It makes a call, so it has a frame. */
__attribute__((noipa)) void spin(void)
{
    for (int i = 0; i < 200000; i++)
        sink = sink * 5 + 1;
    step();
    sink++;
}

int main(void)
{
    fork();
    while (clock() < CLOCKS_PER_SEC / 25)
        spin();
    wait(NULL);
    return 0;
}
