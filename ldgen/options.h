/* ldgen's command line. */
#ifndef LDGEN_OPTIONS_H
#define LDGEN_OPTIONS_H

#include "partition.h"
#include "write.h"

typedef HL_ARRAY(const char *) path_list;

struct label_weight {
    struct hl_text label;
    uint64_t weight;
};

/* The link of one module. */
struct link {
    char *output; /* NULL if there is none, as with --evaluate alone */
    char *title;  /* what messages about it start with */
    path_list inputs;
    bool huge_pages; /* whatever the other links have */
};

struct options {
    HL_ARRAY(struct link) links; /* at least one */
    path_list traces, held_out, library_folders;
    path_list inputs; /* those before any --module, which `links` has too */
    HL_ARRAY(struct label_weight) weights;
    const char *profile, *sizes, *output, *output_folder;
    double hot_percent;
    enum format format;
    struct partition_settings settings;
    bool order_data, compress, evaluate, huge_pages;
};

enum { OPTIONS_PARSED = -1 };

/* Returns OPTIONS_PARSED, or else the status to exit with, having printed the help or the error.
   The options point into the arguments.  Call options_free in either case. */
int parse_options(struct options *options, int argc, char **argv);
void options_free(struct options *options);

#endif
