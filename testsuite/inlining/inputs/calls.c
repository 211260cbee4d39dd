/* The remarks in the tests count lines and columns from each function's first line. */
/* clang-format off */
__attribute__((used)) int leaf(int x) {
    return x * 1234 + 1;
}

__attribute__((used)) int twice(int x) {
    return leaf(x) ^ leaf(x + 1);
}

__attribute__((used)) int middle(int x) {
    return leaf(x) - 5;
}

__attribute__((used)) int left(int x) {
    return middle(x) * 3;
}

__attribute__((used)) int right(int x) {
    return middle(x) * 5;
}

int main(void) {
    volatile int one = 1;
    return left(one) + right(one) + twice(one) != 1230 * 8 + (1235 ^ 2469);
}
