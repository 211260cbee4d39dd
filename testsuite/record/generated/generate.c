/* Usage: generate SEED
   Prints a program that mixes the steps in steps/, and whose log is the same in every plain run.

   The program is a tree of parts.  A part is a function that takes a few steps and runs other
   parts, in a thread or in another process, one at a time so that their lines cannot mingle.  The
   part that a process starts with also ends it.  The first line tells the runner how to build and
   run it. */
#define _GNU_SOURCE 1
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
#define PICK(array) ((array)[below(LENGTH(array))])

enum { STEPS_IN_PROGRAM = 6, MAX_DEPTH = 2, VARIETIES = 1000 };

/* What a step needs, and what a variant or an earlier step may rule out. */
enum {
    PATHS = 1,     /* /proc, /dev, or files to execute and load */
    RESOURCES = 2, /* descriptors, queued signals and file space */
    NO_ASAN = 4,   /* AddressSanitizer has its own use for the stack, or for /proc at exit */
    NO_TSAN = 8,   /* ThreadSanitizer defers signals, and has a thread of its own */
    NO_SANITIZER = NO_ASAN | NO_TSAN,
};

struct choice {
    const char *name;
    int needs;
};

static const struct choice blocking_steps[] = {
    {"whole_write", RESOURCES},
    {"whole_writev", RESOURCES},
    {"whole_sendmsg", RESOURCES},
    {"whole_recv", RESOURCES},
    {"whole_sendfile", RESOURCES},
    {"whole_splice", RESOURCES},
    {"whole_getrandom", 0},
    {"whole_urandom", RESOURCES | PATHS},
    {"timed_epoll_wait", RESOURCES},
    {"timed_poll", 0},
    {"timed_select", 0},
    {"timed_nanosleep", 0},
    {"timed_sigtimedwait", 0},
    {"timed_semtimedop", 0},
    {"timed_recv", RESOURCES},
    {"timed_futex", 0},
};

static const struct choice other_steps[] = {
    {"masks", 0},
    {"dispositions", NO_TSAN},
    {"sigwait_on_all", 0},
    {"signalfd_on_all", RESOURCES},
    {"queued_signals", RESOURCES | NO_TSAN},
    {"interval_timer", NO_TSAN},
    {"posix_timer", RESOURCES | NO_TSAN},
    {"alternate_stack", NO_TSAN},
    {"no_alternate_stack", 0},
    {"jumps_from_handler", RESOURCES | NO_TSAN},
    {"own_faults", RESOURCES},
    {"own_traps", NO_TSAN},
    {"fibers", NO_SANITIZER},
    {"short_threads", 0},
    {"cancellation", PATHS | RESOURCES | NO_SANITIZER},
    {"same_user_again", RESOURCES | NO_TSAN},
    {"census", PATHS | RESOURCES | NO_TSAN},
    {"failed_exec", 0},
    {"stop_and_continue", 0},
    {"descriptors", 0},
};

/* Here `needs` is what each rules out. */
static const struct choice confinements[] = {
    {"change_root", PATHS}, {"change_user", 0}, {"lower_limits", RESOURCES}};
static const struct choice variants[] = {{"pie", 0},        {"no-pie", 0}, {"static", 0},
                                         {"static-pie", 0}, {"O0", 0},     {"Os", 0},
                                         {"asan", NO_ASAN}, {"ubsan", 0},  {"tsan", NO_TSAN}};

static const char *const settings[] = {"direct",     "direct", "direct", "container",
                                       "other-user", "shell",  "killed", "killed"};
static const char *const spawns[] = {"by_vfork", "by_posix_spawn", "by_system"};
static const char *const execs[] = {"end_by_exec", "end_by_exec_without_environment",
                                    "end_by_exec_from_thread"};

/* Where a part runs. */
struct place {
    enum { THREAD, FORKED, EXECUTED } kind;
    int depth, ruled_out;
    bool has_threads_above; /* it, or a process that it was forked from, is not a main thread */
};

static uint64_t random_state;
static int part_count, steps_left = STEPS_IN_PROGRAM;
static bool is_sandboxed;
static FILE *parts;

/* Call it once in a statement, or the program would depend on the compiler's order of evaluation.
 */
static int below(int limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    uint64_t mixed = (random_state ^ random_state >> 29) * 0xbf58476d1ce4e5b9U;
    return (int)((mixed >> 33) % (unsigned)limit);
}

static const char *pick_step(const struct choice *steps, int count, int ruled_out)
{
    for (;;) {
        const struct choice *step = &steps[below(count)];
        if (!(step->needs & ruled_out))
            return step->name;
    }
}

static void write_step(FILE *body, const struct place *place)
{
    steps_left--;
    int variety = below(VARIETIES), kind = below(10);
    if (kind >= 4) {
        fprintf(body, "    %s(%d);\n",
                pick_step(other_steps, LENGTH(other_steps), place->ruled_out), variety);
        return;
    }
    const char *step = pick_step(blocking_steps, LENGTH(blocking_steps), place->ruled_out);
    if (kind == 0)
        fprintf(body, "    computing(WORK_MS);\n    %s(%d);\n", step, variety);
    else
        fprintf(body, "    disturbed(%s, %d, %d);\n", step, variety, below(16));
}

static int write_part(struct place place);

