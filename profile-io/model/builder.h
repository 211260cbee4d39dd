/* Adds one input to a profile.  Every reader and every merge goes through a builder, so the rules
   of merging are written only here, and a file can be added to a sum without being held in memory
   itself.

   A node's counts are kept sorted by location, and inputs usually give them in that order.  One
   that does not must still cost only n log n.  So a node that would need a long move or search is
   marked as unsorted, gets its further counts appended, and is sorted once when the input ends. */
#ifndef HOTLINE_MODEL_BUILDER_H
#define HOTLINE_MODEL_BUILDER_H

#include "model/profile.h"

struct hl_builder {
    struct hl_profile *profile;
    uint64_t weight;
    bool hash_names; /* turn the input's names into GUIDs */
    bool notes_gaps; /* in the records that it copies; see gaps.h */

    /* The kind of the input, which its reader sets before the end. */
    bool probe_based, context_sensitive, exact, hashed_names, has_samples;

    bool first;
    HL_ARRAY(struct hl_node *) unsorted;
};

struct hl_builder hl_builder_start(struct hl_profile *profile, uint64_t weight);

/* Must be called, also after a failure; `ok` says whether there was none.  Fails if the input is of
   another kind than the earlier ones.  Messages begin with `input_name`. */
bool hl_builder_finish(struct hl_builder *builder, bool ok, const char *input_name,
                       struct hl_error *error);

/* Adds a count of the input, times its weight, to `*sum`. */
void hl_builder_add(struct hl_builder *builder, uint64_t *sum, uint64_t amount);

/* The profile's copy of a name.  The functions below take only such names. */
const char *hl_builder_name(struct hl_builder *builder, struct hl_text name);

/* Starts a record.  A node that is a context in one place and an inlinee in another becomes an
   inlinee, and the totals above it grow to match. */
void hl_builder_record(struct hl_builder *builder, struct hl_node *node, enum hl_node_role role,
                       uint64_t total, uint64_t head);

/* The results are for hl_builder_target, and valid until the node gets another count. */
struct hl_count *hl_builder_count(struct hl_builder *builder, struct hl_node *node,
                                  struct hl_location location, uint64_t count);
struct hl_count *hl_builder_vtables(struct hl_builder *builder, struct hl_node *node,
                                    struct hl_location location);
void hl_builder_target(struct hl_builder *builder, struct hl_node *node, struct hl_count *count,
                       struct hl_target target);

/* Adds to a bin of one of the node's histograms, or to a machine block. */
void hl_builder_bin(struct hl_builder *builder, struct hl_node *node, struct hl_counts *bins,
                    struct hl_location bin, uint64_t count);

/* Fails if the function is known by another checksum.  Zero is no checksum. */
bool hl_builder_checksum(struct hl_builder *builder, struct hl_node *node, uint64_t checksum,
                         struct hl_error *error);

void hl_builder_shapes(struct hl_builder *builder, const char *name, struct hl_shapes shapes);

/* Adds the counts, targets, types and entries of a node of another profile. */
void hl_builder_copy_counts(struct hl_builder *builder, struct hl_node *node,
                            const struct hl_node *from);

/* Takes on the kind of another profile, and adds its symbols and origin. */
void hl_builder_copy_origin(struct hl_builder *builder, const struct hl_profile *from);

/* Adds the shapes and entries that another profile has for its name `from_name` to `name`. */
void hl_builder_copy_function(struct hl_builder *builder, const char *name,
                              const struct hl_profile *from, const char *from_name);

/* Both, for all its functions. */
void hl_builder_copy_metadata(struct hl_builder *builder, const struct hl_profile *from);

/* Adds all of another profile. */
bool hl_builder_copy_profile(struct hl_builder *builder, const struct hl_profile *from,
                             struct hl_error *error);

#endif
