// Compiled twice, with and without -DMAIN, so that both units have a copy of each inline function.
struct shape {
    virtual int sides() const = 0;
};

struct triangle : shape {
    int sides() const override { return 3; }
};

struct square : shape {
    int sides() const override { return 4; }
};

inline int twice(int value)
{
    if (value < 0)
        throw value;
    return 2 * value;
}

int measure(const shape &any);

#ifdef MAIN
static int at_start_up = twice(1);

int main()
{
    int total = at_start_up + measure(triangle());
    for (int i = 0; i < 5; i++)
        total += measure(square());
    try {
        twice(-total);
    } catch (int) {
        return total != 48;
    }
    return 1;
}
#else
int measure(const shape &any)
{
    return twice(any.sides());
}
#endif
