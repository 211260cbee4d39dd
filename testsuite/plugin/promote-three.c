/* The three hottest targets of an indirect call are promoted and inlined; the rest still work. */
/* { dg-do run } */
/* { dg-train "" } */
/* { dg-hotline "remarks=out" } */
/* { dg-also-with "-flto" } */
/* clang-format off */
static int first(int x) { return x + 1; }
static int second(int x) { return x + 10; }
static int third(int x) { return x + 100; }
static int fourth(int x) { return x + 1000; }

int (*volatile table[])(int) = {first, first, first, first, first, first, first, first, first, first, first, first,
                                second, second, second, second, second, third, third, fourth};

int main(void)
{
    int x = 0;
    for (int i = 0; i < 10000; i++)
        x = table[i % 20](x);
    return x != 631000;
}

/* { dg-final { scan-file out/*.remarks {;first' inlined into 'main' .*count=6000} } } */
/* { dg-final { scan-file out/*.remarks {;second' inlined into 'main' .*count=2500} } } */
/* { dg-final { scan-file out/*.remarks {;third' inlined into 'main' .*count=1000} } } */
/* { dg-final { scan-file out/*.remarks {;fourth' will not be inlined .*: indirect call: .*most frequent} } } */
/* { dg-final { scan-function-not main {call.*<(first|second|third)>} } } */
