/* Temporal traces in LLVM's text instrumentation profile.  A label is a comment before its trace,
   "# label: NAME" (or "# family: NAME"), so LLVM's tools read these files as they are. */
#ifndef HOTLINE_FORMATS_TRACES_TEXT_H
#define HOTLINE_FORMATS_TRACES_TEXT_H

#include "model/traces.h"
#include "support/input.h"

bool hl_traces_detect(const struct hl_input *input);

/* Both append to `traces`, which the caller frees even after a failure. */
bool hl_traces_read(struct hl_traces *traces, const struct hl_input *input, struct hl_error *error);
bool hl_traces_load(struct hl_traces *traces, const char *path, struct hl_error *error);

/* Whether the format can spell a function of this name. */
bool hl_traces_can_hold(const char *name);

/* Refuses, by name, a function or label that the format cannot hold. */
bool hl_traces_save(const struct hl_traces *traces, const char *path, struct hl_error *error);

#endif
