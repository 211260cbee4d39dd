/* Parses and checks the command line. */
#include "options.h"

#include "support/cli.h"

#include <getopt.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 1024, MIN_PAGE_SIZE = 256, MAX_PAGE_SIZE = 1 << 30 };

static const char help[] =
    "Usage: ldgen [OPTION...] -o FILE (OBJECT... | ARCHIVE... | --sizes TSV)\n"
    "Orders functions so that a program touches few pages.\n"
    "\n"
    "  --traces FILE      temporal traces, from 'hotline trace'; may be repeated\n"
    "  --sizes TSV        name<TAB>size[<TAB>alignment] on each line, in place of objects\n"
    "  -o, --output FILE  where the order goes; - is standard output\n"
    "  --format FORMAT    script (default): for GNU ld, as -Wl,-T,FILE\n"
    "                     symbols: one name a line, for lld's --symbol-ordering-file\n"
    "  --page-size BYTES  the page to optimise for (default 65536)\n"
    "  --jobs N           threads (default: all cores); the output is the same\n"
    "  -h, --help, --version\n"
    "\n"
    "Example:\n"
    "  ldgen --traces app.traces -o order.ld *.o\n"
    "  gcc -Wl,-T,order.ld *.o -o app\n";

static const struct option long_options[] = {{"traces", required_argument, NULL, 't'},
                                             {"sizes", required_argument, NULL, 's'},
                                             {"output", required_argument, NULL, 'o'},
                                             {"format", required_argument, NULL, 'f'},
                                             {"page-size", required_argument, NULL, 'p'},
                                             {"jobs", required_argument, NULL, 'j'},
                                             {"help", no_argument, NULL, 'h'},
                                             {"version", no_argument, NULL, 'V'},
                                             {NULL, 0, NULL, 0}};

static unsigned count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
}

static bool parse_number(const char *text, uint64_t low, uint64_t high, uint64_t *value)
{
    return hl_text_to_decimal(hl_text_of(text), value) && *value >= low && *value <= high;
}

static int apply_option(struct options *options, int option, const char *value)
{
    uint64_t number;
    switch (option) {
    case 't':
        *HL_PUSH(options->traces) = value;
        break;
    case 's':
        options->sizes = value;
        break;
    case 'o':
        options->output = value;
        break;
    case 'f':
        if (strcmp(value, "script") != 0 && strcmp(value, "symbols") != 0)
            return hl_usage_error("unknown format '%s'", value);
        options->format = strcmp(value, "script") ? FORMAT_SYMBOLS : FORMAT_SCRIPT;
        break;
    case 'p':
        if (!parse_number(value, MIN_PAGE_SIZE, MAX_PAGE_SIZE, &number) || number & (number - 1))
            return hl_usage_error("--page-size takes a power of two from %d to %d, not '%s'",
                                  MIN_PAGE_SIZE, MAX_PAGE_SIZE, value);
        options->settings.page_size = number;
        break;
    case 'j':
        if (!parse_number(value, 1, MAX_JOBS, &number))
            return hl_usage_error("--jobs takes a number from 1 to %d, not '%s'", MAX_JOBS, value);
        options->settings.jobs = number;
        break;
    case 'h':
        fputs(help, stdout);
        return HL_EXIT_OK;
    case 'V':
        puts("ldgen " HOTLINE_VERSION);
        return HL_EXIT_OK;
    default:
        return hl_usage_hint();
    }
    return OPTIONS_PARSED;
}

int parse_options(struct options *options, int argc, char **argv)
{
    *options = (struct options){.settings = {.cost = COST_POWER,
                                             .page_size = HL_DEFAULT_PAGE_SIZE,
                                             .leaf_size = 2048,
                                             .rounds = 20,
                                             .jobs = count_cores()}};
    for (int option; (option = getopt_long(argc, argv, "o:j:h", long_options, NULL)) != -1;) {
        int status = apply_option(options, option, optarg);
        if (status != OPTIONS_PARSED)
            return status;
    }
    while (optind < argc)
        *HL_PUSH(options->inputs) = argv[optind++];

    if (!options->traces.count)
        return hl_usage_error("nothing to order by: give --traces");
    if (!options->output)
        return hl_usage_error("no output file: give -o FILE");
    if (!options->sizes == !options->inputs.count)
        return hl_usage_error("give either the objects and archives of the link, or --sizes");
    return OPTIONS_PARSED;
}

void options_free(struct options *options)
{
    free(options->traces.items);
    free(options->inputs.items);
}
