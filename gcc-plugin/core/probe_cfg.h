/* A function's probe CFG: its blocks, calls and edges as they were before any optimisation.

   A profile has to name places in a function in a way that survives optimisation, and edits of
   other lines.  As in LLVM's pseudo-probes, each block and each call therefore gets a number, its
   probe, and counts are stored by probe.  Blocks are taken in GCC's order, and each is followed by
   the calls in it:

       int f(int x)              block 1    probe 1
       {
           if (x)
               return g(x);      block 2    probe 2, and probe 3 for the call of g
           return 0;             block 3    probe 4
       }                         block 4    probe 5 (GCC's common return)

   Block 0 stands for everything outside the function.  The checksum covers the edges and the kinds
   of the probes, so it changes when an edit renumbers the probes or connects them differently.
   Numbering and checksum are stored in users' profiles and binaries, and must never change; see
   model/identity.h.

   The probe CFG is all that core/ knows of a function.  probes/numbering.cc builds it. */
#ifndef HOTLINE_PLUGIN_CORE_PROBE_CFG_H
#define HOTLINE_PLUGIN_CORE_PROBE_CFG_H

#include "analysis/flow.h"
#include "model/identity.h"
#include "model/probe_lines.h"
#include "model/runtime_abi.h"
#include "support/names.h"

struct hl_probe {
    enum hotline_probe_kind kind;
    hl_shape shape;
    uint32_t block; /* numbered from 1 */

    /* For calls only. */
    const char *callee; /* its identity; NULL if the call is indirect */
    int32_t line;       /* counted from the function's first */
    uint32_t column, discriminator;
    bool alone_on_line; /* no other call on the line has this callee */
};

struct hl_block_line {
    uint32_t block;
    int32_t line;
};

struct hl_probe_line {
    uint32_t probe;
    int32_t line;
};

/* It has no probes if the function is a thunk, or was compiled without the plugin. */
struct hl_probe_cfg {
    uint64_t guid, checksum;
    const char *identity;     /* NULL while only the GUID is known */
    const char *profile_name; /* what the profile calls the function; NULL if it is not there */
    const char *file;         /* where its source starts, for messages */
    uint32_t line;
    uint32_t block_count;             /* including block 0 */
    HL_ARRAY(struct hl_probe) probes; /* items[0] is probe 1 */
    HL_ARRAY(struct hl_flow_edge) edges;
    HL_ARRAY(struct hl_block_line) lines; /* only if a line-based profile needs them */

    /* Only with `probes`; see model/probe_lines.h. */
    const char *path;
    uint32_t last_line;
    HL_ARRAY(struct hl_probe_line) probe_lines;
    HL_ARRAY(struct hl_token_edge) token_edges;
    bool is_generated;
};

/* The probe CFGs of a compilation, whose addresses never change.  All zeros is the empty table. */
struct hl_probe_cfgs {
    struct hl_probe_cfg_entry *index;
    struct hl_names names; /* owns their strings */
};

/* Both add an empty probe CFG if there is none. */
struct hl_probe_cfg *hl_probe_cfg_by_guid(struct hl_probe_cfgs *cfgs, uint64_t guid);
struct hl_probe_cfg *hl_probe_cfg_by_identity(struct hl_probe_cfgs *cfgs, struct hl_text identity);
void hl_probe_cfgs_free(struct hl_probe_cfgs *cfgs);

/* Call this once the probes and edges are in.  It works out the checksum, and gives discriminators
   to calls that share a line and a column. */
void hl_probe_cfg_finish(struct hl_probe_cfg *cfg);

/* It borrows the edges. */
struct hl_flow_graph hl_flow_graph_of(const struct hl_probe_cfg *cfg);

/* Whether an edge leads back to block 1, as in a function that starts with `do`. */
bool hl_starts_with_loop(const struct hl_probe_cfg *cfg);

/* NULL if there is no such probe. */
const struct hl_probe *hl_probe_of(const struct hl_probe_cfg *cfg, uint32_t id);

/* Adds a probe CFG that was streamed for LTO, and takes over its arrays.  When several units bring
   one for the same function, the first stays. */
void hl_probe_cfgs_adopt(struct hl_probe_cfgs *cfgs, struct hl_probe_cfg *cfg);

#endif
