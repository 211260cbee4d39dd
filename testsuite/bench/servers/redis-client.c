/* Usage: redis-client PORT SECONDS
   Raises counters, and writes and reads values, singly and in pipelines.  It keeps its own copy of
   the data, and so knows each reply.  Now and then it has the server save in the background. */
#include "client.h"

#include <time.h>

enum { KEYS = 1000, PIPELINE = 200, MAX_VALUE = 300, SAVE_SECONDS = 2 };

static long long counters[KEYS];
static unsigned versions[KEYS]; /* 0 until the key is set */

static const char *value_of(int key)
{
    static char value[MAX_VALUE + 1];
    unsigned state = versions[key] * KEYS + key, length = 1 + state % MAX_VALUE;
    for (unsigned i = 0; i < length; i++, state = state * 1664525 + 1013904223)
        value[i] = (char)('a' + (state >> 20) % 26);
    value[length] = '\0';
    return value;
}

static void add_command(FILE *requests, FILE *answers)
{
    int key = (int)(random() % KEYS), kind = (int)(random() % 3);
    if (kind == 0) {
        counters[key] += key;
        fprintf(requests, "INCRBY counter:%d %d\r\n", key, key);
        fprintf(answers, ":%lld\r\n", counters[key]);
    } else if (kind == 1 || !versions[key]) {
        versions[key]++;
        fprintf(requests, "SET value:%d %s\r\n", key, value_of(key));
        fputs("+OK\r\n", answers);
    } else {
        const char *value = value_of(key);
        fprintf(requests, "GET value:%d\r\n", key);
        fprintf(answers, "$%zu\r\n%s\r\n", strlen(value), value);
    }
}

static void exchange(FILE *server, int commands)
{
    char *request, *answer;
    size_t request_size, answer_size;
    FILE *requests = open_memstream(&request, &request_size);
    FILE *answers = open_memstream(&answer, &answer_size);
    for (int i = 0; i < commands; i++)
        add_command(requests, answers);
    fclose(requests);
    fclose(answers);
    send_request(server, request, request_size);
    expect_bytes(server, answer, answer_size);
    replies += commands;
    free(request);
    free(answer);
}

/* Returns whether a save has begun.  The server's log tells how it ends. */
static bool save(FILE *server)
{
    send_request(server, "BGSAVE\r\n", strlen("BGSAVE\r\n"));
    const char *line = read_line(server);
    if (!strstr(line, "saving started") && !strstr(line, "already in progress"))
        errx(1, "a reply was wrong after %lld: %s", replies, line);
    replies++;
    return *line == '+';
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    begin_load(argv);
    FILE *server = connect_to_server();
    int saves = 0;
    for (time_t next_save = time(NULL) + 1; load_goes_on();) {
        exchange(server, random() % 2 ? PIPELINE : 1);
        if (time(NULL) >= next_save) {
            saves += save(server);
            next_save = time(NULL) + SAVE_SECONDS;
        }
    }
    printf("%lld replies right, %d background saves\n", replies, saves);
    return 0;
}
