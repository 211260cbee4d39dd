/* Hot loops that each of the profile's optimisations has something to say about. */
#ifdef PRAGMA
_Pragma(PRAGMA)
#endif
#ifndef ATTRIBUTE
#define ATTRIBUTE
#endif

int a[1000], b[1000];

ATTRIBUTE __attribute__((noipa)) void hot(int *x, int *y, int n)
{
    for (int i = 0; i < n; i++)
        x[i] += y[i];
}

int main(int count, char **arguments)
{
    for (int round = 0; round < 100; round++)
        hot(a, b, 998 + count);
    return 0;
}
