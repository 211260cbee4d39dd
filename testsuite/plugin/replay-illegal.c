/* A request that would be illegal is refused with its reason, and the program stays right. */
/* { dg-do run } */
/* { dg-hotline "replay=@SRCDIR@/inputs/illegal.remarks remarks=out" } */
/* clang-format off */
#include <setjmp.h>
#include <stdarg.h>

__attribute__((weak)) int weak(int x) { return x + 1; }
int jumps(int x) { jmp_buf here; if (!setjmp(here)) longjmp(here, 1); return x + 1; }
int variadic(int x, ...) { va_list a; va_start(a, x); x += va_arg(a, int); va_end(a); return x; }
__attribute__((optimize("wrapv"))) int wraps(int x) { return x + 1 > x ? x + 1 : 0; }
__attribute__((noinline)) int pinned(int x) { return x + 1; }

volatile int steps;
void walk(int depth) {
    if (depth) walk(depth - 1);
    steps++;
}

int main(int x, char **arguments) {
    x = weak(x);
    x = jumps(x);
    x = variadic(x, 1);
    x = wraps(x);
    x = pinned(x);
    walk(x);
    return steps != 7;
}

/* { dg-message "illegal.remarks:1: refused to inline weak .*weak" "" { target *-*-* } 0 } */
/* { dg-message "refused to inline jumps .*setjmp" "" { target *-*-* } 0 } */
/* { dg-message "refused to inline variadic .*is variadic" "" { target *-*-* } 0 } */
/* { dg-message "refused to inline wraps .*other optimisation options" "" { target *-*-* } 0 } */
/* { dg-message "refused to inline pinned .*noinline" "" { target *-*-* } 0 } */
/* { dg-message "refused to inline walk .*unbounded" "" { target *-*-* } 0 } */
/* { dg-final { scan-file out/*.remarks {'jumps' will not be inlined .*: the callee calls setjmp} } } */
/* { dg-final { scan-file out/*.remarks {'walk' inlined into 'walk'} } } */
