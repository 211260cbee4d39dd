/* SPDX-License-Identifier: MIT-0

   The files that instrumented programs keep in the run directory, and `hotline record` and
   `hotline trace` read.  A module is one executable or shared library with its own copy of the
   runtime; an object is any ELF file in memory.  Numbers are in the machine's byte order, and the
   layout is the same in 32-bit programs. */
#ifndef HOTLINE_MODEL_RUNTIME_FILES_H
#define HOTLINE_MODEL_RUNTIME_FILES_H

#include <stdint.h>

#define HOTLINE_RUN_DIR_VARIABLE "HOTLINE_RUN_DIR"
#define HOTLINE_NO_TRACES_VARIABLE "HOTLINE_NO_TRACES"
#define HOTLINE_TARGET_SLOTS_VARIABLE "HOTLINE_TARGET_SLOTS"

/* Version 1 differs only in having no inline instances and no counters of entries. */
enum { HOTLINE_FILE_MAGIC = 0x6e6c7468, HOTLINE_FILE_VERSION = 2 };

struct hotline_file_tag {
    uint32_t magic, version;
};

/* MODULE.counts is shared by all processes of a module.  After the header come the counters, the
   target slots and the descriptions (see runtime_abi.h) of all its units.  Functions, counters and
   indirect calls are numbered through the whole module. */
#define HOTLINE_COUNTS_SUFFIX ".counts"
struct hotline_counts_header {
    struct hotline_file_tag tag;
    uint64_t module, object;
    uint64_t counter_count, slot_count, description_size;
    uint64_t lost_targets;     /* indirect calls for which no slot was free */
    uint64_t lost_first_calls; /* made by processes that found no room for them */
};

/* A slot is claimed by writing its key, a hash of the next three fields.  They are valid once the
   count is not zero. */
struct hotline_target_slot {
    uint64_t key;
    uint64_t call;
    uint64_t object;  /* 0 for code outside any, such as a JIT's */
    uint64_t address; /* as linked */
    uint64_t count;
};

/* OBJECT.object says which file an object is.  After the header comes text from /proc/self/maps,
   in which `address` finds it. */
#define HOTLINE_OBJECT_SUFFIX ".object"
enum { HOTLINE_MAX_BUILD_ID = 64 };
struct hotline_object_header {
    struct hotline_file_tag tag;
    uint64_t object, address;
    uint64_t build_id_size;
    unsigned char build_id[HOTLINE_MAX_BUILD_ID];
};

/* NAME.order belongs to one module in one process.  After the header comes, for each function, the
   monotonic time of its first call in nanoseconds, or 0.  A file whose magic is still 0 is empty.
 */
#define HOTLINE_ORDER_SUFFIX ".order"
enum { HOTLINE_MAX_LINEAGE = 32 };
struct hotline_order_header {
    struct hotline_file_tag tag;
    uint64_t module;
    uint64_t image; /* changes at exec, and not at fork */

    /* The process that called exec, then each one forked on the way to this one, which is last.
       A process inherits the calls that the one before it had made by the time `forked`. */
    uint64_t generations;
    struct hotline_generation {
        uint64_t process, forked;
    } lineage[HOTLINE_MAX_LINEAGE];
};

/* MODULE.spare is mapped at start-up, for the first calls of processes that cannot make an order
   file later: they have changed their root or their user, say, or have run into a limit.  After
   the header come `process_room` order headers, of which those with a magic of 0 are empty, and
   `call_room` calls. */
#define HOTLINE_SPARE_SUFFIX ".spare"
struct hotline_spare_header {
    struct hotline_file_tag tag;
    uint64_t process_room, call_room;
    uint64_t processes, calls; /* how many places were asked for, which can exceed the room */
};

struct hotline_spare_call {
    uint64_t time; /* written last */
    uint32_t process, function;
};

/* MODULE.failure says that a process of the module could not count.  It is a symbolic link, which
   takes no descriptor and is no matter for RLIMIT_FSIZE.  Its text is the error number in
   hexadecimal, a space, and the program's name. */
#define HOTLINE_FAILURE_SUFFIX ".failure"

#endif
