/* Tells where a callee is whose body the compiler did not have.  One in another file of the program
   could be inlined with -flto, and one in a library could not. */
#ifndef HOTLINE_REPORT_CALLEES_H
#define HOTLINE_REPORT_CALLEES_H

#include "report/report.h"

enum hl_callee_home { HL_CALLEE_IN_PROGRAM, HL_CALLEE_IN_LIBRARY, HL_CALLEE_UNKNOWN };

/* The inputs must outlive the result, which the caller frees with hl_callees_free. */
struct hl_callees *hl_callees_new(const struct hl_report_inputs *inputs);
void hl_callees_free(struct hl_callees *callees);

enum hl_callee_home hl_callee_home(const struct hl_callees *callees,
                                   const struct hl_remark *remark);

#endif
