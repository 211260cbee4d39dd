/* Parses and checks the command line. */
#include "options.h"

#include "cli/cli.h"
#include "formats/file_kind.h"
#include "hot.h"
#include "support/output.h"

#include <getopt.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>

enum { MAX_JOBS = 1024, MAX_ATTEMPTS = 1024, MIN_PAGE_SIZE = 256, MAX_PAGE_SIZE = 1 << 30 };

static const char help[] =
    "Usage: ldgen [OPTION...] -o FILE (OBJECT... | ARCHIVE... | LINKED-BINARY | --sizes TSV)\n"
    "  or:  ldgen [OPTION...] --module FILE INPUT... [--module FILE INPUT...]...\n"
    "  or:  ldgen [OPTION...] --output-dir DIR LINKED-BINARY...\n"
    "Orders functions so that a program touches few pages.  Give it the inputs of the link or,\n"
    "under LTO, the previous link's binary.  @FILE reads arguments from a file.\n"
    "\n"
    "What to order by:\n"
    "  --traces FILE      temporal traces from 'hotline trace', or an order file with a symbol or\n"
    "                     a section on each line; may be repeated\n"
    "  --weight LABEL=N   gives each trace with that label the weight N; 0 leaves it out\n"
    "  --profile FILE     packs the hot code by its calls, after any start-up code\n"
    "  --hot PERCENT      the share of the counts that the hot code has (default 99); with 0,\n"
    "                     all traced code stays in the order of the traces\n"
    "  --compress         orders all other code by content, for a smaller compressed binary\n"
    "  --no-data          leaves read-only data where it is\n"
    "  --sizes TSV        name<TAB>size[<TAB>alignment] on each line, in place of ELF input\n"
    "\n"
    "Output:\n"
    "  -o, --output FILE  where the order goes; - is standard output\n"
    "  --module FILE      starts the inputs of one of several links, whose order goes to FILE\n"
    "  --output-dir DIR   writes an order for each binary: NAME.ld, or in other formats "
    "NAME.order\n"
    "  --huge-pages       aligns the hot code for 2 MiB pages, in a script or an ordering-file;\n"
    "                     if it follows a module's FILE, only in that module\n"
    "  --format FORMAT    script (default): for GNU ld, as -Wl,-T,FILE\n"
    "                     ordering-file: for --section-ordering-file of GNU ld 2.43 and later\n"
    "                     gold: for gold's --section-ordering-file\n"
    "                     symbols: one name a line, for lld's --symbol-ordering-file\n"
    "  --evaluate         prints the pages touched in the original order, in this one and at best\n"
    "  --held-out FILE    evaluates on these traces, which the order is not made from\n"
    "\n"
    "Tuning:\n"
    "  --page-size BYTES  the page to optimise for (default 65536)\n"
    "  --cost NAME        root (default), entropy or gini\n"
    "  --attempts N       at each cut (default: 8, and fewer for very large traces)\n"
    "  -j, --jobs N       threads (default: all cores); the output is the same\n"
    "  -h, --help, --version\n"
    "\n"
    "Example:\n"
    "  ldgen --traces app.traces -o order.ld *.o\n"
    "  gcc -Wl,-T,order.ld *.o -o app\n"
    "  ldgen --profile app.prof --module app.ld app/*.o --module libz.ld zlib/*.o\n";

static const struct option long_options[] = {{"traces", required_argument, NULL, 't'},
                                             {"weight", required_argument, NULL, 'w'},
                                             {"profile", required_argument, NULL, 'P'},
                                             {"hot", required_argument, NULL, 'x'},
                                             {"module", required_argument, NULL, 'm'},
                                             {"output-dir", required_argument, NULL, 'd'},
                                             {"huge-pages", no_argument, NULL, 'u'},
                                             {"compress", no_argument, NULL, 'z'},
                                             {"no-data", no_argument, NULL, 'D'},
                                             {"sizes", required_argument, NULL, 's'},
                                             {"output", required_argument, NULL, 'o'},
                                             {"format", required_argument, NULL, 'f'},
                                             {"evaluate", no_argument, NULL, 'e'},
                                             {"held-out", required_argument, NULL, 'H'},
                                             {"page-size", required_argument, NULL, 'p'},
                                             {"cost", required_argument, NULL, 'c'},
                                             {"attempts", required_argument, NULL, 'a'},
                                             {"jobs", required_argument, NULL, 'j'},
                                             {"help", no_argument, NULL, 'h'},
                                             {"version", no_argument, NULL, 'V'},
                                             {NULL, 0, NULL, 0}};

