/* What instrumented programs left in a run directory (see model/runtime_files.h).  They may
   still be running: each file is copied once, and everything is computed from the copies. */
#ifndef HOTLINE_RECORD_RUN_DIRECTORY_H
#define HOTLINE_RECORD_RUN_DIRECTORY_H

#include "model/identity.h"
#include "model/runtime_abi.h"
#include "model/runtime_files.h"
#include "support/names.h"

struct hl_run_object {
    uint64_t id;
    char *path;
    char *build_id; /* in hexadecimal; empty if it has none */
};

struct hl_run_probe {
    enum hotline_probe_kind kind;
    hl_shape shape;
    uint64_t count;     /* for a call, that of its block */
    uint64_t inlined;   /* of a direct call: how much of that went to an instance */
    uint64_t call;      /* of an indirect call: its number in the module */
    const char *callee; /* of a direct call */
    bool counts_sizes;
    uint64_t sizes[HOTLINE_SIZE_CLASSES];
};

struct hl_run_function {
    const char *identity;
    uint64_t checksum;
    bool starts_with_loop;
    uint64_t entries;
    HL_ARRAY(struct hl_run_probe) probes; /* items[0] is probe 1 */
};

/* A copy of a function that was inlined early, and counted by itself. */
struct hl_run_instance {
    struct hl_run_function function;
    uint32_t call; /* a probe of the caller */
    bool in_instance;
    size_t
        caller; /* an index in the module's instances if `in_instance`, or else in its functions */
};

struct hl_run_module {
    struct hotline_counts_header header;
    const struct hl_run_object *object; /* NULL if the program could not say */
    bool left_out;                      /* for the caller to set */
    HL_ARRAY(struct hl_run_function) functions;
    HL_ARRAY(struct hl_run_instance) instances;   /* callers first */
    HL_ARRAY(struct hotline_target_slot) targets; /* sorted by call */
};

struct hl_run_first_call {
    uint64_t time, function;
};

/* The first calls into one module by one process. */
struct hl_run_order {
    struct hotline_order_header header;
    HL_ARRAY(struct hl_run_first_call) calls;
};

/* A module of which some process could not count. */
struct hl_run_failure {
    char *program; /* that process's name, perhaps cut short */
    int error;
};

struct hl_run {
    HL_ARRAY(struct hl_run_object) objects; /* sorted by id */
    HL_ARRAY(struct hl_run_module) modules; /* sorted by id */
    HL_ARRAY(struct hl_run_order) orders;
    HL_ARRAY(struct hl_run_failure) failures; /* sorted by program */
    struct hl_names names;
};

/* `run` starts as zeros, and is freed even after a failure. */
bool hl_run_read(struct hl_run *run, const char *directory, struct hl_error *error);
void hl_run_free(struct hl_run *run);

/* NULL if there is none. */
const struct hl_run_object *hl_run_object(const struct hl_run *run, uint64_t id);
const struct hl_run_module *hl_run_module(const struct hl_run *run, uint64_t id);

/* Makes a private directory, and returns its path, which the caller frees. */
char *hl_run_directory_create(struct hl_error *error);
void hl_run_directory_remove(const char *directory);

/* Likewise, for a command that may change its user.  The directory is open to all who know its
   path, which can be neither guessed nor listed. */
char *hl_run_directory_create_shared(struct hl_error *error);
void hl_run_directory_remove_shared(const char *directory);

#endif
