/* The command line. */
#include "logq.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "usage: logq [-w CONDITION] [-f text|csv|json] [-i LOG] COMMAND\n"
                            "  select EXPRESSION...  a row for each record\n"
                            "  group KEY NUMBER      count and percentiles for each key\n"
                            "  histogram NUMBER      its distribution\n"
                            "  schema                the fields and their types\n"
                            "  generate COUNT SEED   make up a log";

static const struct command {
    const char *name;
    size_t fewest_arguments, most_arguments;
    void (*run)(struct request *request, struct table *table);
} commands[] = {{"select", 1, SIZE_MAX, select_columns},
                {"group", 2, 2, group_records},
                {"histogram", 1, 1, draw_histogram},
                {"schema", 0, 0, describe_schema},
                {0}};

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
    struct request request = {.log.stream = stdin};
    const char *format = "text";
    for (int letter; (letter = getopt(argc, argv, "+w:f:i:")) != -1;) {
        if (letter == 'w')
            request.where = parse_query(optarg, &queries);
        else if (letter == 'f')
            format = optarg;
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
    print_table(&table, format);
    return 0;
}
