/* The CPU time of flow inference, for each style of graph, size and quality of measurement. */
#include "../unit/flow_graphs.h"

#include <stdio.h>
#include <time.h>

static const char *const style_names[STYLE_COUNT] = {"structured", "chain", "interpreter",
                                                     "tangled"};

/* The mean over as many functions as have 20,000 blocks together. */
static double milliseconds(enum graph_style style, int64_t size, double noise, double forgotten)
{
    int64_t functions = 20000 / size;
    clock_t spent = 0;
    for (int64_t i = 0; i < functions; i++) {
        struct example example = make_example(style, size, 100000);
        blur(&example, noise, forgotten);
        clock_t start = clock();
        infer(&example);
        spent += clock() - start;
        free_example(&example);
    }
    return 1000.0 * (double)spent / CLOCKS_PER_SEC / (double)functions;
}

int main(void)
{
    srand48(1);
    puts("| Graph | Blocks | Exact, ms | Sampled, ms |\n|---|---|---|---|");
    for (enum graph_style style = 0; style < STYLE_COUNT; style++) {
        for (int64_t size = 20; size <= 20000; size *= 1000) {
            double exact = milliseconds(style, size, 0, 0);
            printf("| %s | %d | %.3g | %.3g |\n", style_names[style], (int)size, exact,
                   milliseconds(style, size, 0.3, 0.15));
        }
    }
    return 0;
}
