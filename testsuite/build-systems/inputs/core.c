static __attribute__((noipa)) int scale(int n)
{
    return n / 7;
}

static int offset(int n)
{
    return n + 3;
}

int first(int n)
{
    return offset(n) * 5;
}

int second(int n)
{
    return n - 11;
}

int go_left(int n)
{
    return scale(n) + 1;
}

int go_right(int n)
{
    return n % 13;
}