/* A link's response file may be given as it is, so -l, -T and -W are accepted although they do not
   affect the order. -L is used to find the files that linker scripts name.  The leading dash has
   getopt return each input in its place, as INPUT, since it belongs to the --module before it. */
enum { INPUT = 1, OTHER_OPTION = OPTIONS_PARSED - 1 };
static const char short_options[] = "-o:j:hl:L:T:W:";

static const char *const format_names[FORMAT_COUNT] = {[FORMAT_SCRIPT] = "script",
                                                       [FORMAT_ORDERING_FILE] = "ordering-file",
                                                       [FORMAT_GOLD] = "gold",
                                                       [FORMAT_SYMBOLS] = "symbols"};
static const char *const cost_names[COST_COUNT] = {
    [COST_ROOT] = "root", [COST_ENTROPY] = "entropy", [COST_GINI] = "gini"};

static unsigned count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
}

/* Returns the index of `name` in `names`, or `count` if it is not there. */
static size_t find_name(const char *name, const char *const *names, size_t count)
{
    size_t i = 0;
    while (i < count && strcmp(name, names[i]) != 0)
        i++;
    return i;
}

static int parse_count(const char *option, const char *text, unsigned limit, unsigned *count)
{
    uint64_t value;
    if (!hl_text_to_decimal(hl_text_of(text), &value) || value < 1 || value > limit)
        return hl_usage_error("%s takes a number from 1 to %u, not '%s'", option, limit, text);
    *count = value;
    return OPTIONS_PARSED;
}

static int parse_page_size(const char *text, uint64_t *size)
{
    if (!hl_text_to_decimal(hl_text_of(text), size) || *size < MIN_PAGE_SIZE ||
        *size > MAX_PAGE_SIZE || *size & (*size - 1))
        return hl_usage_error("--page-size takes a power of two from %d to %d, not '%s'",
                              MIN_PAGE_SIZE, MAX_PAGE_SIZE, text);
    return OPTIONS_PARSED;
}

static int parse_weight(const char *text, struct label_weight *setting)
{
    const char *equals = strrchr(text, '=');
    if (!equals || equals == text || !hl_text_to_decimal(hl_text_of(equals + 1), &setting->weight))
        return hl_usage_error("--weight takes LABEL=N, with a whole number, not '%s'", text);
    setting->label = (struct hl_text){text, equals - text};
    return OPTIONS_PARSED;
}

static int parse_percent(const char *text, double *percent)
{
    char *end;
    *percent = strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !(*percent >= 0 && *percent <= 100))
        return hl_usage_error("--hot takes a percentage from 0 to 100, not '%s'", text);
    return OPTIONS_PARSED;
}

/* Takes over `output`. */
static struct link *add_link(struct options *options, char *output)
{
    struct link *link = HL_PUSH(options->links);
    *link =
        (struct link){.output = output, .title = output ? hl_format("ldgen: %s", output) : NULL};
    return link;
}

/* Returns the link of the last --module so far, or NULL. */
static struct link *current_link(const struct options *options)
{
    return options->links.count ? &options->links.items[options->links.count - 1] : NULL;
}

static void add_input(struct options *options, const char *path)
{
    path_list *inputs = current_link(options) ? &current_link(options)->inputs : &options->inputs;
    *HL_PUSH(*inputs) = path;
}

static int set_once(const char *option, const char **setting, const char *value)
{
    if (*setting)
        return hl_usage_error("%s can be given only once", option);
    *setting = value;
    return OPTIONS_PARSED;
}

