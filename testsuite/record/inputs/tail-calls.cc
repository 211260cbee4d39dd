// Functions that go round in tail calls, and overflow a small stack if any of them is lost.
// Usage: tail-calls SHAPE DEPTH.  Built as two units, of which one has -DHELPERS.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#define APART __attribute__((noipa))

extern "C" {
long same_in_other_unit(long value);
bool even(long n), odd(long n);

#ifdef HELPERS
long same_in_other_unit(long value) { return value; }
APART bool odd(long n) { return n != 0 && even(n - 1); }
#else
volatile long sink;
volatile bool verbose;

APART long shared_odd(long n);
APART long shared(long n)
{
    if (n <= 0)
        return 0;
    if (n % 3)
        return shared_odd(n - 1);
    return shared(n - 1);
}
APART long shared_odd(long n) { return n % 5 ? shared(n) : shared(n - 1); }

APART void nothing_back(long n);
APART void nothing_forth(long n)
{
    if (n > 0)
        nothing_back(n - 1);
}
APART void nothing_back(long n)
{
    if (n & 1) {
        sink = n;
        if (n & 2)
            nothing_forth(n);
        else
            nothing_back(n - 1);
    } else {
        nothing_forth(n);
    }
}
long nothing(long n) { return nothing_forth(n), 0; }

APART long sum(long n) { return n ? n % 7 + sum(n - 1) : 0; }

long choice(long n);
long (*volatile pointer)(long) = choice;
APART long choice_a(long n) { return pointer(n - 1); }
APART long choice(long n)
{
    long result;
    switch (n % 5) {
    case 0: result = n ? choice_a(n) : 0; break;
    case 1: result = pointer(n - 1); break;
    case 2: sink = 2; result = choice_a(n); break;
    case 3: sink = 3; // fall through
    default: result = choice(n - 1);
    }
    return result;
}

static inline long same(long value) { return value; }
APART long inlined_back(long n);
static inline long either(long n) { return n & 1 ? inlined_back(n - 1) : inlined_back(n - 2); }
APART long inlined(long n) { return n > 0 ? same(either(n)) : 0; }
APART long inlined_back(long n) { return same(inlined(n)); }

// Not inlined, it would keep the caller's variable in memory.
static long step_down(long *n)
{
    if (*n % 4 == 0)
        sink = *n;
    else if (*n % 4 == 1)
        sink = 1;
    return --*n;
}
long address(long n);
APART long address_back(long n) { return n > 0 ? step_down(&n), address(n) : 0; }
APART long address(long n) { return step_down(&n) > 0 ? address_back(n) : 0; }

struct Guard {
    long value;
    explicit Guard(long n) : value(n) {}
    ~Guard() {}
};
long (*volatile may_throw)(long);
APART long scope(long n)
{
    Guard outer(n);
    if (outer.value > 0) {
        Guard inner(n - 1);
        return may_throw(inner.value);
    }
    return 0;
}

struct Pair {
    long low, high;
};
APART Pair pair_back(long n);
APART Pair pair_forth(long n)
{
    if (n & 1)
        return pair_back(n - 1);
    if (n > 0)
        return pair_back(n - 2);
    return {1, 2};
}
APART Pair pair_back(long n) { return pair_forth(n); }
long pair(long n) { return pair_forth(n).high; }

APART long across_back(long n);
APART long across(long n) { return n ? same_in_other_unit(across_back(n - 1)) : 0; }
APART long across_back(long n) { return across(n); }

APART bool all_of(long n) { return n == 0 || (sink >= 0 && all_of(n - 1)); }
long all(long n) { return all_of(n); }

APART long status_back(long n);
APART long status(long n)
{
    long error = n ? 0 : 7;
    if (error)
        return error;
    error = status_back(n - 1);
    if (error)
        return error;
    return 0;
}
APART long status_back(long n) { return status(n); }

static inline void log_nothing() {}
APART long logged(long n)
{
    if (!n)
        return 0;
    bool wanted = verbose;
    long result = logged(n - 1);
    if (wanted)
        log_nothing();
    return result;
}

APART bool even(long n) { return n == 0 || odd(n - 1); }
long parity(long n) { return even(n); }

struct Link {
    virtual bool holds(long n) const;
};
const Link link_to_itself, *volatile next_link = &link_to_itself;
APART bool Link::holds(long n) const { return n == 0 || (sink >= 0 && next_link->holds(n - 1)); }
long chain(long n) { return next_link->holds(n); }

// A plain build deletes what follows these calls.
static int level;
__attribute__((noinline)) static void note(long n) { if (level) sink = n; }
__attribute__((noinline)) static void note_each(long n) { for (int i = 0; i < 3; i++) note(n + i); }
APART long noted_back(long n);
APART long noted(long n) { long result = n ? noted_back(n - 1) : 0; note(result); return result; }
APART long noted_back(long n) { long result = noted(n); note_each(n); return result; }
APART long noted_sum(long n)
{
    if (!n)
        return 0;
    long result = n % 7 + noted_sum(n - 1);
    note(n);
    return result;
}

APART long checked_back(long n);
APART long checked(long n)
{
    long result = n ? checked_back(n - 1) : 0;
    for (long i = 0; i < n % 3; i++)
        for (long j = 0; j < i; j++)
            log_nothing();
    return result;
}
APART long checked_back(long n)
{
    long result = checked(n);
    switch (n % 5) {
    case 0: log_nothing(); break;
    case 1: note(1); break;
    case 3: note(n); break;
    }
    return result;
}

long looped(long n)
{
    if (n <= 0)
        return 1;
    long result = looped(n - 1);
    for (long i = 0; i < (result & 3); i++)
        log_nothing();
    return result;
}

__attribute__((noinline)) static int get_level() { return level; }
__attribute__((noinline)) static void assume_positive(long n) { if (n < 0) __builtin_unreachable(); }
const char *name = "name";
APART long assumed_back(long n);
APART long assumed(long n)
{
    long result = n ? assumed_back(n - 1) : 0;
    if (result < 0)
        __builtin_unreachable();
    assume_positive(n);
    if (!strcmp(name, "another name"))
        note(n);
    return result;
}
APART long assumed_back(long n)
{
    long result = assumed(n);
    if (get_level() > n)
        note(n);
#define FLAG(bit) if (n & 1 << (bit)) log_nothing();
    FLAG(0) FLAG(1) FLAG(2) FLAG(3) FLAG(4) FLAG(5) FLAG(6) FLAG(7) FLAG(8) FLAG(9) FLAG(10) FLAG(11)
    return result;
}

struct Tracer {
    long value;
    ~Tracer()
    {
        for (long i = 0; i < value % 3; i++)
            if (i & 1)
                log_nothing();
    }
};
long (*volatile traced_again)(long);
APART long traced(long n)
{
    Tracer tracer = {n};
    return n ? traced_again(n - 1) : 0;
}

// These only look idle.  Each result shows whether every call was made.
long total;
__attribute__((noinline)) static void add(long n) { total += n; }
__attribute__((noinline)) static void add_through(long *to) { ++*to; }
__attribute__((noinline)) static void add_indirectly() { add(1); }
APART void work(long n) { if (n) work(n - 1), add(n), add_through(&total), add_indirectly(); }
long busy(long n) { return work(n), total; }

struct Unwinding {
    bool &returned;
    ~Unwinding() { if (!returned) total++; }
};
APART void fall(long n)
{
    bool returned = false;
    Unwinding unwinding = {returned};
    if (!n)
        throw 0;
    fall(n - 1);
    returned = true;
}
long unwound(long n)
{
    try { fall(n); } catch (int) {}
    return total;
}

// These calls are not the last thing, so what follows them is counted only if it is reached.
APART long leave(long n) { exit(n < 0); }
APART long unfinished(long n)
{
    if (n)
        leave(n);
    return 1;
}
APART long hailstone(long n)
{
    if (!n)
        return 27;
    long result = hailstone(n - 1);
    if (result & 1)
        return 3 * result + 1;
    return result / 2;
}
APART long weighted(long n)
{
    if (!n)
        return 1;
    long result = weighted(n - 1), weight = 1;
    if (n % 3)
        weight = 5;
    return result + weight;
}
APART long hashed_back(long n);
APART long hashed(long n)
{
    unsigned long result = n ? hashed_back(n - 1) : 0;
    for (long i = 0; i < n % 5; i++)
        result = result * 31 + i;
    return result;
}
APART long hashed_back(long n) { return hashed(n); }
APART Pair picked_back(long n);
APART long picked(long n)
{
    Pair pair = picked_back(n);
    return pair.low & 1 ? pair.high * 7 : pair.high + 1;
}
APART Pair picked_back(long n) { return {n, n ? picked(n - 1) & 255 : 0}; }
APART void lend(long n, long *outer)
{
    long own = *outer + 1;
    if (n)
        lend(n - 1, &own);
    note(n);
}
long lent(long n) { return lend(n, &n), 0; }
APART bool is_odd(long n) { return n & 1; }
APART bool both(long n) { return n > 0 && is_odd(n); }
long tested(long n) { return both(n) + both(n + 1) + both(n + 2); }

int main(int, char **argv)
{
    may_throw = scope;
    traced_again = traced;
#define SHAPE(name) if (!strcmp(argv[1], #name)) printf("%ld\n", name(atol(argv[2])));
    SHAPE(shared) SHAPE(nothing) SHAPE(sum) SHAPE(choice) SHAPE(inlined) SHAPE(address)
    SHAPE(scope) SHAPE(pair) SHAPE(across) SHAPE(all) SHAPE(status) SHAPE(logged)
    SHAPE(parity) SHAPE(chain) SHAPE(noted) SHAPE(noted_sum) SHAPE(checked) SHAPE(traced)
    SHAPE(assumed) SHAPE(hailstone) SHAPE(weighted) SHAPE(hashed) SHAPE(picked) SHAPE(lent)
    SHAPE(looped) SHAPE(busy) SHAPE(unwound) SHAPE(unfinished) SHAPE(tested)
    return 0;
}
#endif
}
