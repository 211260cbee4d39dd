/* Counts the distinct samples behind each node and each function that a conversion fills. */
#ifndef HOTLINE_CONVERT_NODE_SAMPLES_H
#define HOTLINE_CONVERT_NODE_SAMPLES_H

#include "convert/activity.h"
#include "model/profile.h"

/* The branch records or plain samples behind one node, or behind all nodes of its function. */
struct hl_sample_set {
    struct hl_node *node;
    bool is_function;
    const struct hl_event *last_event;
    uint64_t plain_samples;
};

/* All zeros is empty. */
struct hl_node_samples {
    HL_ARRAY(struct hl_sample_set) sets;
    struct hl_numbering *numbers;
    struct hl_members members;
};

/* The numbers of the two sets that a node's events go to. */
struct hl_node_sets {
    uint32_t node, function;
};
struct hl_node_sets hl_sets_of_node(struct hl_node_samples *samples, struct hl_node *node);

/* Says that the event touched the node.  Returns false if that has just been said. */
bool hl_note_event(struct hl_node_samples *samples, struct hl_node_sets sets,
                   const struct hl_event *event);

/* Adds the samples to the nodes and functions, and frees `samples`. */
void hl_store_node_samples(struct hl_node_samples *samples, const struct hl_sample_log *log,
                           struct hl_profile *profile);

#endif
