// Usage: searches KEYS ROUNDS.  Binary searches as people write them, for random keys.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define APART extern "C" __attribute__((noipa))

APART size_t textbook(const unsigned *keys, size_t count, unsigned key)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

APART size_t library(const unsigned *keys, size_t count, unsigned key)
{
    return std::lower_bound(keys, keys + count, key) - keys;
}

// GCC 12 converts this one by itself, so a recording cannot count its arms.
APART size_t converted(const unsigned *keys, size_t count, unsigned key)
{
    size_t low = 0, high = count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (keys[middle] > key)
            high = middle;
        else
            low = middle;
    }
    return low;
}

int main(int, char **arguments)
{
    std::vector<unsigned> keys(strtoul(arguments[1], nullptr, 10));
    for (size_t i = 0; i < keys.size(); i++)
        keys[i] = 4 * i;
    unsigned long state = 1, sum = 0;
    for (long left = strtol(arguments[2], nullptr, 10); left > 0; left--)
        for (auto search : {textbook, library, converted}) {
            state = state * 6364136223846793005 + 1442695040888963407;
            sum += search(keys.data(), keys.size(), (state >> 32) * keys.size() >> 30);
        }
    printf("%lu\n", sum);
}
