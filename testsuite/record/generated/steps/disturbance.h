/* Runs a blocking step in one thread while another computes, and while things happen that a plain
   run never notices.

   The kernel drops an ignored signal as it is sent, unless the thread that it is aimed at is traced
   or has it blocked.  Then the signal is queued, and may wake any thread.  So the disturbance lasts
   only while no thread of ours is starting or ending, for the C library blocks signals then. */
enum {
    SIBLING_BLOCKS = 1, /* otherwise the calling thread does */
    SIGNALS_TO_PROCESS = 2,
    SIGNALS_TO_THREADS = 4,
    EXITING_CHILDREN = 8,
};

struct disturbance {
    void (*step)(int);
    int variety, kinds;
    _Atomic pid_t threads[2];
    atomic_bool begun, over, quiet;
};

static inline _Noreturn void send_ignored_signals(struct disturbance *disturbance, pid_t process)
{
    static const int ignored[] = {SIGWINCH, SIGUSR2, SIGURG, SIGCHLD};
    int64_t deadline = now_ms() + FOREVER_MS;
    for (int i = 0; !disturbance->over && now_ms() < deadline; i++, usleep(250)) {
        if (disturbance->begun && disturbance->kinds & SIGNALS_TO_PROCESS)
            kill(process, ignored[i % 4]);
        if (disturbance->begun && disturbance->kinds & SIGNALS_TO_THREADS)
            tgkill(process, disturbance->threads[i / 4 % 2], ignored[i % 4]);
    }
    disturbance->quiet = true;
    _exit(0);
}

static inline void play_role(struct disturbance *disturbance, bool is_sibling)
{
    disturbance->threads[is_sibling] = gettid();
    while (!disturbance->threads[!is_sibling])
        usleep(100);
    disturbance->begun = true;

    if (is_sibling == !!(disturbance->kinds & SIBLING_BLOCKS)) {
        work(WORK_MS);
        disturbance->step(disturbance->variety);
        disturbance->over = true;
    }
    for (int64_t deadline = now_ms() + FOREVER_MS; !disturbance->over; work(1))
        if (disturbance->kinds & EXITING_CHILDREN && now_ms() < deadline) {
            pid_t child = (pid_t)syscall(SYS_clone, SIGCHLD, 0L, 0L, 0L, 0L);
            if (child == 0)
                syscall(SYS_exit, 0);
            work(1);
            waitpid(child, NULL, 0);
        }
    while (!disturbance->quiet)
        usleep(100);
}

static inline void *be_sibling(void *disturbance)
{
    play_role(disturbance, true);
    return NULL;
}

static inline void disturbed(void (*step)(int), int variety, int kinds)
{
    struct disturbance *disturbance =
        mmap(NULL, sizeof *disturbance, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    *disturbance = (struct disturbance){.step = step, .variety = variety, .kinds = kinds};
    sighandler_t old = signal(SIGUSR2, SIG_IGN);
    pid_t process = getpid(), sender = fork();
    if (sender == 0)
        send_ignored_signals(disturbance, process);
    pthread_t sibling;
    pthread_create(&sibling, NULL, be_sibling, disturbance);
    play_role(disturbance, false);
    pthread_join(sibling, NULL);
    await(sender, 0);
    signal(SIGUSR2, old);
    munmap(disturbance, sizeof *disturbance);
}
