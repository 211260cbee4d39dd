/* Cycles without a cycle counter: a chain's time over that of a chain of one-cycle additions.

   Runs last microseconds, so that many escape interrupts and the other thread of the core.  A block
   alternates runs of the two chains and takes the fastest of each; it is over before the clock
   frequency moves.  The median of the blocks is the result, and their spread says whether to try
   again. */
#include "sched/snippet.h"

#include <math.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __x86_64__
#include <pmmintrin.h>
#else
#define MAP_32BIT 0 /* so that this compiles; the command does not get here */
#endif

enum {
    RUN_NANOSECONDS = 10000,
    RUNS_PER_BLOCK = 8,
    BLOCKS = 15,
    ATTEMPTS = 6,
    TIME_LIMIT_SECONDS = 20,
};

/* The quartiles of a stable point are no further apart than these together. */
static const double stable_cycles = 0.03, stable_fraction = 0.005;

enum { UNIT, BRIDGE, LATENCY, THROUGHPUT, SNIPPET_COUNT };

/* Shared with the child. */
struct bench {
    struct hl_snippet snippets[SNIPPET_COUNT];
    bool wanted[SNIPPET_COUNT], unstable[SNIPPET_COUNT];
    double cycles[SNIPPET_COUNT];
};

static double time_run(struct hl_snippet *snippet, uint64_t iterations)
{
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    ((hl_snippet_code *)snippet->code)(iterations, snippet->memory);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec);
}

/* A long and a short run, whose difference is free of fixed costs. */
struct stopwatch {
    struct hl_snippet *snippet;
    uint64_t iterations;
    double fastest_long, fastest_short;
};

static struct stopwatch stopwatch_for(struct hl_snippet *snippet)
{
    enum { TRIAL_ITERATIONS = 8 };
    double fastest = INFINITY;
    for (int run = 0; run < RUNS_PER_BLOCK; run++)
        fastest = fmin(fastest, time_run(snippet, TRIAL_ITERATIONS));
    uint64_t iterations = (uint64_t)(RUN_NANOSECONDS * TRIAL_ITERATIONS / fmax(fastest, 1)) + 1;
    return (struct stopwatch){snippet, iterations, INFINITY, INFINITY};
}

static void lap(struct stopwatch *watch)
{
    uint64_t few = watch->iterations / 8 + 1;
    watch->fastest_short = fmin(watch->fastest_short, time_run(watch->snippet, few));
    watch->fastest_long =
        fmin(watch->fastest_long, time_run(watch->snippet, few + watch->iterations));
}

static double time_per_iteration(const struct stopwatch *watch)
{
    return (watch->fastest_long - watch->fastest_short) / (double)watch->iterations;
}

static double time_block(struct stopwatch chain, struct stopwatch unit)
{
    for (int run = 0; run < RUNS_PER_BLOCK; run++) {
        lap(&unit);
        lap(&chain);
    }
    return time_per_iteration(&chain) / time_per_iteration(&unit);
}

static int compare_doubles(const void *a, const void *b)
{
    return HL_COMPARE(*(const double *)a, *(const double *)b);
}

/* Keeps the steadiest attempt.  But a busy neighbour on the core can lower throughput steadily, and
   never raises it; so that is always tried more than once, and the fastest attempt is kept. */
static double measure_cycles(struct bench *bench, size_t which)
{
    struct stopwatch chain = stopwatch_for(&bench->snippets[which]);
    struct stopwatch unit = stopwatch_for(&bench->snippets[UNIT]);
    double cycles = INFINITY, spread = INFINITY, ratios[BLOCKS];
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
        for (int block = 0; block < BLOCKS; block++)
            ratios[block] = time_block(chain, unit);
        hl_sort(ratios, BLOCKS, sizeof *ratios, compare_doubles);
        double median = ratios[BLOCKS / 2], width = ratios[BLOCKS * 3 / 4] - ratios[BLOCKS / 4];
        if (which == THROUGHPUT ? median < cycles : width < spread) {
            cycles = median;
            spread = width;
        }
        if (spread <= stable_cycles + stable_fraction * cycles &&
            (which != THROUGHPUT || attempt > 1))
            return cycles;
    }
    bench->unstable[which] = true;
    return cycles;
}

static _Noreturn void run_child(struct bench *bench)
{
    prctl(PR_SET_DUMPABLE, 0); /* a fault is an answer, and needs no core file */
    alarm(TIME_LIMIT_SECONDS);
#ifdef __x86_64__
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
    for (size_t i = 0; i < SNIPPET_COUNT; i++)
        if (mprotect(bench->snippets[i].code, HL_SNIPPET_PAGE, PROT_READ | PROT_EXEC) != 0)
            _exit(1);
    for (size_t i = 0; i < SNIPPET_COUNT; i++)
        if (bench->wanted[i])
            bench->cycles[i] = measure_cycles(bench, i);
    _exit(0);
}

/* Returns what went wrong, or NULL. */
static const char *run_in_child(struct bench *bench)
{
    int status;
    pid_t child = fork();
    if (child == 0)
        run_child(bench);
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return "no process could be started for it";
    if (WIFEXITED(status))
        return WEXITSTATUS(status) ? "this system does not allow generated code to run" : NULL;
    if (WTERMSIG(status) == SIGILL)
        return "it is illegal on this CPU";
    return WTERMSIG(status) == SIGALRM ? "it does not finish" : "it faults";
}

static const char *measure(struct hl_form *form, struct bench *bench)
{
    enum hl_link link = hl_chain_link(&form->decoded, &form->chain);
    struct hl_disassembly unit = hl_calibrating_instruction(), bridge = hl_bridging_instruction();
    bench->wanted[BRIDGE] = link == HL_LINK_FLAGS;
    bench->wanted[LATENCY] = link != HL_UNLINKED;
    bench->wanted[THROUGHPUT] = hl_chain_can_unlink(&form->decoded);
    if (!bench->wanted[LATENCY] && !bench->wanted[THROUGHPUT])
        return "its copies can be neither chained nor made independent";
    if (!hl_snippet_build(&bench->snippets[UNIT], &unit, HL_LINK_REGISTER) ||
        !hl_snippet_build(&bench->snippets[BRIDGE], &bridge, HL_LINK_REGISTER) ||
        !hl_snippet_build(&bench->snippets[LATENCY], &form->decoded, link) ||
        !hl_snippet_build(&bench->snippets[THROUGHPUT], &form->decoded, HL_UNLINKED))
        return "it has no encoding with other operands";
    const char *failure = run_in_child(bench);
    if (failure)
        return failure;
    if (bench->wanted[LATENCY])
        form->latency = fmax(0, bench->cycles[LATENCY] - bench->cycles[BRIDGE]);
    if (bench->wanted[THROUGHPUT])
        form->inverse_throughput = fmax(0, bench->cycles[THROUGHPUT]);
    if (bench->unstable[LATENCY] || bench->unstable[BRIDGE])
        form->unstable = bench->unstable[THROUGHPUT] ? "latency inverse_throughput" : "latency";
    else if (bench->unstable[THROUGHPUT])
        form->unstable = "inverse_throughput";
    return NULL;
}

void hl_measure_form(struct hl_form *form)
{
    if (form->error || (form->error = hl_chain_obstacle(&form->decoded)))
        return;
    struct bench *bench = mmap(NULL, sizeof *bench, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
    if (bench == MAP_FAILED) {
        form->error = "there is no memory for it";
        return;
    }
    form->error = measure(form, bench);
    munmap(bench, sizeof *bench);
}
