/* A shared library, built under several names with -DNAME=..., that calls back into its user. */
#define PASTE(a, b) a##b
#define NAMED(name, part) PASTE(name, part)

static volatile int sink;

static void NAMED(NAME, _inner)(void)
{
    sink++;
}

void NAMED(NAME, _entry)(void (*callback)(void))
{
    NAMED(NAME, _inner)();
    callback();
}

#ifdef CALLS_EARLY
void early(void);

__attribute__((constructor)) static void before_the_program(void)
{
    early();
}
#endif
