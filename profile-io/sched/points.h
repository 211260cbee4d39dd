/* Measurements as points to be clustered, from our CSV or from llvm-exegesis. */
#ifndef HOTLINE_SCHED_POINTS_H
#define HOTLINE_SCHED_POINTS_H

#include "support/input.h"
#include "support/names.h"

#include <stdio.h>

/* In place of a cluster's number. */
enum { HL_NOISE = -1, HL_ERROR = -2 };

enum { HL_MAX_DIMENSIONS = 64 };

struct hl_point {
    const char *opcode, *config, *sched_class, *pattern; /* "" where the input does not say */
    double *values; /* one for each dimension, or NULL if the measurement failed */
    double model;   /* what GCC believes of the value, or NAN */
    double count;   /* how often it runs, or NAN */
    bool unstable;
    long cluster;
};

struct hl_points {
    struct hl_point *items;
    size_t count;
    struct hl_names dimensions; /* such as "latency", or one for each execution port */
    struct hl_names names;
    size_t cluster_count;
};

/* `mode` is "latency", "inverse_throughput" or "uops"; NULL takes latency from CSV, and the only
   mode there is from YAML.  `points` starts as zeros, and is freed even after a failure. */
bool hl_points_load(struct hl_points *points, const char *path, const char *mode,
                    struct hl_error *error);
void hl_points_free(struct hl_points *points);

/* A row for each point, with its cluster. */
void hl_points_write_clusters(FILE *stream, const struct hl_points *points);

/* For the readers. */

bool hl_points_read_csv(struct hl_points *points, const struct hl_input *input, const char *mode,
                        struct hl_error *error);
bool hl_points_read_exegesis(struct hl_points *points, const struct hl_input *input,
                             const char *mode, struct hl_error *error);

/* Adds a point of which nothing is known yet. */
struct hl_point *hl_points_add(struct hl_points *points);

/* True if all of `text` is a finite number that is not negative. */
bool hl_parse_measurement(const char *text, double *value);

#endif
