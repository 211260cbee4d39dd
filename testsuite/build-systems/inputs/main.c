/* Usage: app left|right.  The argument decides which functions run, and in what order. */
#include <stdio.h>

int go_left(int), go_right(int), first(int), second(int);

int main(int count, char **arguments)
{
    int left = count > 1 && arguments[1][0] == 'l';
    int sum = left ? second(first(count)) : first(second(count));
    for (int i = 0; i < 1000; i++)
        sum += left ? go_left(i) : go_right(i);
    printf("%d\n", sum);
    return 0;
}
