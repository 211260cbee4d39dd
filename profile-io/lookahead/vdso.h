/* Stands in for the functions of the vDSO that read the time. */
#ifndef HOTLINE_LOOKAHEAD_VDSO_H
#define HOTLINE_LOOKAHEAD_VDSO_H

#include "lookahead/execute.h"

/* Where those functions are in the recorder's own vDSO; NULL if they are missing. */
struct hl_vdso {
    const uint8_t *start, *clock_gettime, *gettimeofday, *time;
};

struct hl_vdso hl_vdso_find(void);

/* If the machine is at the start of one of them, in `region`, does what it would do, and returns
   from it. */
bool hl_vdso_run(const struct hl_vdso *vdso, struct hl_region region,
                 struct hl_execution *execution);

#endif
