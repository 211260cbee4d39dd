/* Instruction measurements: our CSV, and llvm-exegesis's YAML. */
#include "harness.h"

#include "sched/clusters.h"

static void try_input(const struct hl_input *input)
{
    struct hl_points points = {0};
    if (hl_points_load(&points, as_file(input), NULL, &error))
        hl_cluster_by_density(&points, 0.1, 2);
    hl_points_free(&points);
}
