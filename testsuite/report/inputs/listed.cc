// The tests look for the comments at the ends of lines.
#include <cstdlib>

namespace
{

volatile unsigned sink;

unsigned next(unsigned state)
{
    return state * 1664525 + 1013904223;
}

__attribute__((noipa)) void heads()
{
    sink = 1;
}

} // namespace

template <class Number> struct Game {
    __attribute__((noipa)) static void play(long rounds);
};

// clang-format off
template <class Number> void Game<
    Number>::
play(long rounds)
// clang-format on
{
    Number state = 1;                   // once </script><img src=x> &amp; "é\"
    for (long i = 0; i < rounds; i++) { // the test
        state = next(state);            // each round
        if (state >> 31)                // a coin
            heads();                    // not inlined
        if (i % 1000 == 0)              // predictable
            sink = 2;                   // seldom
    }
}

int main(int, char **argv)
{
    Game<unsigned>::play(atol(argv[1]));
}
