#include <string.h>

static volatile long sink;

/* Too large for GCC to inline by itself, at two calls. */
static long mix(long sum, long i)
{
    for (int round = 0; round < 2; round++) {
        sum = sum & 1 ? sum * 3 + i : sum / 2 + (i & 7);
        sum ^= sum % 5 ? sum >> 7 : (sum & 0xffff) << 3;
        sum += i % 3 ? sum % 11 : sum % 13;
        sum &= 0xffffff;
    }
    return sum % 17 ? sum : sum + i % 19;
}

long work(long units)
{
    long sum = 1;
    for (long i = 0; i < units * 50000; i++)
        sum = mix(mix(sum, i), sum);
    return sum;
}

/* Leaves all the work to the C library. */
void search(long units)
{
    static char text[1 << 18];
    const char *volatile start = memset(text, 'a', sizeof text - 1);
    for (long i = 0; i < units * 400; i++)
        sink += (long)strlen(start);
}
