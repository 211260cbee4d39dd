/* No counter goes into the way that __builtin_longjmp takes.  GCC's own counters would then split
   those blocks, and the jump would go astray. */
/* { dg-do run } */
/* { dg-hotline "instrument" } */
/* { dg-also-with "--coverage" } */
void *buffer[5];
volatile int passes;

__attribute__((noipa)) void jump(void)
{
    __builtin_longjmp(buffer, 1);
}

int main(void)
{
    if (__builtin_setjmp(buffer))
        return passes != 1;
    if (++passes == 1)
        jump();
    return 2;
}
