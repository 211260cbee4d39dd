/* Inline remarks as text, one a line.  Hotline writes the first form, and reads all three:

   u.c:6:9: remark: 'f' inlined into 'run' with (hotline=1, inliner=ipa) at callsite run:2:9.1;
   u.c:6:9: remark: 'f' inlined into 'run' with (cost=5) at callsite run:2:9.1; [-Rpass=inline]
   remark: u.c:6:0: f inlined into run at callsite run:2.1

   A refusal says "will not be inlined into", and may give ": REASON" before the site.  Clang's
   optimisation records, in YAML, are read as well. */
#ifndef HOTLINE_FORMATS_REMARKS_TEXT_H
#define HOTLINE_FORMATS_REMARKS_TEXT_H

#include "model/remarks.h"
#include "support/directory.h"
#include "support/input.h"

#include <stdio.h>

#define HL_REMARKS_SUFFIX ".remarks"
enum { HL_REMARKS_VERSION = 1 };

/* The file itself, or a directory's *.remarks files and Clang's records, in sorted order. */
bool hl_remarks_list_files(hl_paths *paths, const char *file_or_directory, struct hl_error *error);

/* Appends the remarks of those files.  The other lines of a build log are skipped.  A damaged
   remark is an error, and so is finding none at all, except in one of Clang's records; what was
   read before the error stays in `remarks`. */
bool hl_remarks_load(struct hl_remarks *remarks, const char *file_or_directory,
                     struct hl_error *error);

/* The same for a file that is open, which must have a remark. */
bool hl_remarks_parse(struct hl_remarks *remarks, const struct hl_input *input,
                      struct hl_error *error);

bool hl_remarks_detect(const struct hl_input *input);

void hl_remark_write(FILE *stream, const struct hl_remark *remark);

/* Only the context: "step:1:10 @ run:2:12.1". */
void hl_remark_write_context(FILE *stream, const struct hl_remark *remark);

#endif
