/* From branch records or plain samples to the files that llvm-bolt and perf2bolt read. */
#ifndef HOTLINE_BOLT_EXPORT_H
#define HOTLINE_BOLT_EXPORT_H

#include "convert/convert.h"

enum hl_bolt_format { HL_BOLT_FDATA, HL_BOLT_PREAGG, HL_BOLT_YAML };

#define HL_BOLT_FORMAT_NAMES "fdata, preagg, bolt-yaml"

bool hl_bolt_format_named(const char *name, enum hl_bolt_format *format);

/* Writes what ran in `object`, which is `binary`, and adds to `counts`.  A file is about one
   binary, which needs a symbol table, but neither probes nor debug info.  Fails, and writes
   nothing, if nothing could be mapped. */
bool hl_bolt_export(const struct hl_object *object, const struct hl_binary *binary,
                    enum hl_bolt_format format, const char *path,
                    struct hl_conversion_counts *counts, struct hl_error *error);

#endif
