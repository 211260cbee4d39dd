/* Usage: unpredictable ROUNDS.  Each function has branches on random data. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noipa)) static

enum { COUNT = 1 << 16, KEYS = 256 };
static unsigned noise[COUNT], kept[COUNT], keys[KEYS];
static unsigned char places[KEYS];
static volatile unsigned sink;

APART unsigned search(unsigned key)
{
    unsigned low = 0, high = KEYS, trail = 0;
    do {
        unsigned middle = (low + high) / 2;
        if (keys[middle] < key) {
            low = middle + 1;
            trail += middle;
        } else {
            high = middle;
            trail ^= middle;
        }
    } while (low < high);
    return low + trail;
}

APART unsigned far_search(unsigned key)
{
    unsigned low = 0, high = KEYS, trail = 0;
    do {
        unsigned middle = (low + high) / 2;
        if (keys[places[places[places[places[middle]]]]] < key) {
            low = middle + 1;
            trail += middle;
        } else {
            high = middle;
            trail ^= middle;
        }
    } while (low < high);
    return low + trail;
}

APART int is_below(const unsigned *place, unsigned key)
{
    return keys[places[places[places[places[*place]]]]] < key;
}

/* Here the way from one iteration to the next leads through memory. */
APART unsigned search_by_call(unsigned key)
{
    unsigned low = 0, high = KEYS, trail = 0;
    do {
        unsigned middle = (low + high) / 2;
        unsigned place = middle;
        if (is_below(&place, key)) {
            low = middle + 1;
            trail += middle;
        } else {
            high = middle;
            trail ^= middle;
        }
    } while (low < high);
    return low + trail;
}

/* Each load could be made only once the one before it had been tested. */
APART unsigned neighbours(const unsigned *cell, unsigned count)
{
    if (cell[0] & 3 && cell[1] & 3 && cell[2] & 3 && cell[3] & 3 && cell[4] & 3)
        count += cell[5] & 7;
    return count;
}

APART size_t filter(const unsigned *from, unsigned *to)
{
    size_t count = 0;
    for (size_t i = 0; i < COUNT; i++)
        if (from[i] & 1)
            to[count++] = from[i];
    return count;
}

/* It stores where it loads, but the next iteration loads elsewhere. */
APART void clamp(unsigned *values, unsigned limit)
{
    for (size_t i = 0; i < COUNT; i++)
        if (values[i] > limit)
            values[i] = limit;
}

APART void rare_together(const unsigned *a, const unsigned *b, const unsigned *c)
{
    for (size_t i = 0; i < COUNT - 2; i++)
        if (a[i] & 1 && b[i] & 2 && c[i] & 4)
            sink = i;
}

APART unsigned foretelling(unsigned value, unsigned *other)
{
    unsigned order = value * 3, second = value >> 3;
    if (value & 16) {
        order = value * 4 + 1;
        second += value * 7;
    } else {
        order *= 4;
        second ^= value * 11;
    }
    *other = second;
    return order;
}

APART unsigned long joined(void)
{
    unsigned long high = 1, low = 1;
    for (unsigned i = 0; i < COUNT; i++) {
        if ((noise[i] & 7) > 2) {
            high += noise[i] * 3 + low;
            low += i;
        } else {
            high ^= noise[i];
            low -= noise[i] >> 2;
        }
        sink = high ^ low;
    }
    return high + low;
}

static inline unsigned long mix(unsigned mask, unsigned position_mask)
{
    unsigned long high = 1, low = 1;
    for (unsigned i = 0; i < COUNT; i++)
        if ((noise[i] & mask) | (i & position_mask)) {
            high = high * noise[i] + low;
            low += i;
        } else {
            high ^= noise[i];
            low = low * 5 + noise[i];
        }
    return high + low;
}

__attribute__((flatten)) APART unsigned long by_noise(void)
{
    return mix(32, 0);
}

__attribute__((flatten)) APART unsigned long by_position(void)
{
    return mix(0, 4096);
}

int main(int count, char **arguments)
{
    unsigned long state = 1, sum = 0;
    for (int i = 0; i < COUNT; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        noise[i] = state >> 32;
        keys[i % KEYS] = (unsigned)(i % KEYS) << 24;
        places[i % KEYS] = i;
    }
    for (long left = strtol(arguments[count - 1], NULL, 10); left > 0; left--) {
        sum += filter(noise, kept) + by_noise() + by_position() + joined();
        clamp(memcpy(kept, noise, sizeof kept), 3U << 30);
        rare_together(noise, noise + 1, noise + 2);
        for (unsigned i = 0, other; i < COUNT; i++)
            if (foretelling(noise[i], &other) & 1)
                sink = other;
        for (int i = 0; i < COUNT; i += 8)
            sum += search(noise[i]) + far_search(noise[i + 1]) + search_by_call(noise[i + 2]);
        for (unsigned i = 0; i < COUNT - 8;)
            i += neighbours(noise + i, 1);
    }
    printf("%lu %u\n", sum, sink);
}
