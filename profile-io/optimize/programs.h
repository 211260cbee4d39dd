/* The executables and libraries that the measured command runs.  A command names them by their
   place in the tree, so each build of them is kept in a folder of the workspace, and is put back in
   that place for its turn. */
#ifndef HOTLINE_OPTIMIZE_PROGRAMS_H
#define HOTLINE_OPTIMIZE_PROGRAMS_H

#include "optimize/job.h"

/* Runs the job, and leaves in `programs` only those that were opened meanwhile.  Returns whether
   the job succeeded. */
bool hl_keep_programs_used_by(struct hl_workspace *workspace, struct hl_job *job,
                              hl_paths *programs);

/* Where the folder `build` has its copy of programs.items[index]. */
const char *hl_kept_program(struct hl_workspace *workspace, const char *build, hl_paths programs,
                            size_t index);

bool hl_keep_programs(struct hl_workspace *workspace, const char *build, hl_paths programs,
                      struct hl_error *error);
bool hl_place_programs(struct hl_workspace *workspace, const char *build, hl_paths programs,
                       struct hl_error *error);

#endif