/* Applies an option that says what the links are, or returns OTHER_OPTION. */
static int apply_link_option(struct options *options, int option, const char *value)
{
    switch (option) {
    case INPUT:
        add_input(options, value);
        return OPTIONS_PARSED;
    case 'm':
        add_link(options, hl_format("%s", value));
        return OPTIONS_PARSED;
    case 'u':
        *(current_link(options) ? &current_link(options)->huge_pages : &options->huge_pages) = true;
        return OPTIONS_PARSED;
    case 'o':
        return set_once("-o", &options->output, value);
    case 'd':
        return set_once("--output-dir", &options->output_folder, value);
    default:
        return OTHER_OPTION;
    }
}

static int apply_option(struct options *options, int option, const char *value)
{
    struct partition_settings *settings = &options->settings;
    switch (option) {
    case 'x':
        return parse_percent(value, &options->hot_percent);
    case 't':
        *HL_PUSH(options->traces) = value;
        return OPTIONS_PARSED;
    case 'H':
        *HL_PUSH(options->held_out) = value;
        options->evaluate = true;
        return OPTIONS_PARSED;
    case 'e':
        options->evaluate = true;
        return OPTIONS_PARSED;
    case 'z':
        options->compress = true;
        return OPTIONS_PARSED;
    case 'D':
        options->order_data = false;
        return OPTIONS_PARSED;
    case 'w':
        return parse_weight(value, HL_PUSH(options->weights));
    case 'P':
        return set_once("--profile", &options->profile, value);
    case 's':
        return set_once("--sizes", &options->sizes, value);
    case 'f':
        options->format = find_name(value, format_names, FORMAT_COUNT);
        return options->format < FORMAT_COUNT ? OPTIONS_PARSED
                                              : hl_usage_error("unknown format '%s'", value);
    case 'c':
        settings->cost = find_name(value, cost_names, COST_COUNT);
        return settings->cost < COST_COUNT ? OPTIONS_PARSED
                                           : hl_usage_error("unknown cost '%s'", value);
    case 'p':
        return parse_page_size(value, &settings->page_size);
    case 'a':
        return parse_count("--attempts", value, MAX_ATTEMPTS, &settings->attempts);
    case 'j':
        return parse_count("--jobs", value, MAX_JOBS, &settings->jobs);
    case 'l':
        hl_note("not reading -l%s; to order a static library's code, give its path", value);
        return OPTIONS_PARSED;
    case 'L':
        *HL_PUSH(options->library_folders) = value;
        return OPTIONS_PARSED;
    case 'T':
    case 'W':
        return OPTIONS_PARSED;
    case 'h':
        fputs(help, stdout);
        return HL_EXIT_OK;
    case 'V':
        puts("ldgen " HOTLINE_VERSION);
        return HL_EXIT_OK;
    default:
        return hl_usage_hint();
    }
}

static int check_options(const struct options *options)
{
    if (!options->traces.count && !options->profile && !options->compress)
        return hl_usage_error("nothing to order by: give --traces, --profile or --compress");
    if (options->evaluate && !options->traces.count && !options->held_out.count &&
        !options->profile)
        return hl_usage_error("--evaluate needs --traces, --held-out or --profile");
    if (options->hot_percent >= 0 && !options->profile)
        return hl_usage_error("--hot needs --profile");
    if (options->weights.count && !options->traces.count)
        return hl_usage_error("--weight needs --traces");
    if (options->compress && options->sizes)
        return hl_usage_error("--compress needs the code, which --sizes does not give");
    return OPTIONS_PARSED;
}

/* Makes the links that -o or --output-dir stands for. */
static int complete_links(struct options *options)
{
    int ways = !!options->output + !!options->output_folder + !!options->links.count;
    if (ways > 1)
        return hl_usage_error("give only one of -o, --module and --output-dir");
    if (!ways && !options->evaluate)
        return hl_usage_error("no output file: give -o FILE");
    if (options->sizes && (options->links.count || options->output_folder))
        return hl_usage_error("--sizes describes one link, so it goes with -o");
    if (options->links.count && options->inputs.count)
        return hl_usage_error("'%s' comes before the first --module", options->inputs.items[0]);
    if (options->links.count)
        return OPTIONS_PARSED;
    if (!options->sizes == !options->inputs.count)
        return hl_usage_error("give either the inputs of the link, its binary, or --sizes");

    if (!options->output_folder)
        add_link(options, options->output ? hl_format("%s", options->output) : NULL);
    HL_EACH(path, options->inputs) {
        if (options->output_folder)
            add_link(options, hl_format("%s/%s.%s", options->output_folder, basename(*path),
                                        options->format == FORMAT_SCRIPT ? "ld" : "order"));
        add_input(options, *path);
    }
    return OPTIONS_PARSED;
}

