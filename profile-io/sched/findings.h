/* What the clusters say about the scheduling classes. */
#ifndef HOTLINE_SCHED_FINDINGS_H
#define HOTLINE_SCHED_FINDINGS_H

#include "sched/neighbours.h"

/* Either its members fall into several clusters, or they agree, but not with the model. */
struct hl_finding {
    const char *sched_class;
    hl_point_list members; /* by cluster; no noise, unless the class has nothing else */
    size_t cluster_count;
    double measured, model; /* the members' means; the model's may be NAN */
    double count;           /* how often the members at fault run, or NAN */
};

struct hl_findings {
    struct hl_finding *items; /* the most often run first; then splits, and by name */
    size_t count;
    size_t class_count, split_count;
    size_t unmodelled; /* measured points with no figure in a model that has some for others */
    double tolerance;
    const struct hl_points *points;
};

/* `points` have been clustered.  Noise agrees if it lies within `epsilon`; a value differs from the
   model if it is more than `tolerance` away. */
struct hl_findings hl_find(struct hl_points *points, double epsilon, double tolerance);
void hl_findings_free(struct hl_findings *findings);

bool hl_differs_from_model(const struct hl_findings *findings, const struct hl_point *point);

/* One sentence, without the class's name.  The caller frees it. */
char *hl_finding_summary(const struct hl_finding *finding);

/* A few sentences on the whole.  The caller frees them. */
char *hl_findings_summary(const struct hl_findings *findings);

void hl_findings_write_text(FILE *stream, const struct hl_findings *findings);
void hl_findings_write_html(FILE *stream, const struct hl_findings *findings);

#endif
