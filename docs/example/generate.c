/* Makes up a web server's log, to have something to ask about. */
#include "logq.h"

static uint64_t state;

static unsigned below(unsigned limit)
{
    state = state * 6364136223846793005 + 1442695040888963407;
    return (unsigned)(state >> 33) % limit;
}

/* Favours small numbers, as real traffic does. */
static unsigned skewed(unsigned limit)
{
    return below(below(limit) + 1);
}

#define PICK(choices) (choices)[skewed(sizeof(choices) / sizeof *(choices))]

static void print_request(void)
{
    static const char *const methods[] = {"GET", "GET", "POST", "PUT", "DELETE"};
    static const char *const things[] = {"items", "users", "orders", "carts", "reviews"};
    static const char *const endings[] = {"", "/photos", "?fields=name,price", "/history?page=2"};
    static const int statuses[] = {200, 200, 200, 200, 304, 201, 404, 403, 500, 503};
    printf("\"method\":\"%s\",", PICK(methods));
    printf("\"path\":\"/api/%s/", PICK(things));
    printf("%u", skewed(90000));
    printf("%s\",", PICK(endings));
    int status = PICK(statuses);
    printf("\"status\":%d,\"bytes\":%u,", status, skewed(200000));
    printf("\"ms\":%.2f,", (skewed(20000) + 1) / (status >= 500 ? 10.0 : 100.0));
    if (status >= 500)
        printf("\"error\":\"upstream \\\"db-%u\\\" timed out\\n\",", below(4));
}

static void print_client(void)
{
    static const char *const agents[] = {"Mozilla/5.0 (X11; Linux x86_64) Firefox/128.0",
                                         "Mozilla/5.0 (iPhone) Mobile Safari/604.1", "curl/8.5.0",
                                         "IndexBot/2.1 (caf\\u00e9 edition)"};
    printf("\"client\":{\"address\":\"192.0.%u.", skewed(40));
    printf("%u\",", below(256));
    printf("\"agent\":\"%s\",\"user\":", PICK(agents));
    if (below(3))
        printf("%u},", skewed(5000));
    else
        printf("null},");
}

void generate_log(unsigned long count, uint64_t seed)
{
    static const char *const tags[] = {"", "\"eu\"", "\"us\",\"mobile\"", "\"canary\",\"eu\""};
    state = seed;
    for (unsigned long now = 1700000000; count--; now += below(3)) {
        printf("{\"time\":%lu,", now);
        print_request();
        print_client();
        printf("\"cached\":%s,", below(4) ? "false" : "true");
        printf("\"tags\":[%s]}\n", PICK(tags));
    }
}