/* Whether the file is an object, an archive or a linked binary. */
static bool is_code(const char *path)
{
    enum hl_file_kind kind = hl_file_kind_at(path);
    return kind == HL_FILE_ELF || kind == HL_FILE_ARCHIVE;
}

static bool is_among(const char *path, const path_list *paths)
{
    HL_EACH(other, *paths)
        if (hl_is_same_file(path, *other))
            return true;
    return false;
}

static bool is_read(const struct options *options, const char *path)
{
    return is_among(path, &options->traces) || is_among(path, &options->held_out) ||
           (options->profile && hl_is_same_file(path, options->profile)) ||
           (options->sizes && hl_is_same_file(path, options->sizes));
}

/* The file need not exist yet, and neither need its folder.  The caller frees the result. */
static char *full_path_of(const char *path)
{
    char *folder = hl_format("%.*s.", (int)(basename(path) - path), path);
    char *resolved = lrealpath(folder), *full = hl_format("%s/%s", resolved, basename(path));
    free(folder);
    free(resolved);
    return full;
}

static bool is_same_output(const char *a, const char *b)
{
    char *first = full_path_of(a), *second = full_path_of(b);
    bool same = !strcmp(first, second) || hl_is_same_file(a, b);
    free(first);
    free(second);
    return same;
}

static int check_link(const struct options *options, const struct link *link)
{
    if (options->huge_pages || link->huge_pages) {
        if (options->format != FORMAT_SCRIPT && options->format != FORMAT_ORDERING_FILE)
            return hl_usage_error(
                "--huge-pages needs --format script or ordering-file, since a list of "
                "names cannot align anything; lld takes the script too");
        if (!options->traces.count && !options->profile)
            return hl_usage_error("--huge-pages needs --profile or --traces");
    }
    if (!link->output)
        return OPTIONS_PARSED;
    if (options->evaluate && !strcmp(link->output, "-"))
        return hl_usage_error("--evaluate and '-o -' would both write to standard output");
    if (is_code(link->output))
        return hl_usage_error("the order would overwrite the code in '%s'; name the file to write, "
                              "and then the inputs",
                              link->output);
    if (is_read(options, link->output))
        return hl_usage_error("the order would overwrite the input '%s'", link->output);
    if (!link->inputs.count && !options->sizes)
        return hl_usage_error("no inputs follow --module %s", link->output);
    for (const struct link *other = options->links.items; other < link; other++)
        if (is_same_output(other->output, link->output))
            return hl_usage_error("two orders would go to '%s'", link->output);
    return OPTIONS_PARSED;
}

int parse_options(struct options *options, int argc, char **argv)
{
    *options =
        (struct options){.settings = {.page_size = HL_DEFAULT_PAGE_SIZE, .jobs = count_cores()},
                         .order_data = true,
                         .hot_percent = -1};
    expandargv(&argc, &argv);
    for (int option; (option = getopt_long(argc, argv, short_options, long_options, NULL)) != -1;) {
        int status = apply_link_option(options, option, optarg);
        if (status == OTHER_OPTION)
            status = apply_option(options, option, optarg);
        if (status != OPTIONS_PARSED)
            return status;
    }
    while (optind < argc)
        add_input(options, argv[optind++]);
    int status = check_options(options);
    if (status == OPTIONS_PARSED)
        status = complete_links(options);
    HL_EACH(link, options->links)
        if (status == OPTIONS_PARSED)
            status = check_link(options, link);
    if (options->hot_percent < 0)
        options->hot_percent = DEFAULT_HOT_PERCENT;
    return status;
}

void options_free(struct options *options)
{
    HL_EACH(link, options->links) {
        free(link->output);
        free(link->title);
        free(link->inputs.items);
    }
    free(options->links.items);
    free(options->traces.items);
    free(options->held_out.items);
    free(options->inputs.items);
    free(options->library_folders.items);
    free(options->weights.items);
}
