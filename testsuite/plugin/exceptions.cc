// Exceptions pass through instrumented, annotated and inlined code, and through cold parts.
// { dg-do run }
// { dg-train "" }
// { dg-hotline "probes" }
// { dg-also-with "-flto -g" }
static int alive;

struct Guard {
    Guard() { alive++; }
    ~Guard() { alive--; }
};

struct Step {
    virtual int take(int value) const = 0;
};

struct Named {
    virtual const char *name() const { return "step"; }
};

struct Halve : Named, Step { // reached through a thunk
    int take(int value) const override
    {
        Guard guard;
        if (value % 1000 == 999)
            throw value;
        return value / 2;
    }
};

struct Negate : Step {
    int take(int value) const override { return -value; }
};

static Halve halve;
static Negate negate;
const Step *volatile steps[] = {&halve, &halve, &negate};

int main()
{
    long sum = 0, caught = 0;
    for (int i = 0; i < 6000; i++)
        try {
            Guard guard;
            sum += steps[i % 3]->take(i);
        } catch (int) {
            caught++;
        }
    return !(alive == 0 && caught == 4 && sum == -9996);
}
