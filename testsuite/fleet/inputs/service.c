/* A service in several versions, from -DVERSION=1 on.  Its argument is how many requests it gets.
 */
#include <stdlib.h>
#include <string.h>

#define APART static __attribute__((noipa))

static char buffer[64], source[64];
static volatile long audits;

APART long parse(long request)
{
    return request % 8 ? request / 3 : request + 1;
}

APART void audit(void)
{
    audits++;
}

APART long retired(long request)
{
    return request ^ 5;
}

/* Each version has one more statement at the top, so every later probe has another number. */
APART long handle(long request)
{
#if VERSION >= 2
    if (request >= 0)
        audit();
#endif
#if VERSION >= 3
    if (request == -3)
        return 3;
#endif
#if VERSION >= 4
    if (request == -4)
        audits = 0;
#endif
    memcpy(buffer, source, 8 + request % 2);
    long result = request % 4 ? parse(request) : 7;
#if VERSION == 1
    result += retired(request);
#endif
    return result;
}

int main(int count, char **arguments)
{
    long sum = 0;
    for (long request = count > 1 ? strtol(arguments[1], NULL, 10) : 0; request > 0; request--)
        sum += handle(request);
    return sum < 0;
}
