/* The command line. */
#include "logq.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: logq [-i LOG] [-t json|logfmt|csv|access] [-w CONDITION]\n"
    "            [-s COLUMN] [-n ROWS] [-f text|csv|json|markdown|html] COMMAND\n"
    "  select EXPRESSION...     a row for each record\n"
    "  group KEY NUMBER         count and percentiles for each key\n"
    "  cross KEY KEY            counts for each pair of keys\n"
    "  histogram NUMBER         its distribution\n"
    "  summary NUMBER...        mean, deviation, skew and range\n"
    "  correlate NUMBER NUMBER  how well one predicts the other\n"
    "  sessions KEY TIME        runs of activity\n"
    "  spikes TIME              minutes that are unusually busy\n"
    "  cluster MESSAGE          the patterns behind similar messages\n"
    "  schema                   the fields and their types\n"
    "  explain EXPRESSION       how it will be evaluated\n"
    "  generate COUNT SEED      make up a log";

static const struct command {
    const char *name;
    size_t fewest_arguments, most_arguments;
    void (*run)(struct request *request, struct table *table);
} commands[] = {{"select", 1, SIZE_MAX, select_columns},     {"group", 2, 2, group_records},
                {"histogram", 1, 1, draw_histogram},         {"cross", 2, 2, cross_tabulate},
                {"summary", 1, SIZE_MAX, summarise_numbers}, {"correlate", 2, 2, correlate_numbers},
                {"sessions", 2, 2, find_sessions},           {"spikes", 1, 1, find_spikes},
                {"cluster", 1, 1, cluster_messages},         {"explain", 1, 1, explain_arguments},
                {"schema", 0, 0, describe_schema},           {0}};

static const struct command *find_command(const char *name, size_t argument_count)
{
    for (const struct command *command = commands; command->name; command++)
        if (strcmp(command->name, name) == 0 && argument_count >= command->fewest_arguments &&
            argument_count <= command->most_arguments)
            return command;
    fatal("%s", usage);
}

int main(int argc, char **argv)
{
    struct arena queries = {0};
    struct request request = {.log = {stdin, parse_json}};
    const char *format = "text", *order = NULL;
    size_t limit = SIZE_MAX;
    for (int letter; (letter = getopt(argc, argv, "+w:f:i:t:s:n:")) != -1;) {
        if (letter == 'w')
            request.where = parse_query(optarg, &queries);
        else if (letter == 'f')
            format = optarg;
        else if (letter == 't')
            choose_input_format(&request.log, optarg);
        else if (letter == 's')
            order = optarg;
        else if (letter == 'n')
            limit = strtoul(optarg, NULL, 10);
        else if (letter != 'i')
            fatal("%s", usage);
        else if (!freopen(optarg, "r", stdin))
            fatal("cannot read %s", optarg);
    }
    const char *name = optind < argc ? argv[optind++] : "";
    request.arguments = argv + optind;
    request.argument_count = (size_t)(argc - optind);
    if (strcmp(name, "generate") == 0 && request.argument_count == 2) {
        generate_log(strtoul(argv[optind], NULL, 10), strtoull(argv[optind + 1], NULL, 10));
        return 0;
    }

    const struct command *command = find_command(name, request.argument_count);
    request.queries = arena_take(&queries, request.argument_count * sizeof *request.queries);
    for (size_t i = 0; i < request.argument_count; i++)
        request.queries[i] = parse_query(request.arguments[i], &queries);
    struct table table = {0};
    command->run(&request, &table);
    sort_rows(&table, order, limit);
    print_table(&table, format);
    return 0;
}
