/* What the soak's clients share.  A client checks every reply, and exits with 1 at the first that
   is wrong or missing.  Otherwise it runs until SIGTERM or until its bounds are reached, and prints
   how many replies it has checked. */
#define _GNU_SOURCE 1
#include <err.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { REPLY_SECONDS = 10, MAX_REPLIES_PER_SECOND = 1000000 };

static volatile sig_atomic_t told_to_end;
static long long replies, max_replies;
static int port;

static void note_end(int number)
{
    told_to_end = number;
}

/* The first two arguments are the port on the loopback address, and the most seconds to run. */
static void begin_load(char **argv)
{
    port = (int)strtol(argv[1], NULL, 10);
    unsigned seconds = (unsigned)strtoul(argv[2], NULL, 10);
    max_replies = (long long)seconds * MAX_REPLIES_PER_SECOND;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGTERM, note_end);
    signal(SIGALRM, note_end);
    alarm(seconds);
}

/* Signals are let in only here, since they would interrupt a read that has a timeout. */
static bool load_goes_on(void)
{
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGTERM);
    sigaddset(&ending, SIGALRM);
    sigprocmask(SIG_UNBLOCK, &ending, NULL);
    sigprocmask(SIG_BLOCK, &ending, NULL);
    return !told_to_end && replies < max_replies;
}

/* The stream is for reading.  Requests go straight to its descriptor. */
static FILE *connect_to_server(void)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct timeval patience = {.tv_sec = REPLY_SECONDS};
    int file = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(file, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(file, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(file, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (connect(file, (struct sockaddr *)&address, sizeof address) != 0)
        err(1, "cannot connect after %lld replies", replies);
    return fdopen(file, "r");
}

static void send_request(FILE *server, const char *bytes, size_t size)
{
    if (write(fileno(server), bytes, size) != (ssize_t)size)
        errx(1, "a request was lost after %lld replies", replies);
}

/* The line lasts until the next call. */
static const char *read_line(FILE *server)
{
    static char line[256];
    if (!fgets(line, sizeof line, server))
        errx(1, "a reply was lost after %lld", replies);
    return line;
}

static void expect_bytes(FILE *server, const char *expected, size_t size)
{
    static char got[1 << 16];
    for (size_t done = 0, length; done < size; done += length) {
        length = size - done < sizeof got ? size - done : sizeof got;
        if (fread(got, 1, length, server) != length)
            errx(1, "a reply was lost or cut short after %lld", replies);
        if (memcmp(got, expected + done, length) != 0)
            errx(1, "a reply was wrong after %lld", replies);
    }
}
