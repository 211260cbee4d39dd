/* Functions with the same code, of which only the second of each pair runs. */
static volatile int sink;
#define KEPT __attribute__((noinline))
#define LOOP(n)                                                                                    \
    for (int i = 0; i < limit; i++)                                                                \
        sink += i * n

/* Their addresses matter, so one becomes a wrapper, with the other inlined or not. */
void wrapped_a(int limit) { LOOP(3); }
void wrapped_b(int limit) { LOOP(3); }
void (*volatile table[])(int) = {wrapped_a, wrapped_b};

/* One is removed or becomes an alias, and so do their callees, which nothing else calls. */
KEPT static void leaf_a(int limit) { LOOP(7); }
KEPT static void leaf_b(int limit) { LOOP(7); }
KEPT static void outer_a(int limit) { leaf_a(limit); sink++; }
KEPT static void outer_b(int limit) { leaf_b(limit); sink++; }

/* These are the same only once GCC has inlined the helper. */
static inline __attribute__((always_inline)) void helper(int i) { sink += i * 9; }
KEPT static void spelled_out(int limit) { LOOP(9); }
KEPT static void delegating(int limit) { for (int i = 0; i < limit; i++) helper(i); }

static volatile int never, ten = 10;

int work(void)
{
    for (int i = 0; i < 20; i++) {
        if (never) {
            outer_a(ten);
            spelled_out(ten);
        }
        table[1](ten);
        outer_b(ten);
        delegating(ten);
    }
    return 0;
}
