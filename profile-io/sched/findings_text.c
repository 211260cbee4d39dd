/* The findings in words, and as a report for a terminal. */
#include "sched/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

char *hl_finding_summary(const struct hl_finding *finding)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (finding->cluster_count > 1)
        fprintf(stream, "its members fall into %zu clusters", finding->cluster_count);
    else
        fprintf(stream, "measured %.2f", finding->measured);
    if (!isnan(finding->model))
        fprintf(stream, "; the model says %.3g", finding->model);
    if (!isnan(finding->count))
        fprintf(stream, "; affects %.0f executions", finding->count);
    fclose(stream);
    return text;
}

char *hl_findings_summary(const struct hl_findings *findings)
{
    const struct hl_points *points = findings->points;
    size_t noise = 0, errors = 0, size;
    HL_EACH(point, *points) {
        noise += point->cluster == HL_NOISE;
        errors += point->cluster == HL_ERROR;
    }
    char *text;
    FILE *stream = open_memstream(&text, &size);
    fprintf(stream, "%zu point%s in %zu cluster%s; noise: %zu; errors or not measured: %zu.\n",
            points->count, plural(points->count), points->cluster_count,
            plural(points->cluster_count), noise, errors);
    if (findings->class_count)
        fprintf(stream, "Classes: %zu; inconsistent: %zu; consistent but unlike the model: %zu.\n",
                findings->class_count, findings->split_count,
                findings->count - findings->split_count);
    else
        fputs("The input names no scheduling classes, so there are only clusters.\n", stream);
    if (findings->unmodelled)
        fprintf(stream, "The model has no figure for %zu measured point%s.\n", findings->unmodelled,
                plural(findings->unmodelled));
    fclose(stream);
    return text;
}

static void write_member(FILE *stream, const struct hl_findings *findings,
                         const struct hl_point *point, int width)
{
    if (point->cluster >= 0)
        fprintf(stream, "  cluster %-3ld", point->cluster);
    else
        fputs("  [noise]    ", stream);
    fprintf(stream, " %-*s", width, point->opcode);
    for (size_t i = 0; i < findings->points->dimensions.count; i++)
        fprintf(stream, " %6.2f", point->values[i]);
    if (hl_differs_from_model(findings, point))
        fprintf(stream, "  not %.3g", point->model);
    if (!isnan(point->count))
        fprintf(stream, "  runs %.0f times", point->count);
    if (*point->config)
        fprintf(stream, "  (%s)", point->config);
    fputs(point->unstable ? "  unstable\n" : "\n", stream);
}

static void write_finding(FILE *stream, const struct hl_findings *findings,
                          const struct hl_finding *finding)
{
    char *summary = hl_finding_summary(finding);
    fprintf(stream, "class %s: %s\n", finding->sched_class, summary);
    free(summary);
    int width = 0;
    HL_EACH(member, finding->members)
        width = (int)fmax(width, (double)strlen((*member)->opcode));
    HL_EACH(member, finding->members)
        write_member(stream, findings, *member, width);
    putc('\n', stream);
}

static void write_clusters(FILE *stream, const struct hl_findings *findings)
{
    const struct hl_points *points = findings->points;
    int width = 0;
    HL_EACH(point, *points)
        width = (int)fmax(width, (double)strlen(point->opcode));
    HL_EACH(point, *points)
        if (point->cluster >= 0)
            write_member(stream, findings, point, width);
}

void hl_findings_write_text(FILE *stream, const struct hl_findings *findings)
{
    HL_EACH(finding, *findings)
        write_finding(stream, findings, finding);
    if (!findings->class_count)
        write_clusters(stream, findings);
    char *summary = hl_findings_summary(findings);
    fputs(summary, stream);
    free(summary);
}
