/* Replay is per calling context: main gets both bodies, and the stand-alone sum still calls sub. */
/* { dg-do run } */
/* { dg-hotline "replay=@SRCDIR@/inputs/context.remarks" } */
/* { dg-hotline "replay-scope=module replay-fallback=never" } */
/* { dg-also-with "-g" } */
/* { dg-also-with "-flto" } */
/* clang-format off */
__attribute__((used)) int sub(int a, int b) {
    return a * 1234 - b;
}

__attribute__((used)) int sum(int a, int b) {
    return a * 5678 + sub(b, 1);
}

int main(void) {
    volatile int a = 1, b = 2;
    int expected = 5678 + 2 * 1234 - 1;
    return sum(a, b) != expected;
}

/* { dg-final { scan-function-not main {<su[mb]>} } } */
/* { dg-final { scan-function main {0x4d2} } } */
/* { dg-final { scan-function main {0x162e} } } */
/* { dg-final { scan-function sum {<sub>} } } */
