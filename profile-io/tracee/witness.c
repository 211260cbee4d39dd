/* A signal does not say whether it was sent to one process, to its group or to every process of a
   service.  So two more processes stand by with all signals blocked, one in our process group and
   one outside it, and report what they get.  A signal that only the first saw went to the group.
   One that the second saw went to everybody.

   For a group signal the answer is certain: we wait until the kernel has finished sending it, and
   then have the witnesses report all that is pending.  A program that signals processes one by one
   takes as long as it likes, and there the caller has to say how long to wait. */
#include "tracee/witness.h"

#include "tracee/proc.h"
#include "tracee/witness_process.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    FIRST_QUEUED_SIGNAL = 32, /* below it, signals of one number merge while they are pending */
    SLOW_ANSWER_MILLISECONDS = 10,
    SIGHTING_MILLISECONDS = 250, /* how long our own copy of a signal may be in coming */
};

int64_t hl_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void hang_up(struct hl_witnesses *witnesses, enum hl_witness_place place)
{
    if (witnesses->channels[place] >= 0)
        close(witnesses->channels[place]);
    witnesses->channels[place] = -1;
}

static void request(struct hl_witnesses *witnesses, enum hl_witness_place place, char what)
{
    if (witnesses->channels[place] >= 0)
        send(witnesses->channels[place], &what, 1, MSG_NOSIGNAL);
}

/* Reads what has come.  Returns true at the end of a report, and if none will ever come. */
static bool read_news(struct hl_witnesses *witnesses, enum hl_witness_place place)
{
    while (witnesses->channels[place] >= 0) {
        struct hl_sighting news;
        ssize_t length = recv(witnesses->channels[place], &news, sizeof news, MSG_DONTWAIT);
        if (length < 0 && errno == EAGAIN)
            return false;
        if (length != sizeof news) {
            hang_up(witnesses, place);
        } else if (news.number) {
            news.place = place;
            news.time = hl_milliseconds();
            *HL_PUSH(witnesses->sightings) = news;
        } else {
            witnesses->processes[place] = news.sender;
            break;
        }
    }
    return true;
}

/* SIGCONT discards the stop signals that are pending, so it goes only to a stopped witness.  Any
   SIGCONT that this one has reported came before the stop, which discarded our copy. */
static void wake_if_stopped(struct hl_witnesses *witnesses, enum hl_witness_place place)
{
    pid_t witness = witnesses->processes[place];
    if (witness <= 0 || witnesses->channels[place] < 0)
        return;
    char state = hl_task_status(witness).state;
    if (state == 'T')
        HL_EACH(sighting, witnesses->sightings)
            if (sighting->place == place && sighting->number == SIGCONT)
                sighting->number = 0;
    if (!state || state == 'T')
        kill(witness, SIGCONT);
}

/* The kernel holds its task list for reading while it signals a group.  setpgid takes the list for
   writing, before it finds that there is no such process. */
static void wait_for_group_signals(void)
{
    setpgid(INT_MAX, 0);
}

static void get_reports(struct hl_witnesses *witnesses)
{
    wait_for_group_signals();
    for (enum hl_witness_place place = 0; place < HL_WITNESS_COUNT; place++)
        request(witnesses, place, HL_WITNESS_REPORT);
    for (enum hl_witness_place place = 0; place < HL_WITNESS_COUNT; place++)
        while (!read_news(witnesses, place)) {
            struct pollfd channel = {witnesses->channels[place], POLLIN, 0};
            if (poll(&channel, 1, SLOW_ANSWER_MILLISECONDS) == 0)
                wake_if_stopped(witnesses, place);
        }
    wait_for_group_signals();
}

/* Each queued signal uses up one sighting, and any other signal all of them. */
static unsigned take_sightings(struct hl_witnesses *witnesses, const siginfo_t *info)
{
    unsigned places = 0;
    size_t kept = 0;
    HL_EACH(sighting, witnesses->sightings)
        if (sighting->number == info->si_signo && sighting->code == info->si_code &&
            sighting->sender == info->si_pid &&
            (info->si_signo < FIRST_QUEUED_SIGNAL || !(places & 1U << sighting->place)))
            places |= 1U << sighting->place;
        else
            witnesses->sightings.items[kept++] = *sighting;
    witnesses->sightings.count = kept;
    return places;
}

unsigned hl_witnesses_saw(struct hl_witnesses *witnesses, const siginfo_t *info, int patience,
                          bool either_will_do)
{
    int64_t deadline = hl_milliseconds() + patience;
    for (unsigned places = 0;;) {
        get_reports(witnesses);
        places |= take_sightings(witnesses, info);
        int64_t left = deadline - hl_milliseconds();
        if (left <= 0 || (either_will_do ? places : places & 1U << HL_OUTSIDE_GROUP))
            return places;
        struct pollfd channels[] = {{witnesses->channels[HL_IN_GROUP], POLLIN, 0},
                                    {witnesses->channels[HL_OUTSIDE_GROUP], POLLIN, 0}};
        poll(channels, HL_LENGTH(channels), (int)left);
    }
}

void hl_witnesses_tidy(struct hl_witnesses *witnesses)
{
    int64_t oldest = hl_milliseconds() - SIGHTING_MILLISECONDS;
    size_t kept = 0;
    HL_EACH(sighting, witnesses->sightings)
        if (sighting->time >= oldest)
            witnesses->sightings.items[kept++] = *sighting;
    witnesses->sightings.count = kept;
    for (enum hl_witness_place place = 0; place < HL_WITNESS_COUNT; place++)
        read_news(witnesses, place);
}

void hl_witnesses_watch(struct hl_witnesses *witnesses, bool on)
{
    request(witnesses, HL_OUTSIDE_GROUP, on ? HL_WITNESS_WATCH : HL_WITNESS_REST);
}

void hl_witnesses_start(struct hl_witnesses *witnesses, pid_t command, char *const *words)
{
    *witnesses = (struct hl_witnesses){0};
    int far_ends[HL_WITNESS_COUNT];
    bool connected = true;
    for (size_t i = 0; i < HL_WITNESS_COUNT; i++) {
        int ends[2] = {-1, -1};
        connected &= socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;
        witnesses->channels[i] = ends[0];
        far_ends[i] = ends[1];
    }
    if (connected)
        witnesses->processes[HL_OUTSIDE_GROUP] =
            hl_witness_processes_start(far_ends, command, words);
    for (size_t i = 0; i < HL_WITNESS_COUNT; i++)
        if (far_ends[i] >= 0)
            close(far_ends[i]);
    get_reports(witnesses);
    witnesses->sightings.count = 0; /* the outer one began in our group, and under our name */
}

/* The inner witness dies with the outer one, and becomes our child as it does. */
void hl_witnesses_stop(struct hl_witnesses *witnesses)
{
    pid_t outer = witnesses->processes[HL_OUTSIDE_GROUP], inner = witnesses->processes[HL_IN_GROUP];
    if (outer > 0) {
        kill(outer, SIGKILL);
        waitpid(outer, NULL, __WALL);
    }
    if (inner > 0 && witnesses->channels[HL_IN_GROUP] >= 0)
        waitpid(inner, NULL, __WALL);
    for (enum hl_witness_place place = 0; place < HL_WITNESS_COUNT; place++)
        hang_up(witnesses, place);
    free(witnesses->sightings.items);
    *witnesses = (struct hl_witnesses){.channels = {-1, -1}};
}