static int write_executed_part(const struct place *place)
{
    return write_part((struct place){EXECUTED, place->depth + 1, place->ruled_out, false});
}

static void write_branch(FILE *body, const struct place *place)
{
    struct place inner = *place;
    inner.depth++;
    int kind = below(place->ruled_out & PATHS ? 2 : 4);
    /* The sanitizers do not support new threads in the child of a threaded process. */
    bool may_fork =
        !(place->ruled_out & NO_TSAN) && !(place->ruled_out & NO_ASAN && place->has_threads_above);
    if (kind == 0 || (kind == 1 && !may_fork)) {
        inner.kind = THREAD;
        inner.has_threads_above = true;
        fprintf(body, "    in_thread(part_%d);\n", write_part(inner));
    } else if (kind == 1) {
        inner.kind = FORKED;
        fprintf(body, "    by_fork(part_%d);\n", write_part(inner));
    } else {
        const char *spawn = PICK(spawns);
        fprintf(body, "    %s(%d);\n", spawn, write_executed_part(place));
    }
}

static void write_ending(FILE *body, const struct place *place)
{
    int kind = below(10), variety = below(VARIETIES);
    if (kind < 3 && place->depth < MAX_DEPTH && !(place->ruled_out & PATHS)) {
        fprintf(body, "    %s(%d);\n", execs[kind], write_executed_part(place));
        return;
    }
    fputs("    say(\"the end\");\n", body);
    if (kind == 3 && !(place->ruled_out & NO_SANITIZER)) {
        is_sandboxed = true;
        fprintf(body, "    end_in_%s(%d);\n", below(3) ? "filter" : "strict_mode", variety);
    } else if (kind == 4) {
        fprintf(body, "    end_by_signal(%d);\n", variety);
    } else {
        const char *call = place->kind == FORKED ? "_exit" : kind < 7 ? "end_with_leak" : "exit";
        fprintf(body, "    %s(%d);\n", call, below(2) ? 0 : variety % 256);
    }
}

/* Returns the part's number. */
static int write_part(struct place place)
{
    int number = part_count++;
    char *text;
    size_t size;
    FILE *body = open_memstream(&text, &size);
    fprintf(body, "    computing(%d * WORK_MS);\n", number ? 1 : 5);
    for (int count = 1 + below(2); number ? count > 0 : steps_left > 1; count--)
        if (place.depth < MAX_DEPTH && steps_left > 0 && below(3) == 0)
            write_branch(body, &place);
        else
            write_step(body, &place);

    /* A change of user reaches the other threads by a queued signal. */
    if (place.kind != THREAD && !(place.ruled_out & (NO_SANITIZER | RESOURCES)) && below(4) == 0) {
        struct choice confinement = PICK(confinements);
        fprintf(body, "    %s(%d);\n", confinement.name, below(VARIETIES));
        place.ruled_out |= confinement.needs;
        if (place.depth < MAX_DEPTH && below(2))
            write_branch(body, &place);
        else
            write_step(body, &place);
    }
    fputs("    computing(1);\n", body);
    if (place.kind != THREAD)
        write_ending(body, &place);
    fclose(body);
    fprintf(parts, "static void part_%d(void)\n{\n%s}\n\n", number, text);
    free(text);
    return number;
}

static void write_computation(void)
{
    static const char *const operations[] = {
        "value = value * 6364136223846793005U + %d",
        "value ^= value >> (7 + %d %% 23)",
        "value += (uint64_t)(sum = sum / 2 + (double)(value %% 1024) + %d)",
        "value = value & 8 ? value / 3 + %d : ~value",
        "value = value & 64 ? stir(value) : value + %d",
    };
    printf("__attribute__((noinline)) static uint64_t stir(uint64_t value)\n{\n"
           "    return value * %d + (value >> 40);\n}\n\n",
           3 + 2 * below(VARIETIES));
    puts("__attribute__((noinline)) static uint64_t compute(uint64_t value)\n{\n"
         "    double sum = 0;\n    for (int i = 0; i < 1000; i++) {\n"
         "        value = stir(value) + i;");
    for (int count = 3 + below(5); count > 0; count--) {
        const char *operation = PICK(operations);
        fputs("        ", stdout);
        printf(operation, below(VARIETIES));
        puts(";");
    }
    puts("    }\n    return value + (uint64_t)sum;\n}\n");
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    random_state = strtoull(argv[1], NULL, 10) * 0x9e3779b97f4a7c15U;
    struct choice variant = PICK(variants);
    const char *setting = PICK(settings);
    int latest_kill_ms = below(2) ? 30 : 200;
    int kill_ms = 1 + below(latest_kill_ms);

    char *text;
    size_t size;
    parts = open_memstream(&text, &size);
    write_part((struct place){.kind = EXECUTED, .ruled_out = variant.needs});
    fclose(parts);

    printf("/* %s %s %s %d */\n#include \"steps/all.h\"\n\n", variant.name, setting,
           is_sandboxed ? "sandboxed" : "free", kill_ms);
    write_computation();
    printf("%sint main(int argc, char **argv)\n{\n    static void (*const parts[])(void) = {",
           text);
    for (int i = 0; i < part_count; i++)
        printf("part_%d, ", i);
    puts("};\n    (void)argc;\n    run(argv, parts);\n}");
    free(text);
    return 0;
}
