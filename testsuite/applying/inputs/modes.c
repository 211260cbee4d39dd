/* A program with a mode that training never runs.  Its work is in every kind of place: functions of
   its own, rare paths of hot functions, and the copies that inlining makes or leaves behind.  Each
   piece has a division, a loop that -O2 vectorises, and a call that -O2 inlines. */
#define APART __attribute__((noipa))

__attribute__((used)) unsigned from[256], to[256];
volatile unsigned sink, other_mode;

static inline unsigned blend(unsigned x)
{
    sink = x ^ sink << 3;
    sink = x + sink * 5;
    sink = x - (sink >> 2);
    sink = x | sink * 9;
    return sink + x;
}

#define WORK(x)                                                                                    \
    do {                                                                                           \
        for (int i = 0; i < 256; i++)                                                              \
            to[i] += from[i];                                                                      \
        sink = blend((x) / 11);                                                                    \
    } while (0)

#define SPIN(x) (sink = sink * 3 + (x))

APART void never_called(unsigned x)
{
    WORK(x);
}

APART void called_once(unsigned x)
{
    WORK(x);
}

APART void rare_path(unsigned x)
{
    SPIN(x);
    if (other_mode)
        WORK(x);
}

APART void deep_rare_path(unsigned x)
{
    SPIN(x);
    if (other_mode == 1 && sink == 2 && x == 3)
        WORK(x);
}

static void only_in_other_mode(unsigned x)
{
    WORK(x);
}

APART void holds_untrained_callee(unsigned x)
{
    SPIN(x);
    if (other_mode)
        only_in_other_mode(x);
}

static inline __attribute__((always_inline)) void shared(unsigned x)
{
    SPIN(x);
    if (other_mode)
        WORK(x);
}

APART void busy_copy(unsigned x)
{
    shared(x);
}

APART void idle_copy(unsigned x)
{
    shared(x);
}

APART void unrun_copy(unsigned x)
{
    shared(x);
}

/* The hot call is inlined, and takes all the counts with it. */
void left_behind(unsigned x)
{
    SPIN(x);
    SPIN(x / 11);
    if (other_mode)
        WORK(x);
}

APART void takes_the_counts(unsigned x)
{
    left_behind(x);
}

/* Loops that only -O3 works on, in a function that is hot. */
APART void rare_loops(unsigned *restrict p, unsigned n, int flag)
{
    SPIN(n);
    if (!other_mode)
        return;
    for (unsigned i = 0; i < n; i++)
        p[i] = p[i] * 3 + 1;
    for (unsigned i = 0; i < n; i++)
        if (flag)
            sink = i;
        else
            SPIN(i);
}

void (*volatile unused[])(unsigned) = {never_called, unrun_copy, left_behind};

int main(void)
{
    called_once(1);
    idle_copy(1);
    for (unsigned i = 0; i < 300000; i++) {
        rare_path(i);
        deep_rare_path(i);
        holds_untrained_callee(i);
        busy_copy(i);
        takes_the_counts(i);
        rare_loops(to, 256, i & 1);
    }
    return 0;
}
