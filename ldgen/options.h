/* ldgen's command line. */
#ifndef LDGEN_OPTIONS_H
#define LDGEN_OPTIONS_H

#include "partition.h"
#include "write.h"

struct options {
    HL_ARRAY(const char *) traces;
    HL_ARRAY(const char *) inputs;
    const char *sizes, *output;
    enum format format;
    struct partition_settings settings;
};

enum { OPTIONS_PARSED = -1 };

/* Returns OPTIONS_PARSED, or the status to exit with now.  Free the options in either case. */
int parse_options(struct options *options, int argc, char **argv);
void options_free(struct options *options);

#endif
