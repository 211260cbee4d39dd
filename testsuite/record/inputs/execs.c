/* Usage: execs N

   Computes for a few milliseconds, and then runs itself again, N times in all. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    for (clock_t began = clock(); clock() - began < CLOCKS_PER_SEC / 400;)
        for (volatile int i = 0; i < 20000; i++)
            continue;
    usleep(100);
    long left = strtol(argv[argc - 1], NULL, 10) - 1;
    char text[32];
    snprintf(text, sizeof text, "%ld", left);
    return left && execl(argv[0], argv[0], text, NULL);
}
