/* Groups points that perform alike.  Both ways number the clusters from the fastest up, and leave
   the points sorted by cluster, with noise and then errors last.  The order of the input has no
   effect. */
#ifndef HOTLINE_SCHED_CLUSTERS_H
#define HOTLINE_SCHED_CLUSTERS_H

#include "sched/points.h"

/* DBSCAN.  A point with `min_points` within `epsilon` (Euclidean, itself included) draws them all
   into its cluster.  A point that nothing draws in is noise. */
void hl_cluster_by_density(struct hl_points *points, double epsilon, size_t min_points);

/* One cluster for each opcode. */
void hl_cluster_by_opcode(struct hl_points *points);

#endif
