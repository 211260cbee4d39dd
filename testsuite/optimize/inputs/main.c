/* Usage: app UNITS [library].  A unit is about a millisecond of work. */
#include <stdio.h>
#include <stdlib.h>

long work(long units);
void search(long units);

int main(int argc, char **argv)
{
    long units = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    if (argc > 2)
        search(units);
    printf("%ld\n", work(argc > 2 ? 1 : units));
    return 0;
}
