/* What each recorded process had mapped, and so which binary an address belongs to. */
#ifndef HOTLINE_PERF_PROCESSES_H
#define HOTLINE_PERF_PROCESSES_H

#include "perf/fields.h"
#include "perf/import.h"

/* Zero all but the first two. */
struct hl_processes {
    struct hl_import *import;
    const char *build_ids; /* the text of `perf buildid-list`, or "" */
    HL_ARRAY(struct hl_mapping) mappings;
    HL_ARRAY(struct hl_task) tasks;
    struct hl_numbering *task_numbers;
};

void hl_processes_apply(struct hl_processes *processes, const struct hl_perf_event *event);
void hl_processes_free(struct hl_processes *processes);

struct hl_located {
    struct hl_mapped_file *file;
    const struct hl_import_target *target; /* NULL unless the address is in a target's code */
    uint64_t address;                      /* at link time; HL_OUTSIDE without a target */
};

/* For an address in the memory of a process or thread.  If the input has no mappings, addresses are
   taken as link-time ones. */
struct hl_located hl_locate(struct hl_processes *processes, uint64_t id,
                            struct hl_perf_place place);

/* The same for the source or target of a branch, which the brstackoff field gives as an offset. */
struct hl_located hl_locate_branch_end(struct hl_processes *processes, uint64_t id,
                                       struct hl_perf_place place);

/* Whether the process has code at that address in memory. */
bool hl_is_mapped(struct hl_processes *processes, uint64_t id, uint64_t address);

/* Lists the files of which the process has mapped code at that offset, each once. */
typedef HL_ARRAY(struct hl_mapped_file *) hl_mapped_files;
void hl_files_at_offset(struct hl_processes *processes, uint64_t id, uint64_t file_offset,
                        hl_mapped_files *files);

/* The file that perf calls `path` in that process. */
struct hl_mapped_file *hl_file_named(struct hl_processes *processes, uint64_t id,
                                     struct hl_text path);

struct hl_located hl_locate_offset(struct hl_mapped_file *file, uint64_t file_offset);

#endif
