/* Each kind of call, a known number of times.  The tests depend on the lines. */
#define APART __attribute__((noipa))
static volatile int sink;

static inline __attribute__((always_inline)) void note(int value)
{
    if (value % 4 == 0)
        sink = value;
    sink++;
}

APART static void leaf(int value)
{
    note(value);
    if (value < 0)
        sink = -sink;
}

APART void other(int value)
{
    sink += value;
}

APART void forward(int value)
{
    sink++;
    leaf(value);
}

APART void once(void)
{
    leaf(1);
    sink++;
}

APART void never(void)
{
    sink = 0;
}

static void (*volatile handlers[])(int) = {leaf, other, other};

int work(void)
{
    for (int i = 0; i < 120; i++) {
        leaf(2 * i);
        forward(4 * i);
        handlers[i % 3](1);
    }
    once();
    return sink;
}
